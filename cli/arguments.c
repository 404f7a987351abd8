#include "cli/arguments.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "base/number.h"
#include "base/text.h"

Args args_new(int count, char **words, const char *command, Diagnostics *diagnostics)
{
    return (Args){.words = words,
                  .count = count,
                  .command = command,
                  .diagnostics = diagnostics,
                  .operands = memory_zeroed((size_t)count + 1, sizeof(char *)),
                  .operands_before_dashes = SIZE_MAX};
}

void args_free(Args *args)
{
    free(args->operands);
}

ExitStatus args_fail(Args *args, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (args->status == EXIT_DONE)
        diag_vadd(args->diagnostics, SEVERITY_ERROR, NULL, 0, format, arguments);
    va_end(arguments);
    return args->status = EXIT_USAGE;
}

bool args_next(Args *args)
{
    if (args->status != EXIT_DONE || args->next >= args->count)
        return false;
    args->current = args->words[args->next++];
    args->nearest = NULL;
    args->nearest_edits = FAR_APART;
    if (strcmp(args->current, "--") != 0)
        return true;
    args->operands_before_dashes = args->operand_count;
    while (args->next < args->count)
        args->operands[args->operand_count++] = args->words[args->next++];
    return false;
}

static void note_distance(Args *args, const char *name)
{
    char typed[KEY_SIZE];
    snprintf(typed, sizeof typed, "%.*s", (int)strcspn(args->current, "="), args->current);
    size_t edits =
        strlen(typed) > 3 && string_after(name, typed) ? 1 : string_distance(typed, name);
    if (edits < args->nearest_edits && strlen(name) > 2) {
        args->nearest = name;
        args->nearest_edits = edits;
    }
}

bool args_flag(Args *args, const char *name)
{
    note_distance(args, name);
    return strcmp(args->current, name) == 0;
}

bool args_value(Args *args, const char *name, const char **value)
{
    note_distance(args, name);
    const char *rest = string_after(args->current, name);
    bool single_letter = name[1] != '-';
    if (!rest || (*rest && *rest != '=' && !single_letter))
        return false;
    if (*rest) {
        *value = rest + (*rest == '=');
    } else if (args->next < args->count) {
        *value = args->words[args->next++];
    } else {
        *value = "";
        args_fail(args, "%s needs a value; see '%s --help'", name, args->command);
    }
    return true;
}

int choice_index(const char *choices, const char *value)
{
    int index = 0;
    for (const char *at = choices; *at; at += strspn(at, "|"), index++) {
        size_t length = strcspn(at, "|");
        if (strlen(value) == length && strncmp(at, value, length) == 0)
            return index;
        at += length;
    }
    return -1;
}

bool args_choice(Args *args, const char *name, const char *choices, int *index)
{
    const char *value = NULL;
    if (!args_value(args, name, &value))
        return false;
    if (choice_index(choices, value) >= 0)
        *index = choice_index(choices, value);
    else
        args_fail(args, "%s cannot be '%s'; give one of %s", name, value, choices);
    return true;
}

bool args_number(Args *args, const char *name, double least, double most, double *number)
{
    const char *value = NULL;
    if (!args_value(args, name, &value))
        return false;
    double parsed = 0;
    if (number_parse(value, '.', &parsed) && parsed >= least && parsed <= most)
        *number = parsed;
    else
        args_fail(args, "%s cannot be '%s'; give a number from %g to %g", name, value, least, most);
    return true;
}

void args_other(Args *args)
{
    if (args->current[0] != '-' || !args->current[1])
        args->operands[args->operand_count++] = args->current;
    else if (args->nearest)
        args_fail(args, "unknown option '%s'; did you mean %s?", args->current, args->nearest);
    else
        args_fail(args, "unknown option '%s'; see '%s --help'", args->current, args->command);
}
