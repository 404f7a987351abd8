/* Turns the values of one row of a legacy log into a launch, whatever the row's syntax. */
#ifndef PARSERS_LEGACY_ROW_H
#define PARSERS_LEGACY_ROW_H

#include "parsers/legacy_state.h"

/* Reports a column that is unknown or has a unit that makes no sense. False if rows cannot be read.
 */
bool legacy_check_column(Legacy *legacy, const LegacyColumn *column);

void legacy_row_begin(Legacy *legacy);
/* A method's `value` must hold until the row ends. A bad value is reported and spoils the row. */
void legacy_row_add(Legacy *legacy, const LegacyColumn *column, const char *value);
/* The same for many, and quick for the plain counts that fill most rows. */
void legacy_row_add_all(Legacy *legacy, const LegacyColumn *columns, char *const *values,
                        size_t count);
/* Emits the launch unless the row is spoilt. */
void legacy_row_end(Legacy *legacy);
/* Reports why the row is left out, unless it is spoilt already. */
void legacy_row_reject(Legacy *legacy, const char *cause);

#endif
