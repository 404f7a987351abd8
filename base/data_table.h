/* Walks a tab-separated table that is built into the program. */
#ifndef BASE_DATA_TABLE_H
#define BASE_DATA_TABLE_H

#include <stdbool.h>
#include <stddef.h>

enum { DATA_TABLE_COLUMNS = 24 };

/* Lines that start with '#' are comments; the first other line names the columns. */
typedef struct {
    char *storage; /* the fields point into this; the caller frees it when done with them */
    char *rest;
    char *names[DATA_TABLE_COLUMNS];
    char *fields[DATA_TABLE_COLUMNS]; /* of the current row; "" where it ends early */
    size_t columns;
} DataTable;

void data_table_open(DataTable *table, const unsigned char *bytes, size_t length);
bool data_table_next(DataTable *table);

#endif
