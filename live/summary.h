/* The median and the spread of repeated measurements. */
#ifndef LIVE_SUMMARY_H
#define LIVE_SUMMARY_H

#include <stddef.h>

typedef struct {
    double median, lowest, highest;
} Summary;

/* Sorts `values`. With none, all three are unknown. */
Summary summarise(double *values, size_t count);

#endif
