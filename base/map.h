/* A hash map from bytes to pointers that remembers the order of insertion. */
#ifndef BASE_MAP_H
#define BASE_MAP_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    char *key; /* the map's own copy, terminated; it never moves */
    size_t length;
    uint64_t hash;
    void *value;
} MapEntry;

/* Zero-initialised means empty. Walk `entries[0..count)` for the order of insertion. */
typedef struct {
    MapEntry *entries;
    size_t count, capacity;
    uint32_t *slots;
    size_t slot_count;
} Map;

/* The value stored under the string `key`, or NULL. */
void *map_get(const Map *map, const char *key);
/* The entry for `key`, added with a NULL value if new. The pointer holds until the next addition.
 */
MapEntry *map_entry(Map *map, const void *key, size_t length);
/* The map's own copy of `string`, which lives as long as the map. NULL stays NULL. */
const char *map_intern(Map *map, const char *string);
/* The same, and frees `string`. */
const char *map_intern_owned(Map *map, char *string);
/* `free_value` may be NULL. */
void map_free(Map *map, void (*free_value)(void *));

uint64_t map_hash(const void *bytes, size_t length);

#endif
