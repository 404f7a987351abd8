#include "live/summary.h"

#include <stdlib.h>

#include "base/number.h"

static int ascending(const void *a, const void *b)
{
    const double left = *(const double *)a;
    const double right = *(const double *)b;
    return (left > right) - (left < right);
}

Summary summarise(double *values, size_t count)
{
    if (count == 0)
        return (Summary){UNKNOWN, UNKNOWN, UNKNOWN};
    qsort(values, count, sizeof *values, ascending);
    return (Summary){(values[(count - 1) / 2] + values[count / 2]) / 2, values[0],
                     values[count - 1]};
}
