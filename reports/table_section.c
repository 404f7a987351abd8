#include "reports/table_section.h"

#include <stdlib.h>
#include <string.h>

#include "base/text_table.h"
#include "base/units.h"
#include "reports/table_counters.h"
#include "reports/table_verdicts.h"

enum {
    NAME,
    ORDINAL,
    SHAPE,
    CALLS,
    TIME,
    USEFUL_READ,
    RAW_READ,
    READ_SHARE,
    USEFUL_WRITE,
    RAW_WRITE,
    WRITE_SHARE,
    L2,
    DRAM,
    PEAK,
    KERNEL_COLUMNS
};
enum { NARROWEST_NAME = 22 };

typedef struct {
    FILE *stream;
    const Row *const *rows;
    size_t count;
    GroupBy by;
    bool has_traffic;
    bool in_bytes; /* no rate is known, so the cells hold bytes a launch */
    ShortNames names;
    Marks *marks;
} Section;

static void add_figure(TextTable *table, Figure figure, const char *suffix)
{

    bool tiny = figure.value > 0 && figure.value < 0.001 && figure.bound != BOUND_AT_LEAST;
    char *cell = string_format("%s%s", tiny ? "<0.001" : figure_text(figure).text,
                               figure_known(figure) ? suffix : "");
    text_table_add(table, cell);
    free(cell);
}

static Figure amount_of(const Section *section, const Traffic *traffic)
{
    return section->in_bytes ? figure_times(traffic->bytes, 1e-6) : traffic->gbs;
}

static Figure total_of(const Section *section, const Row *row, Level level)
{
    const Traffic *traffic = row->estimate.traffic[level];
    if (section->in_bytes && level == LEVEL_DRAM)
        return figure_times(row->assessment.dram_bytes, 1e-6);
    return section->in_bytes
               ? figure_sum(amount_of(section, &traffic[READ]), amount_of(section, &traffic[WRITE]))
               : row->assessment.gbs[level];
}

/* The cells from ORDINAL to TIME. */
static void add_launches(TextTable *table, Section *section, const Row *row)
{
    const Estimate *estimate = &row->estimate;
    Text cell = {0};
    text_table_add(table, known(row->launch) ? number_plain(row->launch, 0).text : "");
    if (section->by == BY_CONFIG && known(row->blocks * row->threads_per_block))
        text_printf(&cell, "%sx%s", number_plain(row->blocks, 0).text,
                    number_plain(row->threads_per_block, 0).text);
    text_table_add(table, cell.data);
    text_table_add(table, known(row->launch) ? "" : number_plain(row->launches, 0).text);
    text_clear(&cell);
    bool indirect = estimate->time_basis > TIME_LOGGED;
    section->marks->recovered |= indirect;
    if (known(estimate->time_us))
        text_printf(&cell, "%s%s", indirect ? "*" : "", time_text(estimate->time_us).text);
    text_table_add(table, cell.data);
    text_free(&cell);
}

static void add_kernel(TextTable *table, Section *section, const Row *row)
{
    const Estimate *estimate = &row->estimate;
    text_table_add(table, "");
    add_launches(table, section, row);
    for (Direction direction = READ; direction < DIRECTION_COUNT; direction++) {
        add_figure(table, amount_of(section, &estimate->traffic[LEVEL_USEFUL][direction]), "");
        add_figure(table, amount_of(section, &estimate->traffic[LEVEL_RAW][direction]), "");
        add_figure(table, estimate->efficiency_pct[direction], "");
    }
    add_figure(table, total_of(section, row, LEVEL_L2), "");
    add_figure(table, total_of(section, row, LEVEL_DRAM), "");
    bool at_l2 = row->assessment.peak_level == LEVEL_L2,
         suspect = estimate->notes & NOTE_BIT(IMPOSSIBLE);
    section->marks->at_l2 |= at_l2;
    section->marks->suspect |= suspect;
    add_figure(table, row->assessment.peak_pct, suspect ? "!" : at_l2 ? " L2" : "");
}

static size_t room_for_names(const TextTable *table)
{
    size_t used = text_table_width(table) + 2;
    return used < PAGE_WIDTH ? PAGE_WIDTH - used : 0;
}

