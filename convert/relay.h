/*
 * Hands launches to a second thread, which models and groups them while the first reads on.
 * When the second falls behind, the first does some of the modelling. The results are those of one
 * thread, because the models are pure and the grouping keeps the order.
 */
#ifndef CONVERT_RELAY_H
#define CONVERT_RELAY_H

#include "convert/grouping.h"

typedef struct Relay Relay;

/* NULL if no thread can be started. Until the relay stops, `grouping` and its sink are its own. */
Relay *relay_start(Grouping *grouping);
/* In place of job_model and grouping_add. The jobs must be of one run. */
void relay_add(Relay *relay, const Job *job);
/* Waits until every launch is grouped, and frees the relay. NULL is fine. */
void relay_stop(Relay *relay);

#endif
