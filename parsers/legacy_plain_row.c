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

bool legacy_read_plain_row(LegacyTable *table, Legacy *legacy)
{
    Launch *launch = &legacy->launch;
    const char delimiter = table->delimiter, decimal = legacy->decimal;
    const char *at = legacy->lines.text;
    if (launch->run->keep_readings || legacy->lines.unfinished || decimal == delimiter)
        return false;
    for (const LegacyColumn *column = table->columns, *last = column + table->count - 1;;
         column++, at++) {
        double number = 0;
        if (!column_holds_number(column)) {
            at = read_text(table, legacy, column, at);
        } else if (*at != delimiter && *at) {
            at = number_scan_plain(at, decimal, &number);
            if (!at || number == SATURATED)
                return false;
            if (column->plain_role != ROLE_NONE && !launch_has(launch, column->plain_role))
                launch_store(launch, column->plain_role, number, 0);
            else
                legacy_row_store(legacy, column, number * column->factor);
        }
        if (at && !*at)
            return (size_t)(column - table->columns) + 1 >= table->kernel_cells &&
                   known(launch->time_us);
        if (!at || *at != delimiter || column == last)
            return false;
    }
}
