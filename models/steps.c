#include "models/steps.h"

#include <stdlib.h>

#include "base/text.h"

void steps_add(Steps *steps, StepKind kind, const char *format, ...)
{
    Text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    for (size_t i = 0; i < steps->count; i++)
        if (string_equal(steps->items[i].text, text.data)) {
            text_free(&text);
            return;
        }
    steps->items = memory_grow(steps->items, steps->count, &steps->capacity, sizeof(Step));
    steps->items[steps->count++] = (Step){kind, text_take(&text)};
}

void steps_free(Steps *steps)
{
    for (size_t i = 0; i < steps->count; i++)
        free(steps->items[i].text);
    free(steps->items);
    *steps = (Steps){0};
}
