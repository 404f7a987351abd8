#include "models/survey.h"

#include "models/rate_pairs.h"
#include "models/work.h"

Generation generation_of(int cc)
{
    static const struct {
        int from;
        Generation generation;
    } spans[] = {{70, GENERATION_VOLTA}, {50, GENERATION_MAXWELL},  {30, GENERATION_KEPLER},
                 {20, GENERATION_FERMI}, {12, GENERATION_TESLA_12}, {10, GENERATION_TESLA_10}};
    for (size_t i = 0; i < COUNT_OF(spans); i++)
        if (cc >= spans[i].from)
            return spans[i].generation;
    return GENERATION_UNKNOWN;
}

/* A share of the device's work: about 1 in aggregate mode, and at most a half on one SM of several.
 */
static void vote(double share, double tolerance, size_t *whole, size_t *sampled)
{
    *whole += fabs(share - 1) < tolerance;
    *sampled += share > 0 && share <= 0.75;
}

/* The requests' lanes over the accesses that the whole GPU made. */
static double share_by_requests(const Launch *launch, Direction direction)
{
    Role narrowest = direction == READ ? ROLE_GLD_INST_8 : ROLE_GST_INST_8;
    double accesses = 0;
    for (unsigned width = 0; width < 5; width++)
        accesses += known_or(launch_value(launch, narrowest + width), 0);
    return launch_value(launch, directed(ROLE_GLD_REQUEST, direction)) * lanes_of(launch) /
           accesses;
}

static void survey_scope(Survey *survey, const Launch *launch)
{
    double warps = launch->blocks * ceil(launch->threads_per_block / WARP);
    /* A few blocks may all land on the watched SM. */
    if (launch->blocks < 4)
        return;
    double by_blocks = known_or(launch_value(launch, ROLE_SM_CTA_LAUNCHED),
                                known_or(launch_blocks_by(launch, ROLE_WARPS_LAUNCHED),
                                         launch_blocks_by(launch, ROLE_THREADS_LAUNCHED)));
    vote(by_blocks / launch->blocks, 0.25, &survey->whole_by_blocks, &survey->sampled_by_blocks);

    size_t *whole = &survey->whole_by_traffic, *sampled = &survey->sampled_by_traffic;
    if (launch_has(launch, ROLE_L2_L1_READS) && launch->parts[ROLE_L2_L1_READS] != 1)
        vote(launch_value(launch, ROLE_L1_LOAD_MISS) * LINE / SECTOR /
                 launch->value[ROLE_L2_L1_READS],
             0.1, whole, sampled);
    for (Direction direction = READ; direction < DIRECTION_COUNT; direction++) {
        /* Idle lanes raise the share, but then the requests fall short of the grid's warps. */
        bool few = launch_value(launch, directed(ROLE_GLD_REQUEST, direction)) < 0.75 * warps;
        size_t disregarded = 0;
        vote(share_by_requests(launch, direction), 0.03, few ? &disregarded : whole, sampled);
    }
}

/* `misfit` is relative, for each base. One step of prefix is 2.4%. */
static void vote_base(Survey *survey, double decimal_misfit, double binary_misfit, double tolerance)
{
    survey->decimal += decimal_misfit < tolerance && binary_misfit > 2 * tolerance;
    survey->binary += binary_misfit < tolerance && decimal_misfit > 2 * tolerance;
}

static void survey_copy(Survey *survey, const Launch *launch)
{
    double ratio = launch_value(launch, ROLE_COPY_BYTES) / launch_value(launch, ROLE_COPY_RATE) *
                   1e6 / launch->time_us;
    if (!known(ratio))
        return;
    double binary =
        ratio * pow(1.024, launch->prefix[ROLE_COPY_BYTES] - launch->prefix[ROLE_COPY_RATE]);
    vote_base(survey, fabs(ratio - 1), fabs(binary - 1), 0.004);
}

static double off_whole_nanoseconds(const RatePair *pair, double base)
{
    double nanoseconds = rate_pair_duration(pair, base) * 1e3;
    return fabs(nanoseconds - round(nanoseconds));
}

