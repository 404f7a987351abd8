/* The tables for the rows of one device in one run. */
#ifndef REPORTS_TABLE_SECTION_H
#define REPORTS_TABLE_SECTION_H

#include "convert/options.h"
#include "reports/footer.h"

/* Which marks the figures carried, for the legend. */
typedef struct {
    bool assumed, at_least, at_most, recovered, at_l2, suspect;
} Marks;

/* `rows` are sorted already. Adds them to the footer. */
void table_section_print(FILE *stream, const Row *const *rows, size_t count, GroupBy by,
                         Footer *footer, Marks *marks);

#endif
