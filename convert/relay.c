#include "convert/relay.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { BATCH_SIZE = 128, BATCHES = 8 };

/* A job with its launch's few values side by side: every cache line that changes cores is dear. */
typedef struct {
    Job job;
    KernelFacts facts;
    unsigned char head[offsetof(Launch, value)];
    struct {
        double value;
        uint16_t parts;
        uint8_t prefix;
    } values[]; /* of the roles present */
} Packed;

#define PACKED_SIZE(roles) (sizeof(Packed) + (roles) * sizeof(((Packed *)0)->values[0]))

typedef struct {
    Run run; /* as it stood, since the reader may still add to the real one */
    size_t count, used;
    bool modelled;
    _Alignas(Packed) unsigned char packed[BATCH_SIZE * PACKED_SIZE(ROLE_COUNT)];
    Estimate estimates[BATCH_SIZE]; /* if modelled */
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

/* Each returns the bytes that the job takes. */
static size_t pack(Packed *packed, const Job *job)
{
    const Launch *launch = job->launch;
    packed->job = *job;
    packed->facts = *job->facts;
    memcpy(packed->head, launch, sizeof packed->head);
    Reading *readings = launch->reading_count
                            ? memory_copy(launch->readings, launch->reading_count * sizeof(Reading))
                            : NULL;
    memcpy(packed->head + offsetof(Launch, readings), &readings, sizeof(Reading *));
    size_t count = 0;
    RoleSet left = launch->present;
    for (Role role; (role = roles_pop(&left)) != ROLE_NONE; count++) {
        packed->values[count].value = launch->value[role];
        packed->values[count].parts = launch->parts[role];
        packed->values[count].prefix = launch->prefix[role];
    }
    return PACKED_SIZE(count);
}

static size_t unpack(const Packed *packed, Run *run, Job *job, Launch *launch)
{
    *job =
        (Job){packed->job.track, packed->job.kernel, &packed->facts, launch, packed->job.ordinal};
    memcpy(launch, packed->head, sizeof packed->head);
    if (launch->passes == &launch->run->passes)
        launch->passes = &run->passes;
    launch->run = run;
    launch->symbol = job->kernel->symbol;
    size_t count = 0;
    RoleSet left = launch->present;
    for (Role role; (role = roles_pop(&left)) != ROLE_NONE; count++) {
        launch->value[role] = packed->values[count].value;
        launch->parts[role] = packed->values[count].parts;
        launch->prefix[role] = packed->values[count].prefix;
    }
    return PACKED_SIZE(count);
}

static void work_through(Grouping *grouping, Batch *batch)
{
    Job job;
    Launch launch;
    Estimate scratch;
    for (size_t i = 0, at = 0; i < batch->count; i++) {
        at +=
            unpack((const Packed *)(const void *)(batch->packed + at), &batch->run, &job, &launch);
        if (!batch->modelled)
            job_model(&job, &scratch);
        grouping_add(grouping, &job, batch->modelled ? &batch->estimates[i] : &scratch);
        launch_free(&launch);
    }
    batch->count = batch->used = 0;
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
        work_through(relay->grouping, batch);
        pthread_mutex_lock(&relay->lock);
        relay->finished++;
        pthread_cond_signal(&relay->changed);
    }
    pthread_mutex_unlock(&relay->lock);
    return NULL;
}

static void free_relay(Relay *relay)
{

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

static void hand_over(Relay *relay)
{
    pthread_mutex_lock(&relay->lock);
    relay->handed++;
    pthread_cond_signal(&relay->changed);
    while (relay->handed - relay->finished == BATCHES)
        pthread_cond_wait(&relay->changed, &relay->lock);
    bool other_is_behind = relay->handed - relay->finished > BATCHES / 2;
    pthread_mutex_unlock(&relay->lock);
    relay->batches[relay->handed % BATCHES].modelled = other_is_behind;
}

void relay_add(Relay *relay, const Job *job)
{
    Batch *batch = &relay->batches[relay->handed % BATCHES];
    const Run *run = job->launch->run;
    if (batch->count &&
        (batch->run.notes != run->notes ||
         memcmp(batch->run.passes.of, run->passes.of, sizeof run->passes.of) != 0)) {
        hand_over(relay);
        batch = &relay->batches[relay->handed % BATCHES];
    }
    if (batch->count == 0)
        batch->run = *run;
    batch->used += pack((Packed *)(void *)(batch->packed + batch->used), job);
    if (batch->modelled) {
        /* Worked out where the memory is warm, then moved in one sweep. */
        Estimate estimate;
        job_model(job, &estimate);
        batch->estimates[batch->count] = estimate;
    }
    if (++batch->count == BATCH_SIZE)
        hand_over(relay);
}

void relay_stop(Relay *relay)
{
    if (!relay)
        return;
    hand_over(relay);
    pthread_mutex_lock(&relay->lock);
    relay->stopping = true;
    pthread_cond_signal(&relay->changed);
    pthread_mutex_unlock(&relay->lock);
    pthread_join(relay->thread, NULL);
    free_relay(relay);
}
