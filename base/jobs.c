#define _GNU_SOURCE /* for sched_getaffinity */
#include "base/jobs.h"

#include <pthread.h>
#include <sched.h>
#include <stdbool.h>
#include <stdlib.h>

#include "base/memory.h"

/* Lets a thread go on while a slower one holds up the order, and bounds the results that wait. */
enum { OPEN_JOBS_A_THREAD = 2 };

typedef struct {
    const Jobs *jobs;
    pthread_mutex_t lock;
    pthread_cond_t has_room;
    size_t begun, finished, most_open;
    void **done; /* a ring of `most_open` */
    bool exhausted;
} Crew;

size_t usable_cores(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (size_t)CPU_COUNT(&cores) : 1;
}

static void finish_in_order(Crew *crew)
{
    for (void **next; *(next = &crew->done[crew->finished % crew->most_open]); crew->finished++) {
        crew->jobs->finish(crew->jobs->context, *next);
        *next = NULL;
    }
    pthread_cond_broadcast(&crew->has_room);
}

static void *take_jobs(void *context)
{
    Crew *crew = context;
    pthread_mutex_lock(&crew->lock);
    while (!crew->exhausted) {
        if (crew->begun - crew->finished == crew->most_open) {
            pthread_cond_wait(&crew->has_room, &crew->lock);
            continue;
        }
        void *job = crew->jobs->begin(crew->jobs->context);
        crew->exhausted = !job;
        if (!job)
            break;
        size_t place = crew->begun++ % crew->most_open;
        pthread_mutex_unlock(&crew->lock);
        crew->jobs->work(job);
        pthread_mutex_lock(&crew->lock);
        crew->done[place] = job;
        finish_in_order(crew);
    }
    pthread_mutex_unlock(&crew->lock);
    return NULL;
}

void jobs_run(const Jobs *jobs, size_t threads)
{
    Crew crew = {.jobs = jobs,
                 .lock = PTHREAD_MUTEX_INITIALIZER,
                 .has_room = PTHREAD_COND_INITIALIZER,
                 .most_open = threads * OPEN_JOBS_A_THREAD,
                 .done = memory_zeroed(threads * OPEN_JOBS_A_THREAD, sizeof(void *))};
    pthread_t *others = memory_zeroed(threads, sizeof *others);
    size_t started = 0;
    /* If the system grants fewer threads, those do the work. */
    while (started + 1 < threads && pthread_create(&others[started], NULL, take_jobs, &crew) == 0)
        started++;
    take_jobs(&crew);
    while (started)
        pthread_join(others[--started], NULL);
    pthread_cond_destroy(&crew.has_room);
    pthread_mutex_destroy(&crew.lock);
    free(others);
    free(crew.done);
}
