/* The list of paths that --files-from names. */
#ifndef CLI_BATCH_LIST_H
#define CLI_BATCH_LIST_H

#include "base/diag.h"

/* Zero-initialised means empty. */
typedef struct {
    char **at;
    size_t count, capacity;
} PathList;

void path_list_add(PathList *paths, const char *path);
/* Adds the paths in `file`, or in standard input for "-": one a line, or each ended by a zero. */
bool path_list_read(PathList *paths, const char *file, Diagnostics *diagnostics);
void path_list_free(PathList *paths);

#endif
