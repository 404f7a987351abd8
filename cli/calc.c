/* cprofconv calc NAME=VALUE... */
#include "convert/calc.h"
#include "base/output_file.h"
#include "cli/command.h"
#include "cli/reporting.h"
#include "reports/calc.h"
#include "reports/explain.h"

static const unsigned char help[] = {
#include "cli/help/calc.txt.inc"
    0};

/* The arithmetic, unless a format is asked for or follows from -o. */
static const ReportFormat *format_for(Args *args, const Options *options, const Typed *typed)
{
    bool text_file = options->output && string_ends_with(options->output, ".txt");
    if (options->format || (options->output && !text_file && report_format_of(options->output)))
        return reporting_format(args, options, "table");
    return typed_is_claim_alone(typed) ? &claim_report : &explain_report;
}

static void calculate(Args *args, Options *options, const Typed *typed)
{
    const ReportFormat *format = format_for(args, options, typed);
    OutputFile output;
    if (!format || !output_open(&output, options->output, args->diagnostics))
        return;
    if (format->prepare)
        format->prepare(&options->convert);
    Report report = format->open(output.stream, &options->convert);
    calc_convert(typed, &options->convert, report.sink, args->diagnostics);
    report.finish(report.sink.context, args->diagnostics);
    output_commit(&output, args->diagnostics);
}

static ExitStatus run(Args *args)
{
    Options options = options_new();
    const ConvertOptions *convert = &options.convert;
    while (args_next(args))
        if (!options_take(args, &options))
            args_other(args);
    if (convert->rule_count || convert->kernels || convert->merge)
        args_fail(args, "--useful, --flops, --kernel and --merge are for logs; give read=, write= "
                        "and flops= here");
    Typed typed = {0};
    if (args->status == EXIT_DONE &&
        !typed_parse(&typed, args->operands, args->operand_count, convert, args->diagnostics))
        args->status = EXIT_USAGE;
    if (known(typed.field[TYPED_CLAIMED].amount) && !convert->device.given &&
        !convert->default_device.given && !convert->setting_count)
        args_fail(args, "a claim is judged against a card's peak; give --device NAME");
    if (args->status == EXIT_DONE)
        calculate(args, &options, &typed);
    ExitStatus status = args->status != EXIT_DONE ? args->status : options_status(args, &options);
    typed_free(&typed);
    options_free(&options);
    return status;
}

const Command calc_command = {"calc", help, run};
