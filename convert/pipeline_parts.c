#include "convert/pipeline_parts.h"

#include <stdlib.h>

#include "convert/pipeline.h"

/* Many parts are open at once, each with a pool for every group that it meets. */
enum { MOST_GROUPS = 512, MOST_KERNELS = 4096 };

typedef struct {
    Pipeline pipeline;
    Diagnostics diagnostics;
} PartPipeline;

static bool is_crowded(const Pipeline *pipeline)
{
    return pipeline->grouping.groups.count > MOST_GROUPS ||
           pipeline->last_track->kernels.count > MOST_KERNELS;
}

static bool wanted(void *context)
{
    const Pipeline *whole = context;
    return whole->surveyed && grouping_only_pools(&whole->grouping) && !is_crowded(whole);
}

/* A crowded part is never joined, so its further launches are of no use. */
static void on_launch(void *context, const Launch *launch)
{
    PartPipeline *part = context;
    if (!is_crowded(&part->pipeline))
        pipeline_add(&part->pipeline, launch);
}

static LaunchSink begin(void *context)
{
    const Pipeline *whole = context;
    PartPipeline *part = memory_zeroed(1, sizeof *part);
    pipeline_begin(&part->pipeline, whole->options, (RowSink){0}, &part->diagnostics);
    track_settle(whole->last_track, whole->options);
    part->pipeline.last_track = track_alike(whole->last_track);
    part->pipeline.surveyed = true;
    return (LaunchSink){.launch = on_launch, .context = part};
}

static bool join(void *context, LaunchSink sink, size_t lines_before)
{
    Pipeline *whole = context, *part = &((PartPipeline *)sink.context)->pipeline;
    if (part->diagnostics->count || is_crowded(part) ||
        !track_can_join(whole->last_track, part->last_track) || !grouping_can_join(&part->grouping))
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
    PartPipeline *part = sink.context;
    grouping_clear(&part->pipeline.grouping);
    track_free(part->pipeline.last_track);
    pipeline_end(&part->pipeline, false);
    diag_free(&part->diagnostics);
    free(part);
}

const PartSink pipeline_parts = {wanted, begin, join, end};
