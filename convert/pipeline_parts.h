/* Lets parts of a long run be modelled and pooled on other threads, each by a pipeline of its own.
 */
#ifndef CONVERT_PIPELINE_PARTS_H
#define CONVERT_PIPELINE_PARTS_H

#include "parsers/reader.h"

/* Its context is the Pipeline. */
extern const PartSink pipeline_parts;

#endif
