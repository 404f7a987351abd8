#include "convert/row.h"

const char *kind_name(LaunchKind kind)
{
    static const char *const names[] = {"kernel", "copy", "memset"};
    return names[kind];
}

double row_rank(const Row *row)
{
    return known_or(row->total_time_us, -1);
}

int row_longest_first(const void *first, const void *second)
{
    const Row *a = *(const Row *const *)first, *b = *(const Row *const *)second;
    if (row_rank(a) != row_rank(b))
        return row_rank(a) < row_rank(b) ? 1 : -1;
    return (a > b) - (a < b);
}

Figure row_amount(const Row *row, Level level, Direction direction, bool in_bytes)
{
    const Traffic *traffic = row->estimate.traffic[level];
    if (direction < DIRECTION_COUNT)
        return in_bytes ? figure_times(traffic[direction].bytes, 1e-6) : traffic[direction].gbs;
    if (!in_bytes)
        return row->assessment.gbs[level];
    return figure_times(level == LEVEL_DRAM ? row->assessment.dram_bytes
                                            : figure_sum(traffic[READ].bytes, traffic[WRITE].bytes),
                        1e-6);
}
