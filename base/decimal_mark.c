#include "base/decimal_mark.h"

#include <stdio.h>
#include <string.h>

#include "base/number.h"
#include "base/text.h"

static bool reads_with(const char *cell, char decimal, double *value)
{
    const char *end = number_scan(cell, decimal, value);
    /* A unit may follow, but no more of a number, as in an address or a version. */
    return end && !strpbrk(end, ".,0123456789");
}

void decimal_vote(DecimalVotes *votes, const char *cell, bool whole, size_t line)
{
    double with_dot = 0, with_comma = 0;
    bool dot = reads_with(cell, '.', &with_dot), comma = reads_with(cell, ',', &with_comma);
    if (strspn(cell, "0123456789") >= 4 && (dot || comma))
        votes->ungrouped++;
    if (dot && comma && with_dot != with_comma && whole) {
        dot = with_dot == floor(with_dot);
        comma = with_comma == floor(with_comma);
    }
    if (dot != comma) {
        votes->dot += dot;
        votes->comma += comma;
    } else if (dot && with_dot != with_comma && !votes->doubtful_mark) {
        snprintf(votes->doubtful, sizeof votes->doubtful, "%s", cell);
        votes->doubtful_mark = strchr(cell, '.') ? '.' : ',';
        votes->doubtful_line = line;
    }
}

char decimal_settle(const DecimalVotes *votes, char delimiter)
{
    if (votes->dot || votes->comma)
        return votes->comma > votes->dot ? ',' : '.';
    if (!votes->doubtful_mark)
        return '.';
    bool native = votes->doubtful_mark == '.' && (delimiter == ',' || !delimiter);
    if (native)
        return '.';
    /* Spreadsheets group column by column, so ungrouped numbers elsewhere prove nothing, unless
     * the delimiter points the same way. */
    bool usual = votes->doubtful_mark == (delimiter == ';' ? ',' : '.');
    if (usual && votes->ungrouped)
        return votes->doubtful_mark;
    return 0;
}
