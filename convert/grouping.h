/* Models each launch of a run and turns the results into rows. */
#ifndef CONVERT_GROUPING_H
#define CONVERT_GROUPING_H

#include "convert/row.h"
#include "convert/track.h"

typedef struct {
    const ConvertOptions *options;
    RowSink sink;
    Map groups; /* in order of first appearance */
    size_t rows;
} Grouping;

/* One launch, ready for the models. */
typedef struct {
    Track *track; /* settled */
    Kernel *kernel;
    const KernelFacts *facts;
    const Launch *launch;
    size_t ordinal; /* counts the run's launches from 1 */
} Job;

/* Changes nothing but `estimate`. */
void job_model(const Job *job, Estimate *estimate);
void grouping_add(Grouping *grouping, const Job *job, const Estimate *estimate);
/* Hands the pooled rows to the sink and forgets them. */
void grouping_flush(Grouping *grouping);

#endif
