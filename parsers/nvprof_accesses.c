#include "parsers/nvprof_accesses.h"

enum { WIDTH_MASK = 0xff, IS_LOAD = 0x100 };

bool accesses_prepare(Export *export)
{
    if (export_has_rows(export, ACTIVITY_TABLE("GLOBAL_ACCESS")))
        export->accesses =
            database_query(export->database, "SELECT flags, threadsExecuted FROM " ACTIVITY_TABLE(
                                                 "GLOBAL_ACCESS") " WHERE correlationId = ?1");
    return export->accesses != NULL;
}

void accesses_read(Accesses *accesses, Export *export)
{
    Query *row = export->accesses;
    if (accesses->stored || export->activity.kind != KIND_KERNEL || export->activity.from_device)
        return;
    Accesses found = {0};
    for (query_restart(row, export->activity.correlation); query_next(export->database, row);) {
        int64_t flags = query_integer(row, 0);
        double threads = query_number(row, 1);
        size_t width = 0;
        while (width < ACCESS_WIDTHS && (flags & WIDTH_MASK) != 1 << width)
            width++;
        if (width == ACCESS_WIDTHS || !(threads >= 0))
            return;
        found.threads[!(flags & IS_LOAD)][width] += threads;
        found.stored = true;
    }
    *accesses = found;
}

void accesses_add(const Accesses *accesses, const Catalogue *catalogue, Launch *launch)
{
    for (unsigned store = 0; accesses->stored && store < 2; store++) {
        if (launch_has(launch, ROLE_READ_EFFICIENCY + store) ||
            launch_has(launch, ROLE_USEFUL_READ_RATE + store))
            continue;
        for (unsigned width = 0; width < ACCESS_WIDTHS; width++) {
            Role role = (store ? ROLE_GST_INST_8 : ROLE_GLD_INST_8) + width;
            const Counter *counter = catalogue->roles[role].counter;
            if (!launch_has(launch, role))
                launch_add(launch, counter->name, (CounterRef){counter, ALL_PARTS},
                           accesses->threads[store][width], 0);
        }
    }
}
