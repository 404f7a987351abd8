#include "models/generations.h"
#include "models/rate_pairs.h"

/* Mean durations of the same kernel in two runs have differed by this factor. */
#define RUN_TO_RUN 1.25

static Figure recovered(Work *work)
{
    RatePair pairs[MOST_RATE_PAIRS];
    if (work->launch->run->tool == TOOL_LEGACY ||
        !rate_pairs_of(work->launch, work->setting->generation, pairs))
        return NO_FIGURE;
    const RatePair *best = &pairs[0];
    double time = rate_pair_duration(best, work->gb_base);
    STEP(work, STEP_COUNT, "The rates were taken over %s B (%s) / %s GB/s (%s) = %s us.",
         GROUPED(best->bytes), role_name(work, best->count),
         GROUPED(based_value(work, best->rate) / 1e9), role_name(work, best->rate), GROUPED(time));
    return (Figure){time, time / (1 + best->error), time * (1 + best->error), BASIS_MEASURED,
                    BOUND_NONE};
}

void duration_model(Work *work)
{
    const Launch *launch = work->launch;
    Estimate *estimate = work->estimate;
    double logged = launch->time_us;
    /* Nsight Compute's durations and rates agree, and its scaled rates have few digits. */
    bool exact = launch->run->tool == TOOL_NCU && logged > 0 && !launch->time_merged;
    work->duration_us = exact ? NO_FIGURE : recovered(work);

    if (figure_known(work->duration_us) && (!known(logged) || launch->time_merged)) {
        estimate->time_us = work->duration_us.value;
        estimate->time_basis = TIME_RECOVERED;
    } else if (known(logged)) {
        estimate->time_us = logged;
        estimate->time_basis = launch->time_merged ? TIME_MERGED : TIME_LOGGED;
    }
    if (estimate->time_basis == TIME_MERGED) {
        NOTE_THAT(work, MERGED_TIME);
        if (logged > 0)
            work->duration_us = figure_assumed(logged, logged / RUN_TO_RUN, logged * RUN_TO_RUN);
    } else if (!figure_known(work->duration_us) && logged > 0) {
        work->duration_us = figure_exact(logged, BASIS_MEASURED);
    }
}
