#include "reports/footer.h"

#include <stdlib.h>
#include <string.h>

#include "base/text_table.h"
#include "models/advice.h"

char *device_summary(const Device *device)
{
    Text figures = {0};
    int cc = device_cc(device);
    if (cc)
        text_printf(&figures, ", compute capability %.1f", device->cc);
    if (known(device->sms))
        text_printf(&figures, ", %g SM%s", device->sms, device->sms == 1 ? "" : "s");
    if (cc && cc < 20 && known(device_tpcs(device)))
        text_printf(&figures, " in %g TPC%s", device_tpcs(device),
                    device_tpcs(device) == 1 ? "" : "s");
    if (known(device->peak_gbs))
        text_printf(&figures, ", peak %s GB/s", number_plain(device->peak_gbs, 4).text);
    else
        text_add(&figures, "; give --device for the share of its peak");
    if (known(device->copy_gbs))
        text_printf(&figures, ", measured copy %s GB/s", number_plain(device->copy_gbs, 4).text);
    char *summary = string_format("%s%s", *device->name ? device->name : "not named", figures.data);
    text_free(&figures);
    return summary;
}

char *row_origin(const Row *row)
{
    Text origin = {0};
    text_add(&origin, row->file);
    if (row->session)
        text_printf(&origin, ", %s", row->session);
    if (*row->device_name)
        text_printf(&origin, " on %s", row->device_name);
    if (row->device_index > 0)
        text_printf(&origin, " (GPU %g)", row->device_index);
    return text_take(&origin);
}

static void add_line(Map *lines, char *line)
{
    map_intern(lines, line);
    free(line);
}

void footer_add(Footer *footer, const Row *row, const char *label)
{
    add_line(&footer->devices, device_summary(row->device));
    if (row->kind != KIND_KERNEL)
        return;
    footer->kernels++;
    for (NoteIndex index = 0; index < NOTE_COUNT; index++)
        if (notes_have(row->estimate.notes, index) && footer->notes[index].rows++ == 0)
            footer->notes[index].first_kernel = string_copy(label);
    Gap gaps[MOST_GAPS];
    size_t count = gaps_of(&row->estimate, row->tool, row->generation, gaps);
    for (size_t i = 0; i < count; i++)
        add_line(&footer->gaps, string_format("for %s, %s", gaps[i].what, gaps[i].remedy));
}

static void print_lines(FILE *stream, const char *lead, const Map *lines)
{
    for (size_t i = 0; i < lines->count; i++)
        print_wrapped(stream, i ? "           " : lead, lines->entries[i].key);
}

void footer_print(const Footer *footer, FILE *stream)
{
    Map notes = {0};
    for (NoteIndex index = 0; index < NOTE_COUNT; index++) {
        size_t rows = footer->notes[index].rows;
        Text line = {0};
        if (!rows)
            continue;
        text_printf(&line, "%s: %s", note_at(index)->code, note_at(index)->meaning);
        if (rows < footer->kernels && rows > 1)
            text_printf(&line, " [%s and %zu more]", footer->notes[index].first_kernel, rows - 1);
        else if (rows < footer->kernels)
            text_printf(&line, " [%s]", footer->notes[index].first_kernel);
        add_line(&notes, text_take(&line));
    }
    print_lines(stream, "Device:    ", &footer->devices);
    print_lines(stream, "Notes:     ", &notes);
    print_lines(stream, "Next time: ", &footer->gaps);
    map_free(&notes, NULL);
}

void footer_free(Footer *footer)
{
    for (NoteIndex index = 0; index < NOTE_COUNT; index++)
        free(footer->notes[index].first_kernel);
    map_free(&footer->devices, NULL);
    map_free(&footer->gaps, NULL);
}
