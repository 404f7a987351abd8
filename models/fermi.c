/*
 * Compute capability 2.x and 3.x. Loads go through L1 in lines of 128 bytes or, with L1 off and by
 * default on Kepler, past it in sectors of 32. Stores always go to L2. Local memory and textures
 * have caches of their own, and their misses also reach L2.
 */
#include "models/counts.h"
#include "models/generations.h"

/* What the levels share, in bytes for the whole device. */
typedef struct {
    Figure local_misses[DIRECTION_COUNT];
    Figure from_l1[DIRECTION_COUNT]; /* L2's own count of what L1 sent it */
    Figure global_to_l2[DIRECTION_COUNT];
    Figure texture_to_l2;
} Flows;

static const Figure nothing = {0, 0, 0, BASIS_MEASURED, BOUND_NONE};

/* A kernel with no local instructions has no local traffic, whichever other counters are missing.
 */
static Figure local_bytes(Work *work, Role role, Direction direction)
{
    Figure bytes = whole_bytes(work, directed(role, direction), LINE);
    if (figure_known(bytes))
        return bytes;
    Figure instructions = whole_count(work, directed(ROLE_LOCAL_LOAD, direction));
    return instructions.value == 0 ? instructions : NO_FIGURE;
}

static void model_local(Work *work, Flows *flows, Direction direction)
{
    flows->local_misses[direction] = NO_FIGURE;
    if (!launch_has_any(work->launch, ROLE_L1_LOCAL_LOAD_HIT, ROLE_L1_LOCAL_STORE_MISS) &&
        !launch_has_any(work->launch, ROLE_LOCAL_LOAD, ROLE_LOCAL_STORE) &&
        !figure_known(bytes_at(work, LEVEL_LOCAL, direction)))
        return;
    flows->local_misses[direction] = local_bytes(work, ROLE_L1_LOCAL_LOAD_MISS, direction);
    offer(work, LEVEL_LOCAL, direction,
          figure_sum(local_bytes(work, ROLE_L1_LOCAL_LOAD_HIT, direction),
                     flows->local_misses[direction]),
          "local hits + misses in L1");
    Figure requests = whole_count(work, directed(ROLE_LOCAL_LOAD, direction));
    if (!figure_known(bytes_at(work, LEVEL_LOCAL, direction)) && requests.value > 0) {
        NOTE_THAT(work, WORD_SIZE);
        offer(work, LEVEL_LOCAL, direction,
              figure_product(requests, figure_assumed(LINE, LINE, 4 * LINE)),
              "one line for each local instruction");
    }
    if (bytes_at(work, LEVEL_LOCAL, direction).value == 0)
        flows->local_misses[direction] = bytes_at(work, LEVEL_LOCAL, direction);
}

/* A kernel's code either reads textures or does not, but the display shares the texture units. */
static Figure without_stray(Work *work, Figure bytes)
{
    const KernelFacts *facts = work->facts;
    if (!(bytes.value > 0) || facts->without_texture < 8 * facts->with_texture ||
        facts->without_texture < 8)
        return bytes;
    NOTE_THAT(work, STRAY_TEXTURE);
    return figure_assumed(0, 0, bytes.high);
}

static void model_texture(Work *work, Flows *flows)
{
    Figure queries = whole_bytes(work, ROLE_TEX_QUERIES, SECTOR);
    offer(work, LEVEL_TEXTURE, READ, without_stray(work, queries), "texture cache requests");
    Figure to_l2 = whole_bytes(work, ROLE_L2_TEX_READS, SECTOR);
    if (!figure_known(to_l2))
        to_l2 = whole_bytes(work, ROLE_TEX_MISSES, SECTOR);
    flows->texture_to_l2 =
        figure_known(to_l2) || queries.value != 0 ? without_stray(work, to_l2) : queries;
}

/* L2's count less local memory, which is `all` of its misses for loads and up to all for stores. */
static Figure global_share(Work *work, const Flows *flows, Direction direction)
{
    Figure total = flows->from_l1[direction], local = flows->local_misses[direction];
    if (!(total.value > 0) || local.value == 0)
        return total;
    if (!figure_known(local)) {
        NOTE_THAT(work, NO_LOCAL);
        return figure_at_most(total);
    }
    Figure share = total;
    share.low = greatest(total.low - local.high, 0);
    share.basis = BASIS_ASSUMED;
    if (direction == READ) {
        share.value = greatest(total.value - local.value, 0);
        share.high = greatest(total.high - local.low, 0);
        share.basis = basis_weaker(total.basis, local.basis);
    }
    return share;
}

