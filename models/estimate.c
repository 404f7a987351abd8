#include "models/estimate.h"

#define NOTHING                               \
    {                                         \
        NAN, NAN, NAN, BASIS_NONE, BOUND_NONE \
    }
#define NO_LEVEL             \
    {                        \
        {NOTHING, NOTHING},  \
        {                    \
            NOTHING, NOTHING \
        }                    \
    }

void estimate_clear(Estimate *estimate)
{
    static const Estimate unknown = {
        .traffic = {NO_LEVEL, NO_LEVEL, NO_LEVEL, NO_LEVEL, NO_LEVEL, NO_LEVEL},
        .efficiency_pct = {NOTHING, NOTHING},
        .dram_gbs = NOTHING,
        .time_us = NAN,
        .raw_granule = NAN,
        .copy_bytes = NAN,
        .copy_gbs = NAN,
        .dram_pct = NAN,
        .memory_pct = NAN,
        .compute_pct = NAN,
        .gflops = NAN,
        .waves = NAN};
    *estimate = unknown;
}

const char *level_name(Level level)
{
    static const char *const names[] = {"useful", "raw", "texture", "local", "l2", "dram", ""};
    return names[level];
}

const char *direction_name(Direction direction)
{
    return direction == READ ? "read" : "write";
}

const char *time_basis_name(TimeBasis basis)
{
    static const char *const names[] = {"", "logged", "recovered", "merged"};
    return names[basis];
}

const char *definition_name(UsefulDefinition definition)
{
    static const char *const names[] = {"", "per-thread", "per-warp"};
    return names[definition];
}
