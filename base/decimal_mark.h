/* Tells a file's decimal mark from a sample of its numbers. */
#ifndef BASE_DECIMAL_MARK_H
#define BASE_DECIMAL_MARK_H

#include <stdbool.h>
#include <stddef.h>

/* Zero-initialised means no evidence. */
typedef struct {
    size_t dot, comma; /* numbers that can be read with this decimal mark only */
    size_t ungrouped;  /* numbers of 1000 or more with no grouping, such as 50172 */
    char doubtful[16]; /* the first number that reads both ways, such as 1.234 */
    char doubtful_mark;
    size_t doubtful_line;
} DecimalVotes;

/* `cell` may be any text. `whole` says that it cannot have a fraction, as with a count. */
void decimal_vote(DecimalVotes *votes, const char *cell, bool whole, size_t line);

/*
 * '.' or ',', or 0 if the sample reads both ways. `delimiter` separates the file's cells, or is 0:
 * where commas do, or nothing does, a doubtful dot is the profiler's own decimal point.
 */
char decimal_settle(const DecimalVotes *votes, char delimiter);

#endif
