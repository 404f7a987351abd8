// The kernel of `live replay`; stand_in.h describes its two streams. It works in rounds that keep
// loads and stores in their overall proportion, and spends few instructions on an access, or it
// would measure those and not the memory.
#include "live/cuda/support.cuh"

namespace
{

constexpr uint32_t MAX_BURST = 4; // loads that a thread has in flight
constexpr uint32_t BRIEF_SWEEPS = 3;
constexpr uint32_t PACE_ONE = 1 << 16;

// A stream, with what the host can work out once for all threads.
struct Walk {
    Stream stream;
    char *array;
    uint64_t sweep_bytes;
    uint64_t lap_bytes;
    uint32_t pace; // sweeps a round, in units of PACE_ONE
};

__device__ uint32_t sweeps_of_thread(const Walk &walk, uint32_t thread)
{
    return walk.stream.whole_sweeps + (thread < walk.stream.last_threads);
}

template <typename Word> struct Cursor {
    const Walk &walk;
    char *address;
    uint32_t left;
    uint32_t left_in_lap;
    uint32_t credit = PACE_ONE - 1;

    __device__ Cursor(const Walk &of, uint32_t thread)
        : walk(of), address(of.array + stream_byte_offset(&of.stream, thread)),
          left(sweeps_of_thread(of, thread)), left_in_lap(of.stream.lap)
    {
    }

    // Calls access(k, address) for each access of this round.
    template <typename Access> __device__ void run_round(Access access)
    {
        credit = credit % PACE_ONE + walk.pace;
        const uint32_t burst = min(credit / PACE_ONE, min(left, left_in_lap));
#pragma unroll
        for (uint32_t k = 0; k < MAX_BURST; k++) {
            if (k < burst)
                access(k, reinterpret_cast<Word *>(address + k * walk.sweep_bytes));
        }
        address += burst * walk.sweep_bytes;
        left -= burst;
        left_in_lap -= burst;
        if (left_in_lap == 0) {
            left_in_lap = walk.stream.lap;
            address -= walk.lap_bytes;
        }
    }
};

template <typename Loaded, typename Stored>
__device__ uint32_t run_rounds(const Walk &load_walk, const Walk &store_walk, uint32_t thread)
{
    Cursor<Loaded> loads(load_walk, thread);
    Cursor<Stored> stores(store_walk, thread);
    uint32_t seen = 1;
#pragma unroll 1
    while (loads.left > 0 || stores.left > 0) {
        if (load_walk.pace > 0) {
            Loaded values[MAX_BURST] = {};
            loads.run_round([&](uint32_t k, const Loaded *at) { values[k] = *at; });
            for (const Loaded value : values)
                seen |= value;
        }
        if (store_walk.pace > 0) {
            const auto value = static_cast<Stored>(seen + 2 * thread);
            stores.run_round([&](uint32_t, Stored *at) { *at = value; });
        }
    }
    return seen;
}

// Where a thread has only a word or two to move, setting up the rounds would take longer than that.
template <typename Loaded, typename Stored>
__device__ uint32_t run_brief(const Walk &load_walk, const Walk &store_walk, uint32_t thread)
{
    const uint32_t loads = sweeps_of_thread(load_walk, thread);
    const uint32_t stores = sweeps_of_thread(store_walk, thread);
    const char *from = load_walk.array + stream_byte_offset(&load_walk.stream, thread);
    Loaded values[BRIEF_SWEEPS] = {};
#pragma unroll
    for (uint32_t k = 0; k < BRIEF_SWEEPS; k++) {
        if (k < loads)
            values[k] = *reinterpret_cast<const Loaded *>(from + k * load_walk.sweep_bytes);
    }
    char *to = store_walk.array + stream_byte_offset(&store_walk.stream, thread);
    uint32_t seen = 1;
    for (const Loaded value : values)
        seen |= value;
#pragma unroll
    for (uint32_t k = 0; k < BRIEF_SWEEPS; k++) {
        if (k < stores)
            *reinterpret_cast<Stored *>(to + k * store_walk.sweep_bytes) = seen + 2 * thread;
    }
    return seen;
}

} // namespace

// `seen` is odd and `never` even. The compiler cannot know, so it keeps loads that no store uses.
template <typename Loaded, typename Stored, bool Brief>
__global__ void __launch_bounds__(1024)
    replay_stand_in(const Walk loads, const Walk stores, uint32_t never, uint32_t *sink)
{
    const uint32_t thread = blockIdx.x * blockDim.x + threadIdx.x;
    const uint32_t seen = Brief ? run_brief<Loaded, Stored>(loads, stores, thread)
                                : run_rounds<Loaded, Stored>(loads, stores, thread);
    if (seen == never)
        *sink = seen;
}

namespace
{

using Kernel = void (*)(Walk, Walk, uint32_t, uint32_t *);

uint64_t sweeps_of(const Stream &stream)
{
    return stream.whole_sweeps + (stream.last_threads > 0);
}

bool is_brief(const Stream &stream)
{
    return sweeps_of(stream) <= BRIEF_SWEEPS && sweeps_of(stream) <= stream.lap;
}

template <typename Loaded, typename Stored> Kernel kernel_of_words(const StandIn &stand_in)
{
    if (is_brief(stand_in.loads) && is_brief(stand_in.stores))
        return replay_stand_in<Loaded, Stored, true>;
    return replay_stand_in<Loaded, Stored, false>;
}

template <typename Loaded> Kernel kernel_loading(const StandIn &stand_in)
{
    if (stand_in.stores.word_size == 1)
        return kernel_of_words<Loaded, uint8_t>(stand_in);
    if (stand_in.stores.word_size == 2)
        return kernel_of_words<Loaded, uint16_t>(stand_in);
    return kernel_of_words<Loaded, uint32_t>(stand_in);
}

Kernel kernel_for(const StandIn &stand_in)
{
    if (stand_in.loads.word_size == 1)
        return kernel_loading<uint8_t>(stand_in);
    if (stand_in.loads.word_size == 2)
        return kernel_loading<uint16_t>(stand_in);
    return kernel_loading<uint32_t>(stand_in);
}

Walk plan_walk(const StandIn &stand_in, const Stream &stream, const DeviceArray &array)
{
    const uint64_t sweep_bytes = stream_span(&stream, stand_in.blocks * stand_in.threads);
    const uint64_t longer =
        max(max(sweeps_of(stand_in.loads), sweeps_of(stand_in.stores)), UINT64_C(1));
    const uint64_t pace = (sweeps_of(stream) * MAX_BURST * PACE_ONE + longer - 1) / longer;
    return {stream, array.as<char>(), sweep_bytes, sweep_bytes * stream.lap,
            static_cast<uint32_t>(pace)};
}

} // namespace

bool gpu_run_stand_in(const StandIn *stand_in, GpuTimes *times, GpuError *error)
{
    const uint32_t threads = stand_in->blocks * stand_in->threads;
    DeviceArray in, out, sink;
    if (!in.allocate_filled(stream_array_bytes(&stand_in->loads, threads), error) ||
        !out.allocate_zeroed(stream_array_bytes(&stand_in->stores, threads), error) ||
        !sink.allocate_zeroed(sizeof(uint32_t), error))
        return false;
    const Kernel kernel = kernel_for(*stand_in);
    const Walk loads = plan_walk(*stand_in, stand_in->loads, in);
    const Walk stores = plan_walk(*stand_in, stand_in->stores, out);
    const auto launch = [&] {
        kernel<<<stand_in->blocks, stand_in->threads>>>(loads, stores, 0, sink.as<uint32_t>());
    };
    return run_launches(launch, times, error);
}
