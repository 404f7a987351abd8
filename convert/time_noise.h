/* How well a row's launches pin down its mean time. */
#ifndef CONVERT_TIME_NOISE_H
#define CONVERT_TIME_NOISE_H

#include "convert/row.h"

/*
 * Half the 95% confidence interval of the mean, by Student's t, in microseconds. UNKNOWN for one
 * launch, and for a summary, which hides its launches.
 */
double time_margin_us(const Row *row);
/* Launches twofold apart differ in their work, or one is a warm-up: their scatter is not noise. */
bool launches_vary(const Row *row);

#endif
