/* What follows from the bytes: rates and efficiencies. */
#include "models/generations.h"

bool derive_rates(Work *work)
{
    Estimate *estimate = work->estimate;
    double per_time = estimate->time_us > 0 ? 1e-3 / estimate->time_us : UNKNOWN;
    Figure blur = estimate->time_basis == TIME_LOGGED
                      ? NO_FIGURE
                      : figure_times(work->duration_us, 1 / estimate->time_us);
    double slowest = per_time / known_or(blur.high, 1), fastest = per_time / known_or(blur.low, 1);
    bool any = figure_known(estimate->dram_gbs) || figure_known(estimate->dram_bytes);
    for (Level level = 0; level < LEVEL_COUNT; level++)
        for (Direction direction = READ; direction < DIRECTION_COUNT; direction++) {
            const Figure *bytes = &estimate->traffic[level][direction].bytes;
            Figure *gbs = &estimate->traffic[level][direction].gbs;
            any |= bytes->basis != BASIS_NONE || gbs->basis != BASIS_NONE;
            if (bytes->basis == BASIS_NONE || gbs->basis != BASIS_NONE || !known(per_time))
                continue;
            gbs->value = bytes->value * per_time;
            gbs->low = bytes->low * slowest;
            gbs->high = bytes->high * fastest;
            gbs->basis = bytes->basis;
            gbs->bound = bytes->bound;
        }
    return any;
}

void derive_efficiency(Work *work, Direction direction)
{
    Figure ratio = estimate_efficiency(work->estimate, direction);
    double logged = launch_value(work->launch, directed(ROLE_READ_EFFICIENCY, direction));
    bool own_useful = work->useful_from_threads[direction] ||
                      bytes_at(work, LEVEL_USEFUL, direction).basis == BASIS_STATED;
    if (logged > 0 && !(own_useful && figure_known(ratio)))
        ratio = figure_exact(logged, BASIS_MEASURED);
    work->estimate->efficiency_pct[direction] = ratio;
    if (figure_known(ratio))
        STEP(work, STEP_RESULT, "%s efficiency = useful / raw = %s%%", direction_name(direction),
             figure_text(ratio).text);
}
