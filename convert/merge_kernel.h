/* Merges one kernel's launches in one pass with its launches in the passes before. */
#ifndef CONVERT_MERGE_KERNEL_H
#define CONVERT_MERGE_KERNEL_H

#include "convert/join.h"

/* Pointers to launches that someone else owns. A launch that was joined into another has 0
 * launches. */
typedef struct {
    Joined **items;
    size_t count, capacity;
} JoinedList;

typedef enum { MERGED_IN_ORDER, MERGED_BY_MEANS, NOT_MERGED } MergeResult;

void joined_list_add(JoinedList *list, Joined *joined);
/* Afterwards `ours` lists every launch of both that still stands. */
MergeResult merge_kernel(JoinedList *ours, JoinedList *theirs);

#endif
