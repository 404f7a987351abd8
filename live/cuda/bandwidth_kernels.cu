// The read, write and copy kernels of `live probe`. A block takes one contiguous piece of the
// array, and each thread issues all its 16-byte loads before it uses the first.
#include "live/cuda/support.cuh"

namespace
{

// The read kernel searches for these, so its result shows that it looked everywhere while it
// writes next to nothing. No test word has this value.
constexpr uint32_t NEEDLE = 0xc0ffee11U;
constexpr unsigned NEEDLES = 1024;

using Count = unsigned long long;

template <int Vectors> __device__ uint64_t vector_index(int k)
{
    return (static_cast<uint64_t>(blockIdx.x) * Vectors + k) * blockDim.x + threadIdx.x;
}

__device__ uint4 test_vector(uint64_t index)
{
    return make_uint4(test_word(4 * index), test_word(4 * index + 1), test_word(4 * index + 2),
                      test_word(4 * index + 3));
}

template <int Vectors> __global__ void probe_read(const uint4 *in, Count *found)
{
    uint4 values[Vectors];
#pragma unroll
    for (int k = 0; k < Vectors; k++)
        values[k] = in[vector_index<Vectors>(k)];
    unsigned needles = 0;
#pragma unroll
    for (const uint4 &v : values)
        needles += (v.x == NEEDLE) | (v.y == NEEDLE) | (v.z == NEEDLE) | (v.w == NEEDLE);
    if (needles != 0)
        atomicAdd(found, static_cast<Count>(needles));
}

template <int Vectors> __global__ void probe_write(uint4 *out)
{
#pragma unroll
    for (int k = 0; k < Vectors; k++)
        out[vector_index<Vectors>(k)] = test_vector(vector_index<Vectors>(k));
}

template <int Vectors> __global__ void probe_copy(const uint4 *in, uint4 *out)
{
    uint4 values[Vectors];
#pragma unroll
    for (int k = 0; k < Vectors; k++)
        values[k] = in[vector_index<Vectors>(k)];
#pragma unroll
    for (int k = 0; k < Vectors; k++)
        out[vector_index<Vectors>(k)] = values[k];
}

// One in each equal part of the array, at a random place.
__global__ void plant_needles(uint32_t *words, uint64_t count)
{
    const uint64_t part = count / NEEDLES;
    words[blockIdx.x * part + scramble(blockIdx.x) % part] = NEEDLE;
}

__global__ void count_test_words(const uint32_t *words, uint64_t count, Count *right)
{
    const uint64_t step = static_cast<uint64_t>(gridDim.x) * blockDim.x;
    Count mine = 0;
    for (uint64_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += step)
        mine += words[i] == test_word(i);
    atomicAdd(right, mine);
}

struct Arrays {
    uint64_t bytes;
    DeviceArray in, out, count;
};

template <int Vectors> void launch_kernel(Ceiling ceiling, unsigned threads, const Arrays &arrays)
{
    const auto blocks = static_cast<unsigned>(arrays.bytes / sizeof(uint4) / Vectors / threads);
    if (ceiling == CEILING_READ)
        probe_read<Vectors><<<blocks, threads>>>(arrays.in.as<uint4>(), arrays.count.as<Count>());
    else if (ceiling == CEILING_WRITE)
        probe_write<Vectors><<<blocks, threads>>>(arrays.out.as<uint4>());
    else
        probe_copy<Vectors><<<blocks, threads>>>(arrays.in.as<uint4>(), arrays.out.as<uint4>());
}

void launch(Ceiling ceiling, ProbeShape shape, const Arrays &arrays)
{
    if (ceiling == CEILING_MEMCPY)
        cudaMemcpyAsync(arrays.out.as<void>(), arrays.in.as<void>(), arrays.bytes,
                        cudaMemcpyDeviceToDevice); // kernels_finished collects its status
    else if (shape.vectors == 1)
        launch_kernel<1>(ceiling, shape.threads, arrays);
    else if (shape.vectors == 2)
        launch_kernel<2>(ceiling, shape.threads, arrays);
    else if (shape.vectors == 4)
        launch_kernel<4>(ceiling, shape.threads, arrays);
    else
        launch_kernel<8>(ceiling, shape.threads, arrays);
}

bool count_is(const Arrays &arrays, Count expected, const char *what, GpuError *error)
{
    Count count = 0;
    if (!kernels_finished(error) || !arrays.count.copy_to_host(&count, sizeof count, error))
        return false;
    return count == expected || fail(error, "a bandwidth test gave wrong results: %llu of %llu %s",
                                     count, expected, what);
}

} // namespace

bool gpu_time_bandwidth(Ceiling ceiling, ProbeShape shape, uint64_t array_bytes, GpuTimes *times,
                        GpuError *error)
{
    const uint64_t words = array_bytes / sizeof(uint32_t);
    Arrays arrays;
    arrays.bytes = array_bytes;
    if (!arrays.in.allocate_filled(ceiling == CEILING_WRITE ? 0 : array_bytes, error) ||
        !arrays.out.allocate_zeroed(ceiling == CEILING_READ ? 0 : array_bytes, error) ||
        !arrays.count.allocate_zeroed(sizeof(Count), error))
        return false;
    if (ceiling == CEILING_READ)
        plant_needles<<<NEEDLES, 1>>>(arrays.in.as<uint32_t>(), words);

    Count launches = 0;
    const auto counted_launch = [&] {
        launch(ceiling, shape, arrays);
        launches++;
    };
    if (!run_launches(counted_launch, times, error))
        return false;

    if (ceiling == CEILING_READ)
        return count_is(arrays, launches * NEEDLES, "marked words were found", error);
    count_test_words<<<1024, 256>>>(arrays.out.as<uint32_t>(), words, arrays.count.as<Count>());
    return count_is(arrays, words, "words were right", error);
}
