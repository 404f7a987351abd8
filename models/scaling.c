#include "models/scaling.h"

/*
 * How far the mean of `n` sampled blocks may lie from the mean of all: two standard errors. A
 * handful of blocks is where uneven work hurts, so up to 8 the work may be anything from nothing to
 * twice the mean, a deviation of 58%. That fades to 15% at 20 blocks, to keep the range of use for
 * the even work that most large grids do. Nothing is uncertain once every block was seen.
 */
static double sampling_error(double n, double blocks)
{
    double fading = least(8 / n, 1);
    double deviation = greatest(0.58 * fading * sqrt(fading), 0.15);
    return 2 * deviation * sqrt((1 - least(n / blocks, 1)) / n);
}

/* The same for one unit's work against the mean unit's. Units take blocks as they fall idle, which
 * evens out about half of the difference. */
static double balance_error(double n, double blocks)
{
    return 0.15 * sqrt((1 - least(n / blocks, 1)) / n);
}

/* An SM can take a tenth fewer blocks than its share, as on the C2050 in NVIDIA's simpleStreams. */
#define UNSEEN_SHARE_ERROR 0.12

static const char *unit_name(Scope scope)
{
    return scope == SCOPE_SM ? "SM" : "TPC";
}

void scaling_begin(Work *work)
{
    const Launch *launch = work->launch;
    work->busy_passes[SCOPE_SM] = work->busy_passes[SCOPE_TPC] = work->calibrated = 0;
    work->any_busy = false;
    work->counts_known = (RoleSet){{0}};
    for (Scope scope = SCOPE_SM; scope < SCOPE_GPU; scope++) {
        work->factors_known[scope] = 0;
        RoleSet left = roles_shared(&launch->present, &work->setting->by_scope[scope]);
        for (Role role; (role = roles_pop(&left)) != ROLE_NONE;)
            work->busy_passes[scope] |= (uint32_t)(launch->value[role] > 0)
                                        << launch->passes->of[role];
        work->any_busy |= work->busy_passes[scope] != 0;
    }
    /* The watched SM lies in the watched TPC. */
    work->busy_passes[SCOPE_TPC] |= work->busy_passes[SCOPE_SM];
}

void scaling_calibrate(Work *work, Role role, double blocks)
{
    int pass = work->launch->passes->of[role];
    if (pass == PASS_UNKNOWN)
        return;
    work->tpc_blocks[pass] = blocks;
    work->calibrated |= 1U << pass;
}

/* A counter that cannot be zero while a block runs is zero in this pass. */
static bool pass_was_idle(const Work *work, Scope scope, int pass)
{
    static const Role witnesses[] = {ROLE_SM_CTA_LAUNCHED,  ROLE_WARPS_LAUNCHED,
                                     ROLE_THREADS_LAUNCHED, ROLE_INST_ISSUED,
                                     ROLE_INST_EXECUTED,    ROLE_ACTIVE_CYCLES};
    const Launch *launch = work->launch;
    if (scope == SCOPE_TPC)
        return launch_value(launch, ROLE_CTA_LAUNCHED) == 0 &&
               launch->passes->of[ROLE_CTA_LAUNCHED] == pass;
    for (size_t i = 0; i < COUNT_OF(witnesses); i++)
        if (launch_value(launch, witnesses[i]) == 0 && launch->passes->of[witnesses[i]] == pass)
            return true;
    return false;
}

bool zero_is_real(const Work *work, Scope scope, int pass)
{
    const Setting *setting = work->setting;
    if (scope == SCOPE_GPU)
        return true;
    /* Per-block values were stored as zero if they were under one, or the pass missed the unit. */
    if (work->launch->run->normalised && generation_is_tesla(setting->generation))
        return work->launch->blocks >= 2 * setting->device.sms;
    if (pass != PASS_UNKNOWN && work->busy_passes[scope] >> pass & 1)
        return true;
    if (setting->units[scope] == 1)
        return true;
    if (pass != PASS_UNKNOWN && pass_was_idle(work, scope, pass))
        return false;
    if (work->launch->blocks >= 2 * setting->device.sms)
        return true;
    /* Fermi starts every launch on the same SM. Tesla goes on where the last launch ended. */
    return work->any_busy &&
           (!generation_is_tesla(setting->generation) || !known(work->launch->blocks));
}

