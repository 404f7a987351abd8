/* The target for one line of parsers/formats.def, which -DFUZZED names. */
#include "parsers/registry.h"
#include "tests/fuzz/harness.h"

#ifndef FUZZED
#define FUZZED legacy_log_format
#endif
extern const Format FUZZED;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Diagnostics diagnostics = {0};
    Source source;
    if (source_adopt(&source, fuzz_file(data, size), NULL, "input", &diagnostics)) {
        if (FUZZED.probe(&source, fuzz_options()->catalogue) &&
            format_recognise(&source, fuzz_options()->catalogue) == &FUZZED)
            fuzz_convert(&source, NULL, size);
        source_close(&source);
    }
    diag_free(&diagnostics);
    return 0;
}
