/* The values of --useful RE=READ,WRITE and --flops RE=N. */
#ifndef CLI_RULES_H
#define CLI_RULES_H

#include "cli/arguments.h"
#include "convert/options.h"

void rules_take_useful(Args *args, ConvertOptions *convert, const char *value);
void rules_take_flops(Args *args, ConvertOptions *convert, const char *value);

#endif
