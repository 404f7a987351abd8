/* A launch's counters as whole-device counts and bytes, with what makes them untrustworthy applied.
 */
#ifndef MODELS_COUNTS_H
#define MODELS_COUNTS_H

#include "models/work.h"

#define WRAP 4294967296.0

/* For the two functions below. */
void work_out_count(Work *work, Role role);
Figure whole_bytes_present(Work *work, Role role, double bytes_each);

/* The count for the whole device; unknown if it is absent, or zero only because the watched unit
 * was idle. */
__attribute__((always_inline)) static inline Figure whole_count(Work *work, Role role)
{
    if (!launch_has(work->launch, role))
        return NO_FIGURE;
    if (!roles_have(&work->counts_known, role))
        work_out_count(work, role);
    return work->counts[role];
}

/* The same times the bytes in one count. Records the step, and checks for a 32-bit wrap. */
static inline Figure whole_bytes(Work *work, Role role, double bytes_each)
{
    return launch_has(work->launch, role) ? whole_bytes_present(work, role, bytes_each) : NO_FIGURE;
}

/* Bytes for transactions whose size, 32 to 128 bytes, the log does not give. */
Figure sized_transactions(Work *work, Role role, double likely_size, double least_size);

#endif
