/* Keeps the files that `cprofconv live` writes apart from its inputs and from each other. */
#ifndef CLI_LIVE_OUTPUTS_H
#define CLI_LIVE_OUTPUTS_H

#include "cli/arguments.h"

/* Reports wrong usage if writing `output` would replace `other`. Either may be NULL. */
void live_spare(Args *args, const char *output, const char *other);

/* The same between each two of `outputs`, and between each of them and the operands. */
void live_keep_apart(Args *args, const char *const outputs[], size_t count);

/* Reports wrong usage unless the log that --save names can be read back. `path` may be NULL. */
void live_require_log_file(Args *args, const char *path);

#endif