static void survey_rates(Survey *survey, const Launch *launch, Generation generation)
{
    RatePair pairs[MOST_RATE_PAIRS];
    size_t count = rate_pairs_of(launch, generation, pairs);
    for (size_t i = 0; i < count; i++) {
        const RatePair *pair = &pairs[i];
        /* Rates with different prefixes imply one duration under only one base. */
        if (pair->prefix != pairs[0].prefix && pair->error + pairs[0].error < 0.006)
            vote_base(survey,
                      fabs(rate_pair_duration(pair, 1000) / rate_pair_duration(pairs, 1000) - 1),
                      fabs(rate_pair_duration(pair, 1024) / rate_pair_duration(pairs, 1024) - 1),
                      0.002 + pair->error + pairs[0].error);
        /* One launch lasts a whole number of nanoseconds, which six decimals can show. */
        double printed = launch->value[pair->rate] / pow(1000, pair->prefix);
        double blur = pair->microseconds * 1e3 * 0.6e-6 / printed;
        if (launch->launches == 1 && launch->run->six_decimals && pair->prefix && blur < 0.01)
            vote_base(survey, off_whole_nanoseconds(pair, 1000), off_whole_nanoseconds(pair, 1024),
                      blur + 1e-6);
    }
}

/* nvprof cuts the mean of several rates to whole decimal MB/s, which six decimals can show. */
static void survey_means(Survey *survey, const Launch *launch)
{
    for (Role role = ROLE_USEFUL_READ_RATE; role <= ROLE_ECC_RATE; role++) {
        if (!(launch_value(launch, role) >= 1e6) || launch->prefix[role] < 2)
            continue;
        double decimal = launch->value[role] / 1e6,
               binary = decimal * pow(1.024, launch->prefix[role]);
        /* Someone may have typed a round figure in. */
        if (fmod(round(decimal), 10) == 0 && fabs(decimal - round(decimal)) < 1e-6)
            continue;
        vote_base(survey, fabs(decimal - round(decimal)), fabs(binary - round(binary)),
                  0.6e-6 * pow(1024, launch->prefix[role] - 2));
    }
}

void survey_launch(Survey *survey, const Launch *launch, const Device *device)
{
    survey->launches++;
    survey->kernels += launch->kind == KIND_KERNEL && !roles_empty(&launch->present);
    RoleSet left = launch->present;
    for (Role role; (role = roles_pop(&left)) != ROLE_NONE;) {
        roles_add(&survey->present, role);
        if (launch->value[role] > 0)
            roles_add(&survey->nonzero, role);
    }
    if (launch->run->tool == TOOL_LEGACY) {
        survey_scope(survey, launch);
    } else if (launch->run->tool == TOOL_NVPROF) {
        survey_copy(survey, launch);
        survey_rates(survey, launch, generation_of(device_cc(device)));
        if (launch->launches > 1 && launch->run->six_decimals)
            survey_means(survey, launch);
        survey->broadcasts_count |= launch_value(launch, ROLE_READ_EFFICIENCY) > 110;
    }
}

/* With no device, the counters themselves tell the family. */
static Generation generation_from_counters(const Survey *survey, const Run *run,
                                           const Catalogue *catalogue)
{
    if (run->tool == TOOL_NCU)
        return GENERATION_VOLTA;
    if (roles_have(&survey->nonzero, ROLE_GLD_INCOHERENT) ||
        roles_have(&survey->nonzero, ROLE_GST_INCOHERENT))
        return GENERATION_TESLA_10;
    bool fermi = false;
    RoleSet left = survey->present;
    for (Role role; (role = roles_pop(&left)) != ROLE_NONE;) {
        int first = catalogue->roles[role].first_cc, last = catalogue->roles[role].last_cc;
        if ((last && last < 20) || (role == ROLE_CTA_LAUNCHED && run->tool == TOOL_LEGACY))
            return GENERATION_TESLA_12;
        fermi |= first >= 20 && (last < 50 || run->tool == TOOL_LEGACY);
    }
    return fermi ? GENERATION_FERMI : GENERATION_UNKNOWN;
}

ScopeChoice survey_scope_shown(const Survey *survey)
{
    if (survey->whole_by_blocks || survey->sampled_by_blocks)
        return survey->whole_by_blocks > survey->sampled_by_blocks ? SCOPE_CHOICE_AGGREGATE
                                                                   : SCOPE_CHOICE_SAMPLED;
    /* A small grid looks whole-device by its traffic, so one launch that does not outweighs it. */
    if (survey->sampled_by_traffic)
        return SCOPE_CHOICE_SAMPLED;
    return survey->whole_by_traffic ? SCOPE_CHOICE_AGGREGATE : SCOPE_CHOICE_AUTO;
}

