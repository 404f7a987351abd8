#include "parsers/legacy_line.h"

#include <string.h>

bool legacy_is_blank(const char *line)
{
    return !char_is_letter(*line) && !char_is_digit(*line) && *line != '_' &&
           !line[strspn(line, " \t,;|\">")];
}

static bool is_part_of_number(char c)
{
    return char_is_digit(c) || c == '.' || c == ',' || c == '"' || c == '-' || c == '+' || c == 'e';
}

/* Whether the last cell that is filled is a number, as that of no header or comment is. */
static bool ends_in_number(const Lines *lines, char delimiter)
{
    const char *start = lines->text, *at = start + lines->length;
    while (at > start && (at[-1] == delimiter || at[-1] == '"'))
        at--;
    if (at == start || !char_is_digit(at[-1]))
        return false;
    while (at > start && at[-1] != delimiter && is_part_of_number(at[-1]))
        at--;
    return at > start && at[-1] == delimiter;
}

bool legacy_is_plainly_a_row(const Lines *lines, char delimiter)
{
    const char *first = lines->text + (*lines->text == '"');
    bool comment = *first == '#' || (first[0] == 'N' && first[1] == 'V');
    return delimiter && !comment && ends_in_number(lines, delimiter);
}
