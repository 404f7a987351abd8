/* Reads up to eight digits at once. A loop over them would branch on each number's length. */
#ifndef BASE_DIGITS_H
#define BASE_DIGITS_H

#include <stdint.h>
#include <string.h>

enum { DIGITS_AT_ONCE = 8 };

typedef struct {
    uint64_t value;
    unsigned length;
} Digits;

/* The digits that open `text`, where DIGITS_AT_ONCE bytes must be readable. */
static inline Digits digits_scan(const char *text)
{
    const uint64_t each_byte = 0x0101010101010101U;
    uint64_t word = 0;
    memcpy(&word, text, sizeof word);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    word = __builtin_bswap64(word);
#endif
    word ^= each_byte * '0';
    uint64_t above_nine = ((word + each_byte * (0x80 - 10)) | word) & each_byte * 0x80;
    unsigned length = above_nine ? (unsigned)__builtin_ctzll(above_nine) / 8 : DIGITS_AT_ONCE;
    if (length == 0)
        return (Digits){0, 0};
    /* With the last digit in the top byte, neighbours join into pairs, fours and eights. */
    word <<= 64 - 8 * length;
    word = (word * (10 << 8 | 1)) >> 8 & 0x00ff00ff00ff00ffU;
    word = (word * (100 << 16 | 1)) >> 16 & 0x0000ffff0000ffffU;
    return (Digits){(word * ((uint64_t)10000 << 32 | 1)) >> 32, length};
}

#endif
