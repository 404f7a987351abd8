/* An input's messages, as the manifest and the terminal show them. */
#ifndef CONVERT_BATCH_REASON_H
#define CONVERT_BATCH_REASON_H

#include "convert/batch/batch.h"

/* Sets `reason`, `messages` and `warned`. */
void reason_from_diagnostics(BatchResult *result, const Diagnostics *diagnostics);

#endif
