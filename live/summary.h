/* The median and the spread of repeated measurements. */
#ifndef LIVE_SUMMARY_H
#define LIVE_SUMMARY_H

#include <stddef.h>

typedef struct {
    double median, lowest, highest;
    double spread_pct; /* from the first to the third quartile, over the median */
} Summary;

/* Sorts `values`. With none, all figures are unknown. */
Summary summarise(double *values, size_t count);

#endif