static void print_kernels(Section *section)
{
    static const TableColumn columns[KERNEL_COLUMNS] = {
        {"kernel", true},      {"#", false},           {"blocks x\nthreads", false},
        {"calls", false},      {"mean\ntime", false},  {"read\nuseful", false},
        {"read\nraw", false},  {"read\neff%", false},  {"write\nuseful", false},
        {"write\nraw", false}, {"write\neff%", false}, {"both\nL2", false},
        {"both\nDRAM", false}, {"% of\npeak", false}};
    TextTable table = text_table(columns, KERNEL_COLUMNS);
    for (size_t i = 0; i < section->count; i++)
        add_kernel(&table, section, section->rows[i]);
    /* The figures that matter least give way to the names. */
    static const size_t optional[] = {L2, WRITE_SHARE, READ_SHARE, DRAM};
    for (size_t k = 0;
         k < COUNT_OF(optional) && room_for_names(&table) < NARROWEST_NAME - 4 * (k > 0); k++)
        for (size_t i = 0; i < section->count; i++)
            text_table_set(&table, i, optional[k], "");
    for (size_t i = 0; i < table.cell_count; i++) {
        section->marks->assumed |= strchr(table.cells[i], '~') != NULL;
        section->marks->at_least |= strstr(table.cells[i], ">=") != NULL;
        section->marks->at_most |= strstr(table.cells[i], "<=") != NULL;
    }
    size_t room = room_for_names(&table);
    short_names_fit(&section->names, room < 14 ? 14 : room);
    for (size_t i = 0; i < section->count; i++)
        text_table_set(&table, i, NAME, short_name(&section->names, section->rows[i]->kernel));
    if (section->has_traffic)
        fputs(section->in_bytes ? "Traffic in MB a launch\n" : "Bandwidth in GB/s\n",
              section->stream);
    fputc('\n', section->stream);
    text_table_print(&table, section->stream);
    text_table_free(&table);
    short_names_print_key(&section->names, section->stream);
}

static void print_copies(Section *section)
{
    static const TableColumn columns[] = {
        {"copy", true},       {"#", false},         {"", false},    {"calls", false},
        {"mean time", false}, {"mean size", false}, {"GB/s", false}};
    TextTable table = text_table(columns, COUNT_OF(columns));
    for (size_t i = 0; i < section->count; i++) {
        const Row *row = section->rows[i];
        const char *direction = row->copy_direction && !strstr(row->symbol, row->copy_direction)
                                    ? row->copy_direction
                                    : "";
        char *name = string_format("%.40s%s%s", row->symbol, *direction ? " " : "", direction);
        text_table_add(&table, name);
        free(name);
        add_launches(&table, section, row);
        text_table_add(&table, known(row->estimate.copy_bytes)
                                   ? bytes_text(row->estimate.copy_bytes).text
                                   : "");
        text_table_add(
            &table, known(row->estimate.copy_gbs) ? number_short(row->estimate.copy_gbs).text : "");
    }
    fputc('\n', section->stream);
    text_table_print(&table, section->stream);
    text_table_free(&table);
}

static bool has_rate(const Row *row)
{
    for (Level level = 0; level < LEVEL_COUNT; level++)
        if (figure_known(row->assessment.gbs[level]))
            return true;
    return false;
}

static bool has_bytes(const Row *row)
{
    for (Level level = 0; level < LEVEL_COUNT; level++)
        if (figure_known(row->estimate.traffic[level][READ].bytes) ||
            figure_known(row->estimate.traffic[level][WRITE].bytes))
            return true;
    return figure_known(row->assessment.dram_bytes);
}

void table_section_print(FILE *stream, const Row *const *rows, size_t count, GroupBy by,
                         Footer *footer, Marks *marks)
{
    const Row **sorted = memory_zeroed(count, sizeof(Row *));
    Section kernels = {
        .stream = stream, .rows = sorted, .by = by, .in_bytes = true, .marks = marks};
    for (size_t i = 0; i < count; i++)
        if (rows[i]->kind == KIND_KERNEL) {
            sorted[kernels.count++] = rows[i];
            kernels.in_bytes &= !has_rate(rows[i]);
            kernels.has_traffic |= has_rate(rows[i]) || has_bytes(rows[i]);
            short_names_add(&kernels.names, rows[i]->kernel);
        }
    Section copies = {.stream = stream, .rows = sorted + kernels.count, .by = by, .marks = marks};
    for (size_t i = 0; i < count; i++)
        if (rows[i]->kind != KIND_KERNEL)
            sorted[kernels.count + copies.count++] = rows[i];

    if (kernels.count)
        print_kernels(&kernels);
    if (copies.count)
        print_copies(&copies);
    table_print_verdicts(stream, sorted, kernels.count, &kernels.names);
    for (size_t i = 0; i < count; i++) {
        const char *label = short_name(&kernels.names, sorted[i]->kernel);
        footer_add(footer, sorted[i], label);
        if (!sorted[i]->counter_count)
            continue;
        fputc('\n', stream);
        print_wrapped(stream, "Counters of ", label);
        table_print_counters(stream, sorted[i]);
    }
    short_names_free(&kernels.names);
    free(sorted);
}
