// The fp32 and fp64 kernels of `live probe`: independent chains of multiply-adds in registers.
#include "live/cuda/support.cuh"

#include <math.h>

namespace
{

constexpr int CHAINS = 8;
constexpr int UNROLLED_STEPS = 128; // leaves the loop's own instructions 0.3% of the issue slots
constexpr int THREADS = 256;
constexpr int BLOCKS_PER_SM = 48;
constexpr int FP32_ROUNDS = 64;

// So near 1 that the chains are still moving at their end: a skipped step changes the result.
constexpr double FACTOR = 1 - 1.0 / 16384;
constexpr double ADDEND = 0.37;

template <typename Real>
__host__ __device__ Real run_chains(unsigned lane, Real factor, Real addend, int rounds)
{
    Real chains[CHAINS];
    for (int c = 0; c < CHAINS; c++)
        chains[c] = static_cast<Real>(1 + lane * CHAINS + c);
    for (int round = 0; round < rounds; round++) {
#ifdef __CUDA_ARCH__
#pragma unroll
#endif
        for (int step = 0; step < UNROLLED_STEPS; step++) {
            for (Real &chain : chains)
                chain = fma(chain, factor, addend);
        }
    }
    Real sum = 0;
    for (const Real chain : chains)
        sum += chain;
    return sum;
}

// Every thread compares its result with the host's, and its block reports how many agreed.
template <typename Real>
__global__ void probe_multiply_add(Real factor, Real addend, int rounds, const Real *expected,
                                   unsigned long long *right)
{
    const unsigned lane = threadIdx.x % WARP_LANES;
    const int agreeing =
        __syncthreads_count(run_chains(lane, factor, addend, rounds) == expected[lane]);
    if (threadIdx.x == 0)
        atomicAdd(right, static_cast<unsigned long long>(agreeing));
}

template <typename Real>
bool time_chains(int blocks, int rounds, double *flops, GpuTimes *times, GpuError *error)
{
    const auto factor = static_cast<Real>(FACTOR);
    const auto addend = static_cast<Real>(ADDEND);
    Real on_host[WARP_LANES];
    for (unsigned lane = 0; lane < WARP_LANES; lane++)
        on_host[lane] = run_chains(lane, factor, addend, rounds);

    unsigned long long threads_run = 0;
    unsigned long long threads_right = 0;
    DeviceArray expected, right;
    const auto launch = [&] {
        probe_multiply_add<<<blocks, THREADS>>>(factor, addend, rounds, expected.as<Real>(),
                                                right.as<unsigned long long>());
        threads_run += blocks * THREADS;
    };
    if (!expected.allocate_zeroed(sizeof on_host, error) ||
        !right.allocate_zeroed(sizeof threads_right, error) ||
        !succeeded(cudaMemcpy(expected.as<Real>(), on_host, sizeof on_host, cudaMemcpyHostToDevice),
                   "copy to the GPU", error) ||
        !run_launches(launch, times, error) ||
        !right.copy_to_host(&threads_right, sizeof threads_right, error))
        return false;
    *flops = 2.0 * CHAINS * UNROLLED_STEPS * rounds * THREADS * blocks;
    return threads_right == threads_run ||
           fail(error, "an arithmetic test gave wrong results: %llu of %llu threads were right",
                threads_right, threads_run);
}

} // namespace

bool gpu_time_arithmetic(Ceiling ceiling, const GpuInfo *info, double *flops, GpuTimes *times,
                         GpuError *error)
{
    const int blocks = info->sms * BLOCKS_PER_SM;
    if (ceiling == CEILING_FP32)
        return time_chains<float>(blocks, FP32_ROUNDS, flops, times, error);
    // Fewer rounds where fp64 is slow keep a launch at a few milliseconds.
    const int slowdown = max(1, min(info->fp32_per_fp64, FP32_ROUNDS));
    return time_chains<double>(blocks, FP32_ROUNDS / slowdown, flops, times, error);
}
