#include "cli/compare_options.h"

#include <stdlib.h>

#include "base/units.h"

bool compare_take_map(Args *args, Renames *renames)
{
    const char *value = NULL;
    if (!args_value(args, "--map", &value))
        return false;
    renames->items =
        memory_grow(renames->items, renames->count, &renames->capacity, sizeof(Rename));
    if (rename_parse(value, &renames->items[renames->count]))
        renames->count++;
    else
        args_fail(args, "--map cannot take '%s'; give OLD=NEW, such as scale=scale_tiled", value);
    return true;
}

bool compare_take_percent(Args *args, const char *name, double most, double *percent)
{
    const char *value = NULL;
    if (!args_value(args, name, &value))
        return false;
    Unit unit;
    if (!quantity_parse(value, '.', percent, &unit) || !(*percent >= 0 && *percent <= most) ||
        (unit.dimension != DIMENSION_NONE && unit.dimension != DIMENSION_PERCENT))
        args_fail(args, "%s cannot be '%s'; give a percentage from 0 to %g, such as 15%%", name,
                  value, most);
    return true;
}

void renames_free(Renames *renames)
{
    for (size_t i = 0; i < renames->count; i++)
        rename_free(&renames->items[i]);
    free(renames->items);
}

MatchRules compare_rules(Args *args, const Options *options, const Renames *renames)
{
    if (options->convert.by == BY_LAUNCH)
        args_fail(args, "single launches are not matched; give --by kernel or --by config");
    if (options->convert.show_counters)
        args_fail(args, "counters are not matched; 'cprofconv LOG --show-counters' shows a log's");
    return (MatchRules){renames->items, renames->count, options->convert.by == BY_CONFIG};
}

void compare_read(Args *args, RunChoice choice, const ConvertOptions *options, RowSet *rows)
{
    RunStatus status = one_run_read(choice, options, rows, args->diagnostics);
    if (status != RUN_READ && args->status == EXIT_DONE)
        args->status = status == RUN_NOT_CHOSEN ? EXIT_USAGE : EXIT_BAD_INPUT;
}
