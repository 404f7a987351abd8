#include "convert/row.h"

const char *kind_name(LaunchKind kind)
{
    static const char *const names[] = {"kernel", "copy", "memset"};
    return names[kind];
}
