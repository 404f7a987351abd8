#include "cli/batch_list.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"

void path_list_add(PathList *paths, const char *path)
{
    paths->at = memory_grow(paths->at, paths->count, &paths->capacity, sizeof(char *));
    /* To the rest of the program, "-" is standard input. */
    paths->at[paths->count++] = string_copy(strcmp(path, "-") == 0 ? "./-" : path);
}

static void split(PathList *paths, Text *list)
{
    char separator = memchr(list->data, '\0', list->length) ? '\0' : '\n';
    text_add_char(list, separator);
    char *at = list->data + (string_after(list->data, "\xef\xbb\xbf") ? 3 : 0);
    for (char *end; (end = memchr(at, separator, (size_t)(list->data + list->length - at)));) {
        *end = '\0';
        if (separator == '\n' && end > at && end[-1] == '\r')
            end[-1] = '\0';
        if (*at)
            path_list_add(paths, at);
        at = end + 1;
    }
}

/* Paths are bytes, so this does without the repairs that a log's lines get. */
bool path_list_read(PathList *paths, const char *file, Diagnostics *diagnostics)
{
    FILE *stream = strcmp(file, "-") == 0 ? stdin : fopen(file, "r");
    Text list = {0};
    char block[4096];
    for (size_t got; stream && (got = fread(block, 1, sizeof block, stream)) > 0;)
        text_append(&list, block, got);
    bool whole = stream && !ferror(stream);
    if (!whole)
        diag_error(diagnostics, file, 0, "cannot read the list: %s; check its path and permissions",
                   strerror(errno));
    else if (list.length)
        split(paths, &list);
    if (stream && stream != stdin)
        fclose(stream);
    text_free(&list);
    return whole;
}

void path_list_free(PathList *paths)
{
    for (size_t i = 0; i < paths->count; i++)
        free(paths->at[i]);
    free(paths->at);
}
