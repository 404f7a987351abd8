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

/* The track must be settled. `ordinal` counts the run's launches from 1. */
void grouping_add(Grouping *grouping, Track *track, Kernel *kernel, const Launch *launch,
                  size_t ordinal);
/* Hands the pooled rows to the sink and forgets them. */
void grouping_flush(Grouping *grouping);

#endif
