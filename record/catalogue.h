/* Every counter that the profilers wrote, under all its spellings. The data is counters.tsv. */
#ifndef RECORD_CATALOGUE_H
#define RECORD_CATALOGUE_H

#include "base/map.h"
#include "record/role.h"

/* What a legacy profiler watched. nvprof and Nsight Compute give the whole GPU throughout. */
typedef enum {
    SCOPE_SM,
    SCOPE_TPC, /* one TPC on compute capability 1.x, one SM later */
    SCOPE_GPU,
    SCOPE_COUNT
} Scope;

typedef struct {
    const char *name;
    Role role;
    int first_cc, last_cc; /* times ten; last_cc is CC_LATEST for a counter still in use */
    Scope scope;
    const char *unit;      /* what one count is */
    double factor;         /* from the logged number to the role's: 10 for a level of 0 to 10 */
    const char *spellings; /* joined by '|' */
    const char *ncu;       /* its Nsight Compute equivalent, or "" */
    const char *meaning;
} Counter;

enum { CC_LATEST = 999, ALL_PARTS = 0xffff };

/* What a logged name stands for. A '#' in a catalogue name numbers parts that add up. */
typedef struct {
    const Counter *counter; /* NULL if the name is not known */
    uint16_t part;          /* one bit, or ALL_PARTS */
} CounterRef;

typedef struct {
    Counter *counters;
    size_t count;
    /* For each role, its first counter in the table and the span of all its counters. */
    struct {
        const Counter *counter;
        int first_cc, last_cc;
    } roles[ROLE_COUNT];
    size_t faults; /* rows with an unknown role or scope, and spellings that collide */
    Map by_key;
    char *storage;
} Catalogue;

/* "sm", "tpc" or "gpu". */
const char *scope_name(Scope scope);

Catalogue *catalogue_load(void);
/* Case, blanks and punctuation other than '%' are ignored. */
CounterRef catalogue_find(const Catalogue *catalogue, const char *name);
/* The known counter that `name` is probably a slip for, or NULL. */
const Counter *catalogue_nearest(const Catalogue *catalogue, const char *name);
void catalogue_free(Catalogue *catalogue);

#endif
