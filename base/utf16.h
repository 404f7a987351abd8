/* UTF-16, as PowerShell's redirection and a spreadsheet's "Unicode text" write it. */
#ifndef BASE_UTF16_H
#define BASE_UTF16_H

#include <stdbool.h>
#include <stddef.h>

/* The encoding's name if these first bytes are UTF-16, with or without a mark; else NULL. */
const char *utf16_recognise(const char *head, size_t length);
/* Writes the whole of the file `from` to `to` as UTF-8. False with errno on failure. */
bool utf16_transcode(int from, int to);

#endif
