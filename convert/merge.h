/* --merge: holds every run, then joins those that are passes of one program on one device. */
#ifndef CONVERT_MERGE_H
#define CONVERT_MERGE_H

#include "convert/merge_kernel.h"
#include "devices/boards.h"
#include "models/survey.h"
#include "parsers/reader.h"

/* What one run did on one device. */
typedef struct {
    Run *run;
    const LoggedDevice *device;
    JoinedList launches;
    bool counted;
    bool one_of_several; /* the run used other devices too */
    Survey survey;
    size_t program; /* the index of the first pass of its program */
} Pass;

/* Zero-initialised means empty. */
typedef struct {
    Pass *passes;
    size_t count, capacity;
} Merge;

LaunchSink merge_sink(Merge *merge);
/* Sends the joined runs to `sink`, says what was and was not joined, and frees the merge. */
void merge_finish(Merge *merge, const Boards *boards, LaunchSink sink, Diagnostics *diagnostics);

#endif
