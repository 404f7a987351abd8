#include "parsers/columns.h"

#include <stdlib.h>
#include <string.h>

Title title_split(const char *text)
{
    Title title = {0};
    size_t length = strnlen(text, sizeof title.name - 1);
    memcpy(title.name, text, length);
    bool square = length && title.name[length - 1] == ']';
    bool round = length && title.name[length - 1] == ')';
    char *open = square || round ? strrchr(title.name, square ? '[' : '(') : NULL;
    if (!open || open == title.name || strlen(open) > sizeof title.unit)
        return title;
    memcpy(title.unit, open + 1, strlen(open) - 2);
    Unit unit;
    if (!square && !unit_parse(title.unit, &unit)) {
        title.unit[0] = '\0';
        return title;
    }
    while (open > title.name && open[-1] == ' ')
        open--;
    *open = '\0';
    return title;
}

static bool lists(const char *words, const char *key)
{
    size_t length = strlen(key);
    for (const char *at = words; at && *at; at += strspn(at, " ")) {
        size_t word = strcspn(at, " ");
        if (word == length && memcmp(at, key, length) == 0)
            return true;
        at += word;
    }
    return false;
}

size_t title_field(const char *const *keys, size_t count, const char *title)
{
    char key[KEY_SIZE];
    string_key(title, key);
    size_t field = 0;
    while (field < count && !lists(keys[field], key))
        field++;
    return field;
}

bool may_be_header(const char *line)
{
    return char_is_letter(line[strspn(line, " \t,;|\"")]);
}

double shape_size(const char *text)
{
    double size = 1;
    size_t sides = 0;
    for (text += strspn(text, "( "); char_is_digit(*text); text += strspn(text, ",; ")) {
        double side = 0;
        for (; char_is_digit(*text); text++)
            side = side * 10 + (*text - '0');
        size *= side;
        sides++;
    }
    bool ended = !*text || strcmp(text, ")") == 0;
    return sides == 3 && ended && size >= 1 && size < 1e20 ? size : UNKNOWN;
}

/* The number that fills `text` up to `end`, if it can be a device's index; else -1. */
static int index_before(const char *text, const char *end)
{
    size_t digits = strspn(text, "0123456789");
    return digits && digits <= 4 && strcmp(text + digits, end) == 0 ? (int)strtol(text, NULL, 10)
                                                                    : -1;
}

LoggedDevice *device_labelled(Run *run, const char *label)
{
    /* A data frame writes the index 0 as 0.0. */
    int index = index_before(label, string_ends_with(label, ".0") ? ".0" : "");
    if (index >= 0)
        return run_device(run, NULL, index);
    const char *open = strrchr(label, '(');
    index = open ? index_before(open + 1, ")") : -1;
    if (index < 0)
        return run_device(run, label, -1);
    char *name = string_format("%.*s", (int)(open - label), label);
    LoggedDevice *device = run_device(run, string_trim(name), index);
    free(name);
    return device;
}

bool reports_true_memory_clock(double cc)
{
    static const long tegra[] = {32, 53, 62, 72, 87, 101, 110};
    for (size_t i = 0; known(cc) && i < COUNT_OF(tegra); i++)
        if (lround(cc * 10) == tegra[i])
            return false;
    return true;
}

Dimension counter_dimension(const Counter *counter)
{
    if (string_ends_with(counter->unit, " a second"))
        return DIMENSION_RATE;
    if (strcmp(counter->unit, "%") == 0)
        return DIMENSION_PERCENT;
    return strcmp(counter->unit, "byte") == 0 ? DIMENSION_BYTES : DIMENSION_NONE;
}

/* The least difference between two launches that says they did different work; 0 if none does. */
static double telling_difference(Role role)
{
    bool at_the_sm = (role >= ROLE_GLD_INST_8 && role <= ROLE_GST_INST_128) ||
                     role == ROLE_GLD_REQUEST || role == ROLE_GST_REQUEST ||
                     role == ROLE_GLD_TRANSACTIONS || role == ROLE_GST_TRANSACTIONS ||
                     role == ROLE_LOAD_SECTORS || role == ROLE_STORE_SECTORS;
    if (at_the_sm)
        return 1000;
    if (role >= ROLE_USEFUL_READ_BYTES && role <= ROLE_RAW_WRITE_BYTES)
        return 32e3;
    /* Equal launches differ here by what they find in the cache. */
    if (role >= ROLE_L2_L1_READS && role <= ROLE_DRAM_WRITES)
        return 1e6;
    return role >= ROLE_DRAM_READ_BYTES && role <= ROLE_DRAM_BYTES ? 32e6 : 0;
}

void note_count_spread(Launch *launch, const Counter *counter, double smallest, double largest)
{
    double telling = counter ? telling_difference(counter->role) : 0;
    if (telling > 0 && largest - smallest >= telling)
        launch_note_spread(launch, smallest, largest);
}

void note_time_spread(Launch *launch, double smallest_us, double largest_us)
{
    enum { JITTER_US = 10 };
    if (largest_us - smallest_us >= JITTER_US)
        launch_note_spread(launch, smallest_us, largest_us);
}

bool lines_next_plain(Lines *lines)
{
    if (!lines_next(lines))
        return false;
    for (char *at = lines->text; at[0] == '>' && (!at[1] || char_is_blank(at[1]));)
        for (*at = ' '; *at == ' ';)
            at++;
    char *to = strchr(lines->text, '\x1b');
    if (!to)
        return true;
    for (const char *from = to; *from;) {
        size_t code = string_after(from, "\x1b[") ? 2 + strspn(from + 2, "0123456789;") : 0;
        if (code && char_is_letter(from[code]))
            from += code + 1;
        else
            *to++ = *from++;
    }
    *to = '\0';
    lines->length = (size_t)(to - lines->text);
    return true;
}

bool is_total(const char *name)
{
    static const char *const totals[] = {"total totals grandtotal  summe gesamt somme"};
    return (*name == 'T' || *name == 'G' || *name == 'S') && !strchr(name, '(') &&
           title_field(totals, 1, name) == 0;
}

char *message_unwrap(char *line)
{
    line += strspn(line, " \t,;|");
    bool quoted = *line == '"';
    line += strspn(line, "\"'");
    size_t length = strlen(line);
    while (length && strchr(quoted ? " \t,;|\"" : " \t,;|", line[length - 1]))
        length--;
    line[length] = '\0';
    return line;
}

bool head_has_line(const Source *source, bool (*accept)(void *context, Lines *lines), void *context)
{
    if (source_is_binary(source))
        return false;
    Lines lines;
    lines_open(&lines, source, NULL);
    bool accepted = false;
    for (size_t seen = 0; !accepted && seen < SOURCE_HEAD_SIZE && lines_next_plain(&lines);) {
        seen += lines.length + 1;
        accepted = accept(context, &lines);
    }
    lines_close(&lines);
    return accepted;
}

void run_number(Run *run, size_t index, size_t count)
{
    if (count < 2)
        return;
    char *label = string_format("run %zu", index + 1);
    run->session = run_keep(run, label);
    free(label);
}
