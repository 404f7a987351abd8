/* A private folder under $TMPDIR, for files that another program must find by name. */
#ifndef LIVE_SCRATCH_H
#define LIVE_SCRATCH_H

#include "base/diag.h"

/* Its path; NULL after an error. */
char *scratch_create(Diagnostics *diagnostics);
/* Removes the folder with its files and frees the path, which may be NULL. */
void scratch_remove(char *folder);

#endif
