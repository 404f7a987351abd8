/* What every live command works with: one GPU, a place for messages and a progress line. */
#ifndef LIVE_SESSION_H
#define LIVE_SESSION_H

#include "base/diag.h"
#include "devices/device.h"
#include "live/gpu.h"

typedef struct {
    GpuInfo gpu;
    uint64_t free_bytes; /* set by live_open */
    const char *ncu;     /* the user's Nsight Compute; NULL to look for one */
    Diagnostics *diagnostics;
    FILE *progress; /* a terminal, or NULL */
    GpuError error; /* for the calls that live_succeeded checks */
} Live;

/* Each gives false, with an error, if there is no CUDA build, driver or usable GPU. */
bool live_find(Live *live, int gpu_index);
bool live_open(Live *live);

/* Passes on the result of a gpu.h call, and reports `live->error` if it failed. */
bool live_succeeded(Live *live, bool result);

/* Shows "[3/26] activity subject" in place of the line before. With no steps, no count. */
void live_progress(const Live *live, size_t step, size_t steps, const char *activity,
                   const char *subject);
void live_progress_clear(const Live *live);

/* The GPU in the converter's terms. What the driver does not tell stays unknown. */
Device device_of_gpu(const GpuInfo *gpu);

#endif
