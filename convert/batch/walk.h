/* Goes through folders and archives in a fixed order, and makes a task of every input. */
#ifndef CONVERT_BATCH_WALK_H
#define CONVERT_BATCH_WALK_H

#include "convert/batch/entry.h"
#include "convert/batch/id_table.h"
#include "convert/batch/queue.h"

/* `roots` are examined. `names` holds the output names that are taken. */
void walk_roots(Entries *roots, const BatchPlan *plan, const Destination *destination,
                IdTable *names, Queue *queue);

#endif
