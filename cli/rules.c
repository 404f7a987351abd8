#include "cli/rules.h"

#include <stdlib.h>
#include <string.h>

#include "base/units.h"

static const Stated unstated = {NAN, false};

/* "4096", "96MB", "4/thread", or nothing. */
static bool parse_stated(char *text, bool bytes, Stated *stated)
{
    *stated = unstated;
    text = string_trim(text);
    if (!*text)
        return true;
    stated->per_thread = string_ends_with(text, "/thread");
    if (stated->per_thread)
        text[strlen(text) - strlen("/thread")] = '\0';
    Unit unit;
    return quantity_parse(text, '.', &stated->amount, &unit) && stated->amount >= 0 &&
           (unit.dimension == DIMENSION_NONE || (bytes && unit.dimension == DIMENSION_BYTES));
}

/* Returns what follows the last '=', and leaves the expression in `copy`; NULL if there is none. */
static char *split_rule(char *copy)
{
    char *equals = strrchr(copy, '=');
    if (!equals)
        return NULL;
    *equals = '\0';
    return equals + 1;
}

static void add_rule(Args *args, ConvertOptions *convert, const char *option,
                     const char *expression, Rule rule)
{
    rule.kernels = pattern_compile(*expression ? expression : "^", option, args->diagnostics);
    if (!rule.kernels) {
        args->status = EXIT_USAGE;
        return;
    }
    convert->rules =
        memory_grow(convert->rules, convert->rule_count, &convert->rule_capacity, sizeof rule);
    convert->rules[convert->rule_count++] = rule;
}

void rules_take_useful(Args *args, ConvertOptions *convert, const char *value)
{
    Rule rule = {.flops = unstated};
    char *copy = string_copy(value), *writes = split_rule(copy),
         *reads = string_split(&writes, ',');
    if (writes && !strchr(writes, ',') && parse_stated(reads, true, &rule.useful[READ]) &&
        parse_stated(writes, true, &rule.useful[WRITE]) &&
        known(known_or(rule.useful[READ].amount, rule.useful[WRITE].amount)))
        add_rule(args, convert, "--useful", copy, rule);
    else
        args_fail(args,
                  "--useful cannot take '%s'; give KERNEL=READ,WRITE in bytes a launch, such as "
                  "scale=96MB,64MB or scale=8/thread,4/thread, and leave a side empty if you do "
                  "not know it",
                  value);
    free(copy);
}

void rules_take_flops(Args *args, ConvertOptions *convert, const char *value)
{
    Rule rule = {.useful = {unstated, unstated}};
    char *copy = string_copy(value), *amount = split_rule(copy);
    if (amount && parse_stated(amount, false, &rule.flops) && known(rule.flops.amount))
        add_rule(args, convert, "--flops", copy, rule);
    else
        args_fail(args,
                  "--flops cannot take '%s'; give KERNEL=N operations a launch, such as "
                  "scale=1.6e8 or scale=10/thread",
                  value);
    free(copy);
}
