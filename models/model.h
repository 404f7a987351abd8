/* From a launch's counters to whole-device figures. */
#ifndef MODELS_MODEL_H
#define MODELS_MODEL_H

#include "models/setting.h"
#include "models/steps.h"

/* `steps` may be NULL. */
void model_launch(const Setting *setting, const KernelFacts *facts, const Launch *launch,
                  Estimate *estimate, Steps *steps);

#endif
