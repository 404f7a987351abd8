#include "convert/pipeline_parts.h"

#include <stdlib.h>

#include "convert/pipeline.h"

/* With fewer, a part would be as much work to join as to read. */
enum { LAUNCHES_A_ROW = 8 };

typedef struct {
    Pipeline pipeline; /* first, so that the sink's context is also the part */
    Diagnostics diagnostics;
} Part;

static bool wanted(void *context)
{
    const Pipeline *whole = context;
    return whole->surveyed && grouping_only_pools(&whole->grouping) &&
           whole->grouping.groups.count * LAUNCHES_A_ROW <= whole->ordinal;
}

static LaunchSink begin(void *context)
{
    const Pipeline *whole = context;
    Part *part = memory_zeroed(1, sizeof *part);
    pipeline_begin(&part->pipeline, whole->options, (RowSink){0}, &part->diagnostics);
    track_settle(whole->last_track, whole->options);
    part->pipeline.last_track = track_alike(whole->last_track);
    part->pipeline.surveyed = true;
    return pipeline_sink(&part->pipeline);
}

static bool join(void *context, LaunchSink sink, size_t lines_before)
{
    Pipeline *whole = context, *part = sink.context;
    if (part->diagnostics->count || !track_can_join(whole->last_track, part->last_track) ||
        !grouping_can_join(&part->grouping))
        return false;
    track_join(whole->last_track, part->last_track, lines_before);
    grouping_join(&whole->grouping, whole->last_track, &part->grouping);
    whole->ordinal += part->ordinal;
    whole->matches.selected |= part->matches.selected;
    for (size_t i = 0; i < whole->options->rule_count; i++)
        whole->matches.rules[i] |= part->matches.rules[i];
    return true;
}

static void end(LaunchSink sink)
{
    Part *part = sink.context;
    grouping_clear(&part->pipeline.grouping);
    track_free(part->pipeline.last_track);
    pipeline_end(&part->pipeline, false);
    diag_free(&part->diagnostics);
    free(part);
}

const PartSink pipeline_parts = {wanted, begin, join, end};
