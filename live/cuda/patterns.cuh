// The bodies of the kernels in workloads.def, written once against a Memory that either just
// loads and stores or also tallies each access. All lanes of a warp reach every access together;
// `active` says which of them take part.
#ifndef LIVE_CUDA_PATTERNS_CUH
#define LIVE_CUDA_PATTERNS_CUH

#include "live/cuda/support.cuh"

struct Job {
    Workload workload;
    const void *in;
    void *out;
};

template <int Bytes> struct WordOfSize;
template <> struct WordOfSize<1> {
    using Type = uint8_t;
};
template <> struct WordOfSize<2> {
    using Type = uint16_t;
};
template <> struct WordOfSize<4> {
    using Type = float;
};
template <> struct WordOfSize<8> {
    using Type = double;
};
template <> struct WordOfSize<16> {
    using Type = float4;
};

template <typename Visit> __device__ void for_each_element(const Workload &workload, Visit visit)
{
    const uint32_t step = gridDim.x * blockDim.x;
    for (uint32_t first = blockIdx.x * blockDim.x; first < workload.elements; first += step)
        visit(first + threadIdx.x, first + threadIdx.x < workload.elements);
}

template <typename Word, typename Memory> __device__ void copy(const Job &job, Memory &memory)
{
    const auto *in = static_cast<const Word *>(job.in) + job.workload.offset;
    auto *out = static_cast<Word *>(job.out);
    for_each_element(job.workload, [&](uint32_t i, bool active) {
        memory.store(out + i, memory.load(in + i * job.workload.stride, active), active);
    });
}

template <typename Memory> __device__ void clear(const Job &job, Memory &memory)
{
    for_each_element(job.workload, [&](uint32_t i, bool active) {
        memory.store(static_cast<float *>(job.out) + i, 1.0F, active);
    });
}

template <typename Memory> __device__ void divide(const Job &job, Memory &memory)
{
    const auto *in = static_cast<const float *>(job.in);
    for_each_element(job.workload, [&](uint32_t i, bool active) {
        const float dividend = memory.load(in + i, active);
        const float divisor = memory.load(in + job.workload.elements + i, active);
        memory.store(static_cast<float *>(job.out) + i, dividend / divisor, active);
    });
}

// The Black-Scholes price of a European call, and of the put by put-call parity.
template <typename Memory> __device__ void price_options(const Job &job, Memory &memory)
{
    constexpr float RATE = 0.02F;
    constexpr float VOLATILITY = 0.3F;
    const uint32_t count = job.workload.elements;
    const auto *in = static_cast<const float *>(job.in);
    auto *out = static_cast<float *>(job.out);
    for_each_element(job.workload, [&](uint32_t i, bool active) {
        const float spot = memory.load(in + i, active);
        const float strike = memory.load(in + count + i, active);
        const float years = memory.load(in + 2 * count + i, active);
        const float deviation = VOLATILITY * sqrtf(years);
        const float discounted = strike * __expf(-RATE * years);
        const float d1 = __logf(spot / discounted) / deviation + deviation / 2;
        const float call = spot * normcdff(d1) - discounted * normcdff(d1 - deviation);
        memory.store(out + i, call, active);
        memory.store(out + count + i, call - spot + discounted, active);
    });
}

template <bool Tiled, typename Memory> __device__ void transpose(const Job &job, Memory &memory)
{
    constexpr uint32_t TILE = 16;
    const uint32_t width = job.workload.stride;
    const uint32_t left = blockIdx.x % (width / TILE) * TILE;
    const uint32_t top = blockIdx.x / (width / TILE) * TILE;
    const uint32_t x = threadIdx.x % TILE;
    const uint32_t y = threadIdx.x / TILE;
    const auto *in = static_cast<const float *>(job.in);
    auto *out = static_cast<float *>(job.out);
    const float value = memory.load(in + (top + y) * width + left + x, true);
    if constexpr (Tiled) {
        __shared__ float tile[TILE][TILE + 1];
        tile[y][x] = value;
        __syncthreads();
        memory.store(out + (left + y) * width + top + x, tile[x][y], true);
    } else {
        memory.store(out + (left + x) * width + top + y, value, true);
    }
}

template <typename Memory> __device__ void copy_row(const Job &job, Memory &memory)
{
    const uint32_t length = workload_row_length(&job.workload, blockIdx.x);
    const auto *in = static_cast<const float *>(job.in) + blockIdx.x * job.workload.elements;
    auto *out = static_cast<float *>(job.out) + blockIdx.x * job.workload.elements;
    for (uint32_t first = 0; first < length; first += blockDim.x) {
        const uint32_t i = first + threadIdx.x;
        memory.store(out + i, memory.load(in + i, i < length), i < length);
    }
}

template <AccessPattern Kind, int WordSize, typename Memory>
__device__ void run_pattern(const Job &job, Memory &memory)
{
    static_assert(Kind == PATTERN_COPY || WordSize == sizeof(float), "the others work on floats");
    if constexpr (Kind == PATTERN_COPY)
        copy<typename WordOfSize<WordSize>::Type>(job, memory);
    else if constexpr (Kind == PATTERN_CLEAR)
        clear(job, memory);
    else if constexpr (Kind == PATTERN_DIVIDE)
        divide(job, memory);
    else if constexpr (Kind == PATTERN_OPTIONS)
        price_options(job, memory);
    else if constexpr (Kind == PATTERN_NAIVE_TRANSPOSE || Kind == PATTERN_TILED_TRANSPOSE)
        transpose<Kind == PATTERN_TILED_TRANSPOSE>(job, memory);
    else
        copy_row(job, memory);
}

#endif
