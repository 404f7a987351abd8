/* Decides which runs are passes of one program on one device. */
#ifndef CONVERT_MERGE_PROGRAM_H
#define CONVERT_MERGE_PROGRAM_H

#include "convert/merge.h"

/* Sets the `program` of the pass at `index`; those before it must have theirs. */
void merge_assign_program(Merge *merge, size_t index, const Boards *boards,
                          Diagnostics *diagnostics);

#endif
