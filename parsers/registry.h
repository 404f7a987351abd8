/* The formats that cprofconv recognises. */
#ifndef PARSERS_REGISTRY_H
#define PARSERS_REGISTRY_H

#include "parsers/reader.h"

/* NULL if the source is no profiler output that we know. */
const Format *format_recognise(const Source *source, const Catalogue *catalogue);

#endif
