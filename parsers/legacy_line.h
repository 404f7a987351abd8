/* Tells, without splitting it, what most lines of a legacy log are. */
#ifndef PARSERS_LEGACY_LINE_H
#define PARSERS_LEGACY_LINE_H

#include "base/lines.h"

bool legacy_is_blank(const char *line);
/* Whether the current line can be nothing but a row of a table. `delimiter` is 0 outside one. */
bool legacy_is_plainly_a_row(const Lines *lines, char delimiter);

#endif
