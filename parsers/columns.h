/* What the tables of nvprof, nvvp and Nsight Compute have in common: titles, shapes, devices. */
#ifndef PARSERS_COLUMNS_H
#define PARSERS_COLUMNS_H

#include "base/cells.h"
#include "base/units.h"
#include "parsers/reader.h"

/* An index at which cell_at gives "". */
#define NO_COLUMN SIZE_MAX

enum { LONGEST_TITLE = 256 };

/* A column's title, parted from a unit in brackets at its end. */
typedef struct {
    char name[LONGEST_TITLE];
    char unit[32]; /* "" if there is none */
} Title;

/* Brackets hold a unit if they are square or unit_parse knows it: "L2 Throughput (Reads)" has none.
 */
Title title_split(const char *text);
/* The index in `keys` of the entry that lists the title's key among its words; else `count`. */
size_t title_field(const char *const *keys, size_t count, const char *title);

/* False for a line that opens with a number or as a comment, which rules out most rows cheaply. */
bool may_be_header(const char *line);

/* The product of "(256, 1, 1)" or "(256 1 1)"; UNKNOWN for anything else. */
double shape_size(const char *text);
/* The run's device for "Tesla K40c (0)", "Tesla K40c" or "0". */
LoggedDevice *device_labelled(Run *run, const char *label);
/* Tegra chips report a memory clock that is not their memory's. */
bool reports_true_memory_clock(double cc);

/* What the counter's values measure. A rate of sectors is a rate too. */
Dimension counter_dimension(const Counter *counter);
static inline bool counter_has_role(const Counter *counter)
{
    return counter && counter->role != ROLE_NONE;
}

/* Notes that a summary's launches differ, if this counter's extremes show it. */
void note_count_spread(Launch *launch, const Counter *counter, double smallest, double largest);
void note_time_spread(Launch *launch, double smallest_us, double largest_us);

/* lines_next, less a terminal's colour codes and a mail's citation marks. */
bool lines_next_plain(Lines *lines);
/* Whether the name is one that people give to a row of totals in a spreadsheet. */
bool is_total(const char *name);
/* A line of the profiler's own, without the quotes and empty cells that a spreadsheet adds. */
char *message_unwrap(char *line);
/* Calls `accept` on each line of the source's head, and is true once that is. */
bool head_has_line(const Source *source, bool (*accept)(void *context, Lines *lines),
                   void *context);
/* Names the run "run N" if its file holds several. */
void run_number(Run *run, size_t index, size_t count);

#endif
