#include "live/cuda/support.cuh"

#include <stdarg.h>
#include <stdio.h>

bool fail(GpuError *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->text, sizeof error->text, format, arguments);
    va_end(arguments);
    return false;
}

bool succeeded(cudaError_t status, const char *action, GpuError *error)
{
    if (status == cudaSuccess)
        return true;
    cudaGetLastError(); // or the next launch would be blamed for it
    return fail(error, "could not %s: %s", action, cudaGetErrorString(status));
}

bool kernels_finished(GpuError *error)
{
    return succeeded(cudaGetLastError(), "launch a kernel", error) &&
           succeeded(cudaDeviceSynchronize(), "run a kernel", error);
}

static __global__ void fill_with_test_words(uint32_t *words, uint64_t count)
{
    const uint64_t step = static_cast<uint64_t>(gridDim.x) * blockDim.x;
    for (uint64_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += step)
        words[i] = test_word(i);
}

DeviceArray::~DeviceArray()
{
    cudaFree(data_);
}

bool DeviceArray::allocate_zeroed(uint64_t bytes, GpuError *error)
{
    return bytes == 0 || (succeeded(cudaMalloc(&data_, bytes), "allocate GPU memory", error) &&
                          succeeded(cudaMemset(data_, 0, bytes), "clear GPU memory", error));
}

bool DeviceArray::allocate_filled(uint64_t bytes, GpuError *error)
{
    if (!allocate_zeroed(bytes, error))
        return false;
    fill_with_test_words<<<4096, 256>>>(as<uint32_t>(), bytes / sizeof(uint32_t));
    return kernels_finished(error);
}

bool DeviceArray::copy_to_host(void *host, uint64_t bytes, GpuError *error) const
{
    return succeeded(cudaMemcpy(host, data_, bytes, cudaMemcpyDeviceToHost), "read results", error);
}

namespace
{

constexpr double WARM_UP_US = 20e3; // lets an idle card raise its clocks
constexpr double TIME_BUDGET_US = 2e6;

// Queues the launches back to back with an event between each two, so that the GPU never waits for
// the host inside a timed span.
bool time_batch(void (*launch)(const void *), const void *context, size_t count,
                double *microseconds, GpuError *error)
{
    cudaEvent_t events[GPU_MAX_RUNS + 1];
    size_t created = 0;
    while (created <= count && succeeded(cudaEventCreate(&events[created]), "make a timer", error))
        created++;
    bool ok = created > count;
    for (size_t i = 0; ok && i <= count; i++) {
        if (i > 0)
            launch(context);
        ok = succeeded(cudaEventRecord(events[i]), "start a timer", error);
    }
    ok = ok && kernels_finished(error);
    for (size_t i = 0; ok && i < count; i++) {
        float milliseconds = 0;
        ok = succeeded(cudaEventElapsedTime(&milliseconds, events[i], events[i + 1]),
                       "read a timer", error);
        microseconds[i] = milliseconds * 1e3;
    }
    for (size_t i = 0; i < created; i++)
        cudaEventDestroy(events[i]);
    return ok;
}

size_t launches_within(double budget_us, double launch_us, size_t most)
{
    const double fitting = budget_us / launch_us;
    return fitting >= most ? most : static_cast<size_t>(fitting);
}

} // namespace

bool time_launches(void (*launch)(const void *), const void *context, GpuTimes *times,
                   GpuError *error)
{
    launch(context); // loads the kernel, and may compile its PTX, which says nothing of its time
    double first_us = 0;
    if (!time_batch(launch, context, 1, &first_us, error))
        return false;
    const size_t affordable = launches_within(TIME_BUDGET_US, first_us, times->wanted);
    times->count = affordable > 0 ? affordable : 1;
    for (size_t i = launches_within(WARM_UP_US, first_us, GPU_MAX_RUNS); i > 0; i--)
        launch(context);
    return time_batch(launch, context, times->count, times->microseconds, error);
}
