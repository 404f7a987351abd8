/* A launch's counters as whole-device counts and bytes, with what makes them untrustworthy applied.
 */
#ifndef MODELS_COUNTS_H
#define MODELS_COUNTS_H

#include "models/work.h"

#define WRAP 4294967296.0

/* The logged count; UNKNOWN if it is absent, or zero only because the watched unit was idle. */
double trusted_count(Work *work, Role role);
/* The factor that takes this role's logged count to the whole device. */
Figure role_scale(Work *work, Role role);
Figure whole_count_present(Work *work, Role role);
Figure whole_bytes_present(Work *work, Role role, double bytes_each);

/* The count for the whole device. Most roles are absent, so that test is inlined. */
static inline Figure whole_count(Work *work, Role role)
{
    return launch_has(work->launch, role) ? whole_count_present(work, role) : NO_FIGURE;
}

/* The same times the bytes in one count. Records the step, and checks for a 32-bit wrap. */
static inline Figure whole_bytes(Work *work, Role role, double bytes_each)
{
    return launch_has(work->launch, role) ? whole_bytes_present(work, role, bytes_each) : NO_FIGURE;
}

/* Bytes for transactions whose size, 32 to 128 bytes, the log does not give. */
Figure sized_transactions(Work *work, Role role, double likely_size, double least_size);

#endif