typedef struct {
    double blocks;
    bool same_pass;
    Role role;
} Seen;

static Seen seen_in(const Work *work, Scope scope, int pass)
{
    static const Role by_sm[] = {ROLE_SM_CTA_LAUNCHED, ROLE_CTA_LAUNCHED, ROLE_WARPS_LAUNCHED,
                                 ROLE_THREADS_LAUNCHED};
    const Launch *launch = work->launch;
    const Passes *passes = launch->passes;
    Role first = scope == SCOPE_SM ? ROLE_SM_CTA_LAUNCHED : ROLE_CTA_LAUNCHED;
    double joined = (scope == SCOPE_SM ? passes->sm_blocks : passes->tpc_blocks)[pass];
    if (joined > 0)
        return (Seen){joined, true, first};
    if (scope == SCOPE_TPC && work->calibrated >> pass & 1)
        return (Seen){work->tpc_blocks[pass], true, first};

    bool tesla = generation_is_tesla(work->setting->generation);
    Seen best = {0, false, first};
    for (size_t i = 0; i < (tesla ? 1 : COUNT_OF(by_sm)) && !best.same_pass; i++) {
        Role role = tesla ? first : by_sm[i];
        if (!launch_has(launch, role))
            continue;
        double blocks = launch_blocks_by(launch, role);
        bool same_pass = pass != PASS_UNKNOWN && passes->of[role] == pass;
        /* More than the grid holds means that another client's warps were counted too. */
        if (blocks > 0 && !(blocks > launch->blocks) && (same_pass || best.blocks == 0))
            best = (Seen){blocks, same_pass, role};
    }
    return best;
}

double blocks_seen(const Work *work, Scope scope)
{
    double blocks = seen_in(work, scope, PASS_UNKNOWN).blocks;
    return blocks > 0 ? blocks : UNKNOWN;
}

static Figure ranged(double value, double low, double high)
{
    /* The device did at least what the sample did. */
    return (Figure){value, clamped(low, 1, value), greatest(high, value), BASIS_SCALED, BOUND_NONE};
}

static Figure by_blocks(Work *work, Scope scope, Seen seen)
{
    double blocks = work->launch->blocks, units = work->setting->units[scope];
    double factor = blocks / seen.blocks, error = sampling_error(seen.blocks, blocks);
    double low = factor / (1 + error), high = factor * (1 + error);
    if (seen.blocks < blocks || !seen.same_pass) {
        /* Uneven blocks spread so that every unit works about as long, which favours the unit
         * count. */
        double imbalance = blocks > units ? balance_error(seen.blocks, blocks) : 0;
        low = least(low, least(units, blocks) / (1 + imbalance));
        high = greatest(high, least(units, blocks) * (1 + imbalance));
    }
    if (!seen.same_pass && blocks > 1) {
        NOTE_THAT(work, OTHER_PASS);
        low = least(low, blocks / ceil(blocks / units));
        high = greatest(high,
                        blocks / greatest(floor(blocks / units), known(units) ? 1 : seen.blocks));
    }
    NOTE_THAT(work, BY_BLOCKS);
    STEP(work, STEP_SCALE,
         "The profiler watched one %s. It ran %s of the grid's %s blocks (from %s%s), so its "
         "counts are multiplied by %s / %s = %s.",
         unit_name(scope), GROUPED(seen.blocks), GROUPED(blocks), role_name(work, seen.role),
         seen.same_pass ? "" : ", counted in another pass", GROUPED(blocks), GROUPED(seen.blocks),
         GROUPED(factor));
    return ranged(factor, low, high);
}

