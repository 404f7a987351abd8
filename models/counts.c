#include "models/counts.h"

#include <string.h>

#include "models/scaling.h"

static Scope role_scope(const Work *work, Role role)
{
    return scope_of(work, work->setting->catalogue->roles[role].counter);
}

double trusted_count(Work *work, Role role)
{
    double count = launch_value(work->launch, role);
    if (count != 0 || zero_is_real(work, role_scope(work, role), work->launch->passes->of[role]))
        return count;
    NOTE_THAT(work, MISSED_UNIT);
    return UNKNOWN;
}

/* Fermi reads these on one SM of each GPC even in aggregate mode, and multiplies up. */
static Figure extrapolation(Work *work, Role role)
{
    Figure one = figure_exact(1, BASIS_MEASURED);
    if (work->setting->generation != GENERATION_FERMI || role < ROLE_L1_LOAD_HIT ||
        role > ROLE_TEX_MISSES)
        return one;
    NOTE_THAT(work, EXTRAPOLATED);
    double correction = work->launch->blocks / launch_value(work->launch, ROLE_SM_CTA_LAUNCHED);
    /* Without a block count: nvprof's extrapolations on a GT 630 were up to 2.5% off. */
    if (!(correction > 0 && isfinite(correction)))
        return figure_widened(one, (Figure){.low = 0.97, .high = 1.03});
    return figure_widened(one, figure_exact(correction, BASIS_MEASURED));
}

Figure role_scale(Work *work, Role role)
{
    if (!work->setting->sampled)
        return extrapolation(work, role);
    return scale_factor(work, role_scope(work, role), work->launch->passes->of[role]);
}

static int slices_of(const Work *work, Role role)
{
    const Device *device = &work->setting->device;
    const Architecture *architecture = work->setting->architecture;
    if (role == ROLE_DRAM_READS || role == ROLE_DRAM_WRITES) {
        bool second_unit = work->launch->parts[role] > 0xf || strcmp(device->chip, "GF108") == 0 ||
                           work->setting->cc == 60;
        return second_unit ? 4 : 2;
    }
    if (role == ROLE_TEX_QUERIES || role == ROLE_TEX_MISSES)
        return architecture->texture_units;
    return role >= ROLE_L2_L1_READS && role <= ROLE_L2_ALL_WRITES ? architecture->l2_slices : 2;
}

Figure whole_count_present(Work *work, Role role)
{
    double count = trusted_count(work, role);
    if (!known(count))
        return NO_FIGURE;
    Figure whole = figure_product(figure_exact(count, BASIS_MEASURED), role_scale(work, role));
    uint16_t parts = work->launch->parts[role];
    if (parts == ALL_PARTS || __builtin_popcount(parts) >= slices_of(work, role))
        return whole;
    NOTE_THAT(work, PARTIAL_SLICES);
    return figure_at_least(whole);
}

/* Whether the device could have moved these bytes and 2^32 counts more in the launch's time. */
static bool could_have_wrapped(const Work *work, Role role, double bytes, double bytes_a_count)
{
    bool cached = role == ROLE_L1_LOAD_HIT || role == ROLE_TEX_QUERIES ||
                  role == ROLE_TEX_CACHE_HIT || role == ROLE_L1_LOCAL_LOAD_HIT ||
                  role == ROLE_L1_LOCAL_STORE_HIT;
    double ceiling =
        work->setting->device.peak_gbs * 1e3 * work->launch->time_us * (cached ? 8 : 1);
    return work->launch->run->tool == TOOL_LEGACY && bytes + WRAP * bytes_a_count <= ceiling &&
           work->launch->value[role] < WRAP;
}

Figure whole_bytes_present(Work *work, Role role, double bytes_each)
{
    Figure count = whole_count_present(work, role);
    Figure bytes = figure_times(count, bytes_each);
    double logged = work->launch->value[role];
    if (!(bytes.value > 0))
        return bytes;
    if (could_have_wrapped(work, role, bytes.value, bytes.value / logged)) {
        NOTE_THAT(work, WRAP_POSSIBLE);
        bytes.high = UNBOUNDED;
    }
    if (work->steps && count.basis == BASIS_SCALED)
        STEP(work, STEP_COUNT, "%s: %s x %s B x %s = %s B", role_name(work, role), GROUPED(logged),
             GROUPED(bytes_each), GROUPED(count.value / logged), GROUPED(round(bytes.value)));
    else
        STEP(work, STEP_COUNT, "%s: %s x %s B = %s B, for the whole device already",
             role_name(work, role), GROUPED(logged), GROUPED(bytes_each),
             GROUPED(round(bytes.value)));
    return bytes;
}

Figure sized_transactions(Work *work, Role role, double likely_size, double least_size)
{
    double size = clamped(likely_size, least_size, LINE);
    Figure bytes = whole_bytes(work, role, size);
    if (!(bytes.value > 0) || least_size >= LINE)
        return bytes;
    NOTE_THAT(work, TRANSACTION_SIZE);
    return figure_product(bytes, figure_assumed(1, least_size / size, LINE / size));
}