/* Transactions that go past L1, from L2's sectors where it can and else from their likely size. */
static Figure past_l1(Work *work, const Flows *flows, Direction direction, bool l2_is_theirs)
{
    Role event = direction == READ ? ROLE_UNCACHED_LOADS : ROLE_STORE_TRANSACTIONS;
    Role role =
        launch_has(work->launch, event) || direction == READ ? event : ROLE_GST_TRANSACTIONS;
    Figure count = whole_count(work, role);
    Figure in_l2 = l2_is_theirs ? global_share(work, flows, direction) : NO_FIGURE;
    if (count.value == 0 &&
        !(bytes_at(work, LEVEL_USEFUL, direction).value > 0 && direction == WRITE))
        return count;
    if (figure_known(in_l2) && (in_l2.basis != BASIS_ASSUMED || !(count.value > 0)))
        return in_l2;
    if (!(count.value > 0))
        return NO_FIGURE;
    double useful = bytes_at(work, LEVEL_USEFUL, direction).value;
    Figure bytes = sized_transactions(
        work, role, known_or(useful / count.value, WARP * work->setting->word_size), SECTOR);
    if (!figure_known(in_l2) || in_l2.bound == BOUND_AT_LEAST)
        return bytes;
    double low = clamped(bytes.low, in_l2.low, in_l2.high),
           high = clamped(bytes.high, low, in_l2.high);
    return figure_assumed(clamped(bytes.value, low, high), low, high);
}

static Figure l1_misses(Work *work, const Flows *flows)
{
    Figure misses = whole_bytes(work, ROLE_L1_LOAD_MISS, LINE);
    double over_l2 = misses.value / flows->from_l1[READ].value;
    if (work->setting->cc != 21 || !(over_l2 > 1.8 && over_l2 < 2.2) ||
        !figure_complete(flows->from_l1[READ]))
        return misses;
    NOTE_THAT(work, DOUBLED_MISSES);
    return figure_product(misses, figure_assumed(0.5, 0.5, 1));
}

static void model_loads(Work *work, Flows *flows)
{
    bool kepler = work->setting->generation == GENERATION_KEPLER;
    Figure hits = whole_bytes(work, ROLE_L1_LOAD_HIT, LINE), misses = l1_misses(work, flows);
    bool cached = hits.value > 0 || misses.value > 0;
    Figure uncached = past_l1(work, flows, READ, !cached);
    /* One compiler flag decides the path for all of a kernel's loads. */
    if (cached && !figure_known(uncached))
        uncached = nothing;
    if (!cached && (kepler || whole_count(work, ROLE_UNCACHED_LOADS).value > 0 ||
                    bytes_at(work, LEVEL_USEFUL, READ).value == 0))
        hits = misses = nothing;
    /* What L2 saw of a kernel whose L1 counters are missing holds the misses already. */
    if (!cached && !figure_known(misses) && uncached.value > 0) {
        misses = nothing;
        if (uncached.bound == BOUND_AT_MOST)
            uncached = figure_assumed(uncached.value, 0, uncached.high);
    }

    Figure raw = figure_sum(figure_sum(hits, misses), uncached);
    if (raw.value == 0 && bytes_at(work, LEVEL_USEFUL, READ).value > 0) {
        NOTE_THAT(work, CONTRADICTED);
        return;
    }
    flows->global_to_l2[READ] = figure_sum(misses, uncached);
    offer(work, LEVEL_RAW, READ, raw, cached ? "L1 hits + misses" : "the loads that reached L2");
    if (raw.value > 0 && (cached || figure_known(hits)))
        work->estimate->raw_granule = cached ? LINE : SECTOR;
    if (!figure_known(bytes_at(work, LEVEL_RAW, READ)) &&
        launch_has(work->launch, ROLE_GLD_TRANSACTIONS))
        offer(work, LEVEL_RAW, READ,
              sized_transactions(work, ROLE_GLD_TRANSACTIONS,
                                 kepler ? known_or(bytes_at(work, LEVEL_USEFUL, READ).value /
                                                       work->launch->value[ROLE_GLD_TRANSACTIONS],
                                                   LINE)
                                        : LINE,
                                 SECTOR),
              "load transactions of their likely size");
}

static void model_l2(Work *work, const Flows *flows)
{
    Figure reads = flows->from_l1[READ], writes = flows->from_l1[WRITE];
    if (!figure_known(reads))
        reads = figure_sum(flows->global_to_l2[READ], flows->local_misses[READ]);
    offer(work, LEVEL_L2, READ, figure_sum(reads, flows->texture_to_l2),
          "what L1 and the texture cache asked of L2");

    if (!figure_known(writes)) {
        /* Local stores stay in L1 unless they are evicted. */
        Figure local = flows->local_misses[WRITE];
        writes =
            figure_sum(flows->global_to_l2[WRITE],
                       local.value > 0 ? figure_product(local, figure_assumed(0, 0, 1)) : local);
    }
    offer(work, LEVEL_L2, WRITE, writes, "what L1 sent to L2");
}

void fermi_model(Work *work)
{
    Flows flows = {.global_to_l2 = {NO_FIGURE, NO_FIGURE}};
    for (Direction direction = READ; direction < DIRECTION_COUNT; direction++) {
        flows.from_l1[direction] = whole_bytes(work, directed(ROLE_L2_L1_READS, direction), SECTOR);
        model_local(work, &flows, direction);
    }
    model_texture(work, &flows);
    model_loads(work, &flows);
    flows.global_to_l2[WRITE] = past_l1(work, &flows, WRITE, true);
    offer(work, LEVEL_RAW, WRITE, flows.global_to_l2[WRITE], "the stores that reached L2");
    model_l2(work, &flows);
    for (Direction direction = READ; direction < DIRECTION_COUNT; direction++)
        offer(work, LEVEL_DRAM, direction,
              whole_bytes(work, directed(ROLE_DRAM_READS, direction), SECTOR),
              "the sectors that DRAM moved");
}
