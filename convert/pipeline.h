/* Takes the launches of one run after another, and gives rows. */
#ifndef CONVERT_PIPELINE_H
#define CONVERT_PIPELINE_H

#include "convert/grouping.h"
#include "parsers/reader.h"

typedef struct {
    Launch launch;
    Track *track;
    Kernel *kernel;
    size_t ordinal;
} HeldLaunch;

typedef struct {
    const ConvertOptions *options;
    Diagnostics *diagnostics;
    Grouping grouping;
    Matches matches;
    char device_name[DEVICE_NAME_SIZE]; /* of the first track that had one */

    Map tracks; /* by logged device */
    Track *last_track;
    size_t ordinal;
    /* The first launches of a run wait here while they are surveyed. */
    HeldLaunch *held;
    size_t held_count, held_capacity, held_with_counters;
    bool surveyed;
} Pipeline;

void pipeline_begin(Pipeline *pipeline, const ConvertOptions *options, RowSink sink,
                    Diagnostics *diagnostics);
void pipeline_add(Pipeline *pipeline, const Launch *launch);
LaunchSink pipeline_sink(Pipeline *pipeline);
/* Warns about patterns that matched nothing, if `complain`, and frees the pipeline. */
void pipeline_end(Pipeline *pipeline, bool complain);

#endif
