/* Units of time, size, rate and frequency, as the profilers and people write them. */
#ifndef BASE_UNITS_H
#define BASE_UNITS_H

#include "base/number.h"

typedef enum {
    DIMENSION_NONE, /* a plain count */
    DIMENSION_TIME, /* microseconds */
    DIMENSION_BYTES,
    DIMENSION_RATE, /* bytes a second */
    DIMENSION_HERTZ,
    DIMENSION_PERCENT
} Dimension;

typedef struct {
    Dimension dimension;
    double factor; /* to the dimension's own unit, with KB, MB and GB as powers of 1000 */
    int prefix;    /* 1 for KB, 2 for MB, 3 for GB: how often the base enters. 0 for KiB */
} Unit;

#define UNIT_NONE ((Unit){DIMENSION_NONE, 1, 0})

/* Reads "us", "usecond", "MB", "GiB/s", "Gbyte/second", "bytes/sec", "Mhz", "%" and so on. */
bool unit_parse(const char *text, Unit *unit);
/* Reads "2970us" or "1.5 GB/s". `value` is already times the unit's factor. */
bool quantity_parse(const char *text, char decimal, double *value, Unit *unit);

/* For people: "2.97 ms", "96.3 MB". */
NumberText time_text(double microseconds);
NumberText bytes_text(double bytes);

#endif