static Figure by_units(Work *work, Scope scope)
{
    const Setting *setting = work->setting;
    double blocks = work->launch->blocks, units = setting->units[scope];
    if (blocks == 1 || (units == 1 && setting->most_units[scope] <= 1)) {
        NOTE_THAT(work, BY_UNITS);
        STEP(work, STEP_SCALE, "The profiler watched one %s, and %s, so the factor is 1.",
             unit_name(scope),
             blocks == 1 ? "the grid's one block ran there" : "this chip has only that one");
        return ranged(1, 1, 1);
    }
    if (!known(units)) {
        NOTE_THAT(work, NO_DEVICE);
        return NO_FIGURE;
    }
    NOTE_THAT(work, BY_UNITS);
    double fewest = setting->fewest_units[scope], most = setting->most_units[scope];
    if (!known(blocks)) {
        NOTE_THAT(work, GRID_UNKNOWN);
        STEP(work, STEP_SCALE,
             "The profiler watched one %s of %s. The log has no grid size, so each is taken to "
             "have done the same, and counts are multiplied by %s. Only a grid of one block would "
             "need no scaling, and the range reaches down to that.",
             unit_name(scope), GROUPED(units), GROUPED(units));
        return ranged(units, 1, most * (1 + UNSEEN_SHARE_ERROR));
    }
    double share = greatest(blocks / units, 1), factor = least(units, blocks);
    double error = greatest(sampling_error(share, blocks), UNSEEN_SHARE_ERROR);
    STEP(work, STEP_SCALE,
         "The profiler watched one %s of %s, and no counter says how many of the %s blocks it ran, "
         "so its counts are multiplied by the %s that had work.",
         unit_name(scope), GROUPED(units), GROUPED(blocks), GROUPED(factor));
    return ranged(factor, blocks / ceil(blocks / fewest) / (1 + error),
                  blocks / greatest(floor(blocks / most), 1) * (1 + error));
}

static Figure per_block(Work *work)
{
    double blocks = work->launch->blocks;
    NOTE_THAT(work, PER_BLOCK);
    if (!known(blocks))
        return NO_FIGURE;
    double error =
        sampling_error(known_or(greatest(blocks / work->setting->device.sms, 1), 1), blocks);
    STEP(work, STEP_SCALE,
         "The project holds counts per block, so they are multiplied by the grid's %s blocks.",
         GROUPED(blocks));
    return ranged(blocks, blocks / (1 + error), blocks * (1 + error));
}

/* With no block count, L2's own count of the L1 misses shows how many SMs' worth there were. */
static Figure by_l2(Work *work)
{
    const Launch *launch = work->launch;
    const Setting *setting = work->setting;
    double misses = launch_value(launch, ROLE_L1_LOAD_MISS) +
                    known_or(launch_value(launch, ROLE_L1_LOCAL_LOAD_MISS), 0);
    /* On 2.1 the misses may be doubled. */
    if (!(misses > 0) || !launch_has(launch, ROLE_L2_L1_READS) ||
        launch_value(launch, ROLE_UNCACHED_LOADS) > 0 || setting->cc == 21 ||
        __builtin_popcount(launch->parts[ROLE_L2_L1_READS]) < setting->architecture->l2_slices)
        return NO_FIGURE;
    double factor = launch->value[ROLE_L2_L1_READS] * SECTOR / (misses * LINE);
    double most = least(setting->most_units[SCOPE_SM], launch->blocks);
    if (factor < 1 || factor > most * (1 + UNSEEN_SHARE_ERROR))
        return NO_FIGURE;
    NOTE_THAT(work, BY_L2);
    STEP(work, STEP_SCALE,
         "The profiler watched one SM. L2 counted %s times the bytes that this SM missed in L1, so "
         "its counts are multiplied by that.",
         GROUPED(factor));
    return ranged(factor, factor / (1 + UNSEEN_SHARE_ERROR), factor * (1 + UNSEEN_SHARE_ERROR));
}

static Figure work_out_factor(Work *work, Scope scope, int pass)
{
    if (work->launch->run->normalised && generation_is_tesla(work->setting->generation))
        return per_block(work);
    Seen seen = known(work->launch->blocks) ? seen_in(work, scope, pass) : (Seen){0};
    if (seen.blocks > 0)
        return by_blocks(work, scope, seen);
    Figure factor = work->launch->blocks == 1 ? NO_FIGURE : by_l2(work);
    return figure_known(factor) ? factor : by_units(work, scope);
}

const Figure *scale_factor(Work *work, Scope scope, int pass)
{
    static const Figure one = {1, 1, 1, BASIS_MEASURED, BOUND_NONE};
    if (scope == SCOPE_GPU)
        return &one;
    if (!(work->factors_known[scope] >> pass & 1)) {
        work->factors[scope][pass] = work_out_factor(work, scope, pass);
        work->factors_known[scope] |= 1U << pass;
    }
    return &work->factors[scope][pass];
}
