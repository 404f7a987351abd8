/* Jobs that run side by side, and whose results are taken in their order. */
#ifndef BASE_JOBS_H
#define BASE_JOBS_H

#include <stddef.h>

/* `begin` and `finish` are called one at a time, and may change the context. `work` may not. */
typedef struct {
    void *(*begin)(void *context); /* the next job, or NULL if there are no more */
    void (*work)(void *job);
    void (*finish)(void *context, void *job); /* in the order in which the jobs began */
    void *context;
} Jobs;

/* The cores that this process may use. */
size_t usable_cores(void);
/* Returns when every job is finished. The caller's thread is one of the `threads`. */
void jobs_run(const Jobs *jobs, size_t threads);

#endif