static bool is_sampled(const Survey *survey, const Run *run, ScopeChoice choice,
                       const Setting *setting)
{
    if (run->tool != TOOL_LEGACY)
        return false;
    if (choice != SCOPE_CHOICE_AUTO)
        return choice == SCOPE_CHOICE_SAMPLED;
    if (generation_is_tesla(setting->generation) || setting->device.sms == 1)
        return true;
    return survey_scope_shown(survey) != SCOPE_CHOICE_AGGREGATE;
}

static void settle_base(const Survey *survey, const Run *run, double chosen, Setting *setting)
{
    if (run->tool == TOOL_LEGACY) {
        setting->era = ERA_BEFORE_7_5;
        setting->gb_base = 1000;
        return;
    }
    NvprofEra era = run->era;
    /* Only later versions knew Pascal. The file's own arithmetic outranks what its columns suggest.
     */
    if (setting->cc >= 60 || run->tool == TOOL_NCU || survey->binary > 3 * survey->decimal)
        era = ERA_FROM_7_5;
    else if (survey->decimal > 3 * survey->binary && (era == ERA_UNKNOWN || survey->decimal > 1))
        era = ERA_BEFORE_7_5;
    if (era == ERA_UNKNOWN && known(chosen))
        era = chosen == 1000 ? ERA_BEFORE_7_5 : ERA_FROM_7_5;
    setting->gb_base = known_or(chosen, era == ERA_UNKNOWN    ? UNKNOWN
                                        : era == ERA_FROM_7_5 ? 1024
                                                              : 1000);
    setting->era = era == ERA_UNKNOWN && survey->broadcasts_count ? ERA_BEFORE_7_5 : era;
}

static void sort_roles(const Survey *survey, Setting *setting)
{
    int cc = setting->cc;
    setting->foreign = setting->by_scope[SCOPE_SM] = setting->by_scope[SCOPE_TPC] = (RoleSet){{0}};
    for (Role role = 0; role < ROLE_COUNT; role++) {
        const Counter *counter = setting->catalogue->roles[role].counter;
        Scope scope = counter ? scope_of(setting, counter) : SCOPE_GPU;
        setting->scopes[role] = (uint8_t)scope;
        if (!counter)
            continue;
        if (scope != SCOPE_GPU)
            roles_add(&setting->by_scope[scope], role);
        bool had = cc >= setting->catalogue->roles[role].first_cc &&
                   cc <= setting->catalogue->roles[role].last_cc;
        bool dead_but_counting = setting->generation == GENERATION_TESLA_12 &&
                                 roles_have(&survey->nonzero, role) &&
                                 (role == ROLE_GLD_INCOHERENT || role == ROLE_GST_INCOHERENT);
        if (cc && (!had || dead_but_counting))
            roles_add(&setting->foreign, role);
    }
}

void survey_settle(const Survey *survey, const Run *run, ScopeChoice scope, double gb_base,
                   Setting *setting)
{
    setting->cc = device_cc(&setting->device);
    setting->architecture = architecture_of(setting->cc);
    setting->generation = generation_of(setting->cc);
    if (setting->generation == GENERATION_UNKNOWN)
        setting->generation = generation_from_counters(survey, run, setting->catalogue);
    setting->units[SCOPE_SM] = setting->device.sms;
    setting->units[SCOPE_TPC] = device_tpcs(&setting->device);
    for (Scope unit = SCOPE_SM; unit < SCOPE_GPU; unit++) {
        setting->fewest_units[unit] = least(setting->fewest_units[unit], setting->units[unit]);
        setting->most_units[unit] = greatest(setting->most_units[unit], setting->units[unit]);
    }
    setting->sampled = is_sampled(survey, run, scope, setting);
    settle_base(survey, run, gb_base, setting);
    sort_roles(survey, setting);
}

void survey_kernel(KernelFacts *facts, const Launch *launch)
{
    double count =
        known_or(launch_value(launch, ROLE_L2_TEX_READS), launch_value(launch, ROLE_TEX_MISSES));
    if (launch_has(launch, ROLE_L2_TEX_READS) || launch_value(launch, ROLE_SM_CTA_LAUNCHED) != 0) {
        facts->with_texture += count > 0;
        facts->without_texture += count == 0;
    }
}
