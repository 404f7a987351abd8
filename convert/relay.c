#include "convert/relay.h"

#include <pthread.h>
#include <stdlib.h>

enum { BATCH_SIZE = 128, BATCHES = 8 };

typedef struct {
    Job job;
    Launch launch;
    KernelFacts facts;
    Estimate estimate;
} Slot;

typedef struct {
    Run run; /* as it stood, since the reader may still add to the real one */
    size_t count;
    bool modelled;
    Slot slots[BATCH_SIZE];
} Batch;

struct Relay {
    Grouping *grouping;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    size_t handed, finished; /* batches; both grow, under the lock */
    bool stopping;
    Batch batches[BATCHES];
};

static void work_through(Relay *relay, Batch *batch)
{
    Estimate scratch;
    for (Slot *slot = batch->slots; slot < batch->slots + batch->count; slot++) {
        if (!batch->modelled)
            job_model(&slot->job, &scratch);
        grouping_add(relay->grouping, &slot->job, batch->modelled ? &slot->estimate : &scratch);
    }
    batch->count = 0;
}

static void *work(void *context)
{
    Relay *relay = context;
    pthread_mutex_lock(&relay->lock);
    while (relay->finished < relay->handed || !relay->stopping) {
        if (relay->finished == relay->handed) {
            pthread_cond_wait(&relay->changed, &relay->lock);
            continue;
        }
        Batch *batch = &relay->batches[relay->finished % BATCHES];
        pthread_mutex_unlock(&relay->lock);
        work_through(relay, batch);
        pthread_mutex_lock(&relay->lock);
        relay->finished++;
        pthread_cond_signal(&relay->changed);
    }
    pthread_mutex_unlock(&relay->lock);
    return NULL;
}

static void free_relay(Relay *relay)
{
    for (size_t i = 0; i < BATCHES; i++)
        for (size_t k = 0; k < BATCH_SIZE; k++)
            launch_free(&relay->batches[i].slots[k].launch);
    pthread_cond_destroy(&relay->changed);
    pthread_mutex_destroy(&relay->lock);
    free(relay);
}

Relay *relay_start(Grouping *grouping)
{
    Relay *relay = memory_zeroed(1, sizeof *relay);
    relay->grouping = grouping;
    pthread_mutex_init(&relay->lock, NULL);
    pthread_cond_init(&relay->changed, NULL);
    if (pthread_create(&relay->thread, NULL, work, relay) == 0)
        return relay;
    free_relay(relay);
    return NULL;
}

static void hand_over(Relay *relay, Batch *batch)
{
    pthread_mutex_lock(&relay->lock);
    bool other_is_behind = relay->handed - relay->finished >= BATCHES / 2;
    pthread_mutex_unlock(&relay->lock);
    batch->modelled = other_is_behind;
    for (size_t i = 0; other_is_behind && i < batch->count; i++)
        job_model(&batch->slots[i].job, &batch->slots[i].estimate);

    pthread_mutex_lock(&relay->lock);
    relay->handed++;
    pthread_cond_signal(&relay->changed);
    while (relay->handed - relay->finished == BATCHES)
        pthread_cond_wait(&relay->changed, &relay->lock);
    pthread_mutex_unlock(&relay->lock);
}

void relay_add(Relay *relay, const Job *job)
{
    Batch *batch = &relay->batches[relay->handed % BATCHES];
    const Launch *launch = job->launch;
    if (batch->count == 0)
        batch->run = *launch->run;
    Slot *slot = &batch->slots[batch->count++];
    launch_copy(&slot->launch, launch);
    slot->launch.symbol = job->kernel->symbol;
    slot->launch.run = &batch->run;
    if (launch->passes == &launch->run->passes)
        slot->launch.passes = &batch->run.passes;
    slot->facts = *job->facts;
    slot->job = (Job){job->track, job->kernel, &slot->facts, &slot->launch, job->ordinal};
    if (batch->count == BATCH_SIZE)
        hand_over(relay, batch);
}

void relay_stop(Relay *relay)
{
    if (!relay)
        return;
    hand_over(relay, &relay->batches[relay->handed % BATCHES]);
    pthread_mutex_lock(&relay->lock);
    relay->stopping = true;
    pthread_cond_signal(&relay->changed);
    pthread_mutex_unlock(&relay->lock);
    pthread_join(relay->thread, NULL);
    free_relay(relay);
}
