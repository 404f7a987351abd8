/* What follows from the bytes: rates and efficiencies. */
#include "models/generations.h"

bool derive_rates(Work *work)
{
    Estimate *estimate = work->estimate;
    double per_time = estimate->time_us > 0 ? 1e-3 / estimate->time_us : UNKNOWN;
    Figure blur = estimate->time_basis == TIME_LOGGED
                      ? NO_FIGURE
                      : figure_times(work->duration_us, 1 / estimate->time_us);
    bool any = figure_known(estimate->dram_gbs) || figure_known(estimate->dram_bytes);
    for (Level level = 0; level < LEVEL_COUNT; level++)
        for (Direction direction = READ; direction < DIRECTION_COUNT; direction++) {
            Traffic *traffic = &estimate->traffic[level][direction];
            any |= figure_known(traffic->bytes) || figure_known(traffic->gbs);
            if (!figure_known(traffic->bytes) || figure_known(traffic->gbs))
                continue;
            traffic->gbs = figure_times(traffic->bytes, per_time);
            if (figure_known(blur)) {
                traffic->gbs.low /= blur.high;
                traffic->gbs.high /= blur.low;
            }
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
