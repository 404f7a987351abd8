#include "live/own_log.h"

#include "convert/convert.h"

bool own_log_convert(const ConvertOptions *options, const char *path, RowSet *rows,
                     Diagnostics *diagnostics)
{
    ConvertOptions by_launch = *options;
    by_launch.by = BY_LAUNCH;
    Diagnostics all = {0};
    convert_paths(&by_launch, &path, 1, row_set_sink(rows), &all);
    for (size_t i = 0; i < all.count; i++) {
        const Diagnostic *said = &all.items[i];
        if (said->severity != SEVERITY_NOTE)
            diag_add(diagnostics, said->severity, said->file, said->line, "%s", said->message);
    }
    const bool good = !diag_failed(&all, false);
    diag_free(&all);
    return good;
}
