/* Numbers read and written the same way in every locale. An unknown number is NAN. */
#ifndef BASE_NUMBER_H
#define BASE_NUMBER_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define UNKNOWN ((double)NAN)
#define UNBOUNDED ((double)INFINITY)

static inline bool known(double value)
{
    return !isnan(value);
}

static inline double known_or(double value, double fallback)
{
    return known(value) ? value : fallback;
}

/* Like fmin and fmax, an unknown argument gives way to the other; these two are inlined. */
static inline double least(double a, double b)
{
    if (!known(b))
        return a;
    return a < b ? a : b;
}

static inline double greatest(double a, double b)
{
    if (!known(b))
        return a;
    return a > b ? a : b;
}

/*
 * Reads a number whose decimal mark is `decimal` ('.' or ','). The other mark, a space or an
 * apostrophe may group digits. Returns where the number ends, or NULL if none starts here.
 */
const char *number_scan(const char *text, char decimal, double *value);
/* The same, but the whole of `text` must be the number. */
bool number_parse(const char *text, char decimal, double *value);
/* number_parse for digits with at most one decimal mark, as nearly every cell is. */
static inline bool number_parse_plain(const char *text, char decimal, double *value)
{
    int64_t divisor = 1;
    uint64_t digits = 0;
    const char *at = text;
    for (uint64_t digit; (digit = (uint64_t)(unsigned char)*at - '0') < 10; at++)
        digits = digits * 10 + digit;
    if (*at == decimal && at > text)
        for (uint64_t digit; (digit = (uint64_t)(unsigned char)*++at - '0') < 10 && at - text < 16;
             divisor *= 10)
            digits = digits * 10 + digit;
    if (*at || at == text || at - text > 15)
        return false;
    *value = divisor == 1 ? (double)(int64_t)digits : (double)(int64_t)digits / (double)divisor;
    return true;
}

/* The first two again for hexadecimal, with or without 0x. */
const char *number_scan_hex(const char *text, uint64_t *value);
bool number_parse_hex(const char *text, uint64_t *value);

/* Returned by value, so that a call can stand in printf's arguments: number_short(x).text */
typedef struct {
    char text[64];
} NumberText;

/* Plain digits for programs: every whole digit, and decimals up to `significant` digits in all. */
NumberText number_plain(double value, int significant);
/* The same into `out`, which has the room of a NumberText. Returns the length. */
size_t number_write(char *out, double value, int significant);
/* For people: 96,330,240 or 13.953. */
NumberText number_grouped(double value);
/* For people, three digits or all whole ones: 1,038 or 32.4 or 2.16. */
NumberText number_short(double value);

#endif
