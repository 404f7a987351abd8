#include "convert/merge_program.h"

#include <string.h>

static bool devices_conflict(const LoggedDevice *a, const LoggedDevice *b, const Boards *boards)
{
    if (fabs(logged_device_get(a, "cc") - logged_device_get(b, "cc")) > 0.01)
        return true;
    if (!a->name || !b->name || string_equal(a->name, b->name) ||
        (a->name_cut && string_after(b->name, a->name)) ||
        (b->name_cut && string_after(a->name, b->name)))
        return false;
    BoardMatches ours = boards_find(boards, a->name), theirs = boards_find(boards, b->name);
    return !ours.count || !theirs.count || ours.boards[0] != theirs.boards[0];
}

/* The command without its program's folder. */
static const char *from_program_name(const char *command)
{
    const char *end = *command == '"' ? strchr(command + 1, '"') : strchr(command, ' ');
    const char *name = command + (*command == '"');
    for (const char *at = name; *at && at != end; at++)
        if (*at == '/' || *at == '\\')
            name = at + 1;
    return name;
}

static bool could_be_another_gpu(const Pass *one, const Pass *other)
{
    return one->one_of_several &&
           (!other->device->name ||
            (other->one_of_several && one->device->index != other->device->index));
}

/* NULL if the two can be passes of one program. */
static const char *conflict_between(const Pass *a, const Pass *b, const Boards *boards)
{
    if (a->run == b->run || devices_conflict(a->device, b->device, boards) ||
        could_be_another_gpu(a, b) || could_be_another_gpu(b, a))
        return "device";
    if (a->run->command && b->run->command &&
        !string_equal(from_program_name(a->run->command), from_program_name(b->run->command)))
        return "command line";
    ScopeChoice ours = survey_scope_shown(&a->survey), theirs = survey_scope_shown(&b->survey);
    if (ours != SCOPE_CHOICE_AUTO && theirs != SCOPE_CHOICE_AUTO && ours != theirs)
        return "counter mode (aggregate or one SM)";
    return a->counted && b->counted && a->run->tool != b->run->tool ? "profiler" : NULL;
}

void merge_assign_program(Merge *merge, size_t index, const Boards *boards,
                          Diagnostics *diagnostics)
{
    Pass *pass = &merge->passes[index];
    const char *conflict = NULL;
    for (pass->program = 0; pass->program < index; pass->program++) {
        const char *found = merge->passes[pass->program].program == pass->program ? NULL : conflict;
        for (size_t i = pass->program; i < index && !found; i++)
            if (merge->passes[i].program == pass->program)
                found = conflict_between(&merge->passes[i], pass, boards);
        if (!found)
            return;
        conflict = found;
    }
    if (conflict && merge->passes[index - 1].run != pass->run)
        diag_warning(diagnostics, pass->run->file, 0,
                     "a run is not merged with the ones before, because its %s differs; merge only "
                     "runs of one program on one GPU",
                     conflict);
}
