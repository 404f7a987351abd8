/* What the libFuzzer targets share. An input is an ordinary file, so cprofconv can replay it. */
#ifndef TESTS_FUZZ_HARNESS_H
#define TESTS_FUZZ_HARNESS_H

#include <stdint.h>

#include "convert/convert.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* A Fermi session with a few counters, for targets whose input is not itself a log. */
extern const char fuzz_sample_log[];

/* The default options, with the tables loaded once. */
const ConvertOptions *fuzz_options(void);
/* A nameless file with these bytes. */
int fuzz_file(const void *data, size_t size);
/* Runs the models and a report; `variant` picks the report and the options. */
void fuzz_convert(const Source *source, const Device *device, size_t variant);

#endif
