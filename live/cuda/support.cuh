// What every launcher needs: error reports, device arrays, test data and timing.
#ifndef LIVE_CUDA_SUPPORT_CUH
#define LIVE_CUDA_SUPPORT_CUH

#include <cuda_runtime.h>

extern "C" {
#include "live/gpu.h"
}

// Always returns false, for `return fail(...)`.
bool fail(GpuError *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

// `action` completes "could not ...".
bool succeeded(cudaError_t status, const char *action, GpuError *error);

// Waits for the kernels launched so far.
bool kernels_finished(GpuError *error);

class DeviceArray
{
  public:
    DeviceArray() = default;
    DeviceArray(const DeviceArray &) = delete;
    DeviceArray &operator=(const DeviceArray &) = delete;
    ~DeviceArray();

    bool allocate_zeroed(uint64_t bytes, GpuError *error);
    // Word i holds test_word(i).
    bool allocate_filled(uint64_t bytes, GpuError *error);
    bool copy_to_host(void *host, uint64_t bytes, GpuError *error) const;

    template <typename T> T *as() const
    {
        return static_cast<T *>(data_);
    }

  private:
    void *data_ = nullptr;
};

// As a float it lies between 1 and 2. Zeros would hide wrong indexing, and can run faster.
static inline __host__ __device__ uint32_t test_word(uint64_t index)
{
    return 0x3f800000U | (static_cast<uint32_t>(index) * 0x9e3779b1U) >> 9;
}

bool time_launches(void (*launch)(const void *), const void *context, GpuTimes *times,
                   GpuError *error);

// Times `launch()` after a warm-up or, with no `times`, calls it once.
template <typename Launch> bool run_launches(const Launch &launch, GpuTimes *times, GpuError *error)
{
    if (times == nullptr) {
        launch();
        return kernels_finished(error);
    }
    const auto call = [](const void *context) { (*static_cast<const Launch *>(context))(); };
    return time_launches(call, &launch, times, error);
}

#endif
