/* The profilers' closed formats, which are recognised only to say how to export them. */
#ifndef PARSERS_REFUSED_H
#define PARSERS_REFUSED_H

#include "parsers/reader.h"

typedef enum {
    REFUSED_NOTHING,
    REFUSED_EARLY_EXPORT,
    REFUSED_EARLY_SESSION,
    REFUSED_NSIGHT_COMPUTE,
    REFUSED_NSIGHT_SYSTEMS,
    REFUSED_NSIGHT_SYSTEMS_STREAM,
    REFUSED_NSIGHT_SYSTEMS_DATABASE
} Refusal;

/* Whether these first bytes are of the record stream that nvprof wrote before SQLite. */
bool is_early_export(const char *head, size_t length);
void refuse(Reader *reader, const char *file, size_t line, Refusal refusal);

#endif
