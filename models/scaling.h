/* From what one SM or TPC counted to the whole device. */
#ifndef MODELS_SCALING_H
#define MODELS_SCALING_H

#include "models/work.h"

/* Finds the passes in which the watched units ran a block. Call it before the rest. */
void scaling_begin(Work *work);
/* Tells how many blocks the TPC ran in the pass of `role`, where the model can work that out. */
void scaling_calibrate(Work *work, Role role, double blocks);

/* Whether a zero of this scope and pass means "none", not "no block ran on the watched unit". */
bool zero_is_real(const Work *work, Scope scope, int pass);
/* What a count of this scope and pass is multiplied by; unknown if that needs the device. */
const Figure *scale_factor(Work *work, Scope scope, int pass);
/* The blocks that the watched unit ran, from whichever pass; UNKNOWN if no counter says. */
double blocks_seen(const Work *work, Scope scope);

#endif
