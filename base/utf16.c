#include "base/utf16.h"

#include <errno.h>
#include <iconv.h>
#include <stdint.h>
#include <string.h>
#include <unistd.h>

#include "base/source.h"

enum { UNMARKED_EVIDENCE = 32, BLOCK_SIZE = 16 * 1024 };

static bool ascii_in_every_pair(const char *head, size_t ascii_byte)
{
    for (size_t i = 0; i < UNMARKED_EVIDENCE; i += 2)
        if (head[i + 1 - ascii_byte] != 0 || (unsigned char)head[i + ascii_byte] < '\t')
            return false;
    return true;
}

const char *utf16_recognise(const char *head, size_t length)
{
    bool enough = length >= UNMARKED_EVIDENCE;
    if ((length >= 2 && memcmp(head, "\xff\xfe", 2) == 0) ||
        (enough && ascii_in_every_pair(head, 0)))
        return "UTF-16LE";
    if ((length >= 2 && memcmp(head, "\xfe\xff", 2) == 0) ||
        (enough && ascii_in_every_pair(head, 1)))
        return "UTF-16BE";
    return NULL;
}

static bool convert_blocks(iconv_t converter, int from, int to)
{
    char in[BLOCK_SIZE], out[2 * BLOCK_SIZE];
    for (off_t offset = 0;;) {
        ssize_t got = pread(from, in, sizeof in, offset);
        if (got <= 0)
            return got == 0;
        char *reading = in, *writing = out;
        size_t left = (size_t)got, room = sizeof out;
        iconv(converter, &reading, &left, &writing, &room);
        if (!spool_write(to, out, sizeof out - room))
            return false;
        /* Half a character becomes U+FFFD, so that a number it falls into is seen to be bad. */
        if (reading == in && !spool_write(to, "\xef\xbf\xbd", 3))
            return false;
        offset += reading == in ? 2 : reading - in;
    }
}

bool utf16_transcode(int from, int to)
{
    char head[UNMARKED_EVIDENCE];
    ssize_t got = pread(from, head, sizeof head, 0);
    const char *encoding = got > 0 ? utf16_recognise(head, (size_t)got) : NULL;
    if (!encoding) {
        errno = EILSEQ;
        return false;
    }
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return false;
    bool converted = convert_blocks(converter, from, to);
    iconv_close(converter);
    return converted;
}
