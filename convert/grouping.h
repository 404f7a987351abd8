/* Models each launch of a run and turns the results into rows. */
#ifndef CONVERT_GROUPING_H
#define CONVERT_GROUPING_H

#include "convert/row.h"
#include "convert/track.h"

typedef struct {
    const ConvertOptions *options;
    RowSink sink;
    Map groups; /* in order of first appearance */
    size_t rows;
} Grouping;

/* One launch, ready for the models. */
typedef struct {
    Track *track; /* settled */
    Kernel *kernel;
    const Launch *launch;
    size_t ordinal; /* counts the run's launches from 1 */
} TrackedLaunch;

void grouping_add(Grouping *grouping, const TrackedLaunch *tracked);
/* Hands the pooled rows to the sink and forgets them. */
void grouping_flush(Grouping *grouping);
void grouping_clear(Grouping *grouping);

/* Whether nothing is wanted of a single launch but its share in the means. */
bool grouping_only_pools(const Grouping *grouping);
/* False if `later` holds summaries, which keep their own rows. */
bool grouping_can_join(const Grouping *later);
/* Adds what `later` has pooled. `track` must have been joined with its track. */
void grouping_join(Grouping *grouping, const Track *track, const Grouping *later);

#endif
