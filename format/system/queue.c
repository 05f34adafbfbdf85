#include "format/system/queue.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>

enum {
    MOST_WORKERS = 255,
    YIELDS_BEFORE_SLEEP = 1000
};

struct reel_workers {
    pthread_mutex_t lock; /* of this, and of the counts of its queues */
    pthread_cond_t has_work, has_result;
    reel_queue *queues; /* the newest first, since its results make room for the others' */
    size_t most, started, idle;
    bool is_ending;
    pthread_t threads[];
};

static bool can_begin(const reel_queue *queue) {
    return queue->begun != queue->given && !(queue->is_serial && queue->running);
}

/* The lock is held before and after. */
static void run_next(reel_workers *workers, reel_queue *queue) {
    size_t task = queue->begun++;
    queue->running++;
    (void)pthread_mutex_unlock(&workers->lock);
    queue->run(queue->context, task);
    (void)pthread_mutex_lock(&workers->lock);
    queue->running--;
    queue->done[task % REEL_QUEUE_WINDOW] = true;
    (void)pthread_cond_broadcast(&workers->has_result);
}

static void *work(void *context) {
    reel_workers *workers = context;
    (void)pthread_mutex_lock(&workers->lock);
    while (!workers->is_ending) {
        reel_queue *queue = workers->queues;
        while (queue && !can_begin(queue))
            queue = queue->next;
        if (queue) {
            run_next(workers, queue);
            continue;
        }
        workers->idle++;
        (void)pthread_cond_wait(&workers->has_work, &workers->lock);
        workers->idle--;
    }
    (void)pthread_mutex_unlock(&workers->lock);
    return NULL;
}

/* Signals stay with the program's own threads, but for faults that the worker causes. */
static void start_worker(reel_workers *workers) {
    sigset_t blocked;
    sigset_t before;
    (void)sigfillset(&blocked);
    (void)sigdelset(&blocked, SIGBUS);
    (void)sigdelset(&blocked, SIGSEGV);
    (void)pthread_sigmask(SIG_SETMASK, &blocked, &before);
    if (pthread_create(&workers->threads[workers->started], NULL, work, workers) == 0)
        workers->started++;
    (void)pthread_sigmask(SIG_SETMASK, &before, NULL);
}

reel_workers *reel_workers_create(uint64_t jobs) {
    size_t most = jobs > MOST_WORKERS ? MOST_WORKERS : jobs ? (size_t)jobs - 1 : 0;
    reel_workers *workers = most ? malloc(sizeof *workers + most * sizeof(pthread_t)) : NULL;
    if (workers)
        *workers = (reel_workers){.lock = PTHREAD_MUTEX_INITIALIZER,
                                  .has_work = PTHREAD_COND_INITIALIZER,
                                  .has_result = PTHREAD_COND_INITIALIZER,
                                  .most = most};
    return workers;
}

size_t reel_count_workers(const reel_workers *workers) {
    return workers ? workers->most : 0;
}

void reel_workers_dismiss(reel_workers *workers) {
    if (!workers)
        return;
    (void)pthread_mutex_lock(&workers->lock);
    workers->is_ending = true;
    (void)pthread_cond_broadcast(&workers->has_work);
    (void)pthread_mutex_unlock(&workers->lock);
}

void reel_workers_free(reel_workers *workers) {
    if (!workers)
        return;
    reel_workers_dismiss(workers);
    for (size_t i = 0; i < workers->started; i++)
        (void)pthread_join(workers->threads[i], NULL);
    (void)pthread_cond_destroy(&workers->has_work);
    (void)pthread_cond_destroy(&workers->has_result);
    (void)pthread_mutex_destroy(&workers->lock);
    free(workers);
}

void reel_queue_give(reel_queue *queue, size_t count) {
    reel_workers *workers = queue->workers;
    if (!workers || !count)
        return;
    (void)pthread_mutex_lock(&workers->lock);
    if (!queue->is_listed) {
        queue->is_listed = true;
        queue->next = workers->queues;
        workers->queues = queue;
    }
    queue->given += count;
    size_t wanted = queue->is_serial ? !queue->running : count;
    for (size_t i = workers->idle; i < wanted && workers->started < workers->most; i++)
        start_worker(workers);
    (void)pthread_mutex_unlock(&workers->lock);
    for (size_t i = 0; i < wanted; i++)
        (void)pthread_cond_signal(&workers->has_work);
}

/* A task often takes less time than falling asleep and being woken, so that is the last resort. */
static void await(reel_workers *workers, const atomic_bool *done) {
    (void)pthread_mutex_unlock(&workers->lock);
    for (int yields = 0; yields < YIELDS_BEFORE_SLEEP && !*done; yields++)
        (void)sched_yield();
    (void)pthread_mutex_lock(&workers->lock);
    while (!*done)
        (void)pthread_cond_wait(&workers->has_result, &workers->lock);
}

static bool take(reel_queue *queue, bool runs_it) {
    reel_workers *workers = queue->workers;
    size_t task = queue->taken++;
    if (!workers) {
        if (runs_it)
            queue->run(queue->context, task);
        return runs_it;
    }
    atomic_bool *done = &queue->done[task % REEL_QUEUE_WINDOW];
    (void)pthread_mutex_lock(&workers->lock);
    bool is_run = runs_it || queue->begun != task;
    queue->begun += !is_run;
    while (is_run && !*done) {
        if (can_begin(queue))
            run_next(workers, queue);
        else
            await(workers, done);
    }
    *done = false;
    /* While the owner did a serial task, the workers went to sleep. */
    if (queue->is_serial && can_begin(queue))
        (void)pthread_cond_signal(&workers->has_work);
    (void)pthread_mutex_unlock(&workers->lock);
    return is_run;
}

void reel_queue_take(reel_queue *queue) {
    (void)take(queue, true);
}

bool reel_queue_take_if_begun(reel_queue *queue) {
    return take(queue, false);
}

void reel_queue_close(reel_queue *queue) {
    reel_workers *workers = queue->workers;
    if (!queue->is_listed)
        return;
    queue->is_closing = true;
    (void)pthread_mutex_lock(&workers->lock);
    reel_queue **link = &workers->queues;
    while (*link != queue)
        link = &(*link)->next;
    *link = queue->next;
    queue->is_listed = false;
    while (queue->running)
        (void)pthread_cond_wait(&workers->has_result, &workers->lock);
    (void)pthread_mutex_unlock(&workers->lock);
}
