/* From a launch's counters to whole-device figures. */
#ifndef MODELS_MODEL_H
#define MODELS_MODEL_H

#include "models/setting.h"
#include "models/steps.h"

/* `steps` may be NULL. */
void model_launch(const Setting *setting, const KernelFacts *facts, const Launch *launch,
                  Estimate *estimate, Steps *steps);

/* A logged counter as the whole device would have shown it. */
typedef struct {
    const char *scope;    /* "sm", "tpc", "block" or "gpu"; "" for a counter that is not known */
    double logged;        /* UNKNOWN if it overflowed */
    double factor, whole; /* UNKNOWN where the unit was missed or the device is not known */
} Translation;

Translation model_translate(const Setting *setting, const Launch *launch, const Reading *reading);

#endif
