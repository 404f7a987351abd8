#include "parsers/legacy_plain_row.h"

#include <string.h>

#include "parsers/legacy_row.h"

/* Past a cell of letters, digits and "_.-", which no quoting or trimming can change. */
static const char *past_bare_text(const char *at)
{
    while (char_is_letter(*at) || char_is_digit(*at) || *at == '_' || *at == '.' || *at == '-')
        at++;
    return at;
}

/* Returns where the cell ends, or NULL if it needs the general way. */
static const char *read_text(LegacyTable *table, Legacy *legacy, const LegacyColumn *column,
                             const char *at)
{
    const char *end = past_bare_text(at);
    size_t length = (size_t)(end - at);
    if (column->kind == COLUMN_METHOD) {
        text_clear(&table->name);
        text_append(&table->name, at, length);
        launch_set_symbol(&legacy->launch, table->name.data);
        return length && !legacy_names_total(table->name.data) ? end : NULL;
    }
    if (column->kind != COLUMN_START_HEX)
        return column->kind == COLUMN_COPY_DIRECTION && length ? NULL : end;
    char digits[sizeof "1234567812345678"] = {0};
    uint64_t nanoseconds = 0;
    if (length >= sizeof digits || !number_parse_hex(memcpy(digits, at, length), &nanoseconds))
        return NULL;
    legacy_row_store_timestamp(legacy, nanoseconds);
    return end;
}

/* The commonest cell by far. NULL unless it is 1 to 9 digits, which also keeps it below SATURATED.
 */
static inline const char *scan_count(const char *at, double *count)
{
    uint32_t value = (uint32_t)(unsigned char)at[0] - '0';
    if (value > 9)
        return NULL;
#pragma GCC unroll 9
    for (int i = 1; i < 10; i++) {
        uint32_t digit = (uint32_t)(unsigned char)at[i] - '0';
        if (digit > 9) {
            *count = value;
            return at + i;
        }
        value = value * 10 + digit;
    }
    return NULL;
}

/* Returns where the cell ends, or NULL if it needs the general way. */
static const char *read_cell(LegacyTable *table, Legacy *legacy, const LegacyColumn *column,
                             const char *at)
{
    if (!column_holds_number(column))
        return read_text(table, legacy, column, at);
    if (*at == table->delimiter || !*at)
        return at;
    double number = 0;
    at = number_scan_plain(at, legacy->decimal, &number);
    if (!at || number == SATURATED)
        return NULL;
    legacy_row_store(legacy, column, number * column->factor);
    return at;
}

bool legacy_read_plain_row(LegacyTable *table, Legacy *legacy)
{
    Launch *launch = &legacy->launch;
    const char delimiter = table->delimiter;
    const char *at = legacy->lines.text;
    if (launch->run->keep_readings || legacy->lines.unfinished || legacy->decimal == delimiter)
        return false;
    const LegacyColumn *column = table->columns, *last = column + table->count - 1;
    for (;; column++, at++) {
        double count = 0;
        const char *end = column->plain_role != ROLE_NONE ? scan_count(at, &count) : NULL;
        if (end && (*end == delimiter || !*end))
            launch_store(launch, column->plain_role, count, 0);
        else if (!(end = read_cell(table, legacy, column, at)))
            return false;
        at = end;
        if (*at != delimiter || column == last)
            break;
    }
    return !*at && (size_t)(column - table->columns) + 1 >= table->kernel_cells &&
           known(launch->time_us);
}
