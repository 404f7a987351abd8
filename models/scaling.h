/* From what one SM or TPC counted to the whole device. */
#ifndef MODELS_SCALING_H
#define MODELS_SCALING_H

#include "models/work.h"

/* What a count of this scope and pass is multiplied by; unknown if that needs the device. */
const Figure *scale_factor(Work *work, Scope scope, int pass);

#endif
