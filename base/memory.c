#include "base/memory.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *checked(void *block)
{
    if (!block) {
        fputs("cprofconv: error: out of memory\n", stderr);
        abort();
    }
    return block;
}

void *memory_zeroed(size_t count, size_t size)
{
    return checked(calloc(count ? count : 1, size ? size : 1));
}

void *memory_resize(void *block, size_t count, size_t size)
{
    if (size && count > SIZE_MAX / size)
        return checked(NULL);
    size_t bytes = count * size;
    return checked(realloc(block, bytes ? bytes : 1));
}

void *memory_copy(const void *block, size_t size)
{
    void *copy = memory_resize(NULL, size, 1);
    return size ? memcpy(copy, block, size) : copy;
}

void *memory_grow(void *array, size_t used, size_t *capacity, size_t size)
{
    if (used < *capacity)
        return array;
    *capacity = used < 4 ? 8 : used * 2;
    return memory_resize(array, *capacity, size);
}

FILE *memory_stream(char **text, size_t *length)
{
    return checked(open_memstream(text, length));
}
