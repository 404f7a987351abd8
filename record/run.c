#include "record/run.h"

#include <stdlib.h>
#include <string.h>

#include "base/number.h"

Run *run_new(Tool tool, const char *file)
{
    Run *run = memory_zeroed(1, sizeof *run);
    run->tool = tool;
    run->file = run_keep(run, file);
    return run_hold(run);
}

Run *run_hold(Run *run)
{
    run->holders++;
    return run;
}

void run_release(Run *run)
{
    if (!run || --run->holders)
        return;
    map_free(&run->strings, NULL);
    map_free(&run->devices, free);
    free(run);
}

const char *run_keep(Run *run, const char *string)
{
    return map_intern(&run->strings, string);
}

LoggedDevice *run_device(Run *run, const char *name, int index)
{
    struct {
        const char *name;
        intptr_t index;
    } key = {run_keep(run, name && *name ? name : NULL), index};
    MapEntry *entry = map_entry(&run->devices, &key, sizeof key);
    if (!entry->value)
        entry->value =
            memory_copy(&(LoggedDevice){.name = key.name, .index = index}, sizeof(LoggedDevice));
    return entry->value;
}

static size_t figure_index(const LoggedDevice *device, const char *key)
{
    size_t i = 0;
    while (i < device->figure_count && strcmp(device->figures[i].key, key) != 0)
        i++;
    return i;
}

void logged_device_set(LoggedDevice *device, const char *key, double value)
{
    size_t i = figure_index(device, key);
    if (!known(value) || i == MOST_LOGGED_FIGURES)
        return;
    device->figures[i].key = key;
    device->figures[i].value = value;
    device->figure_count += i == device->figure_count;
}

double logged_device_get(const LoggedDevice *device, const char *key)
{
    size_t i = figure_index(device, key);
    return i < device->figure_count ? device->figures[i].value : UNKNOWN;
}
