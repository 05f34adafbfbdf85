/* All work on other threads: numbered tasks that may be done ahead of their owner, who takes the
 * results in order. Every queue of a job shares one set of workers, so nothing else spends --jobs.
 * An owner never waits for a task that has not begun, so queues cannot block each other. */
#ifndef REEL_SYSTEM_QUEUE_H
#define REEL_SYSTEM_QUEUE_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    REEL_QUEUE_WINDOW = 512 /* the most tasks that may have been given and not taken */
};

typedef struct reel_workers reel_workers;

/* Up to `jobs` - 1 threads, each started when there is first work for it. NULL, which every
 * function takes for no workers, if there are none or memory runs out. */
reel_workers *reel_workers_create(uint64_t jobs);
size_t reel_count_workers(const reel_workers *workers);
/* Lets them end while the caller goes on, since waking them takes a while. Owners then run the
 * tasks that are left. */
void reel_workers_dismiss(reel_workers *workers);
/* Close their queues first. */
void reel_workers_free(reel_workers *workers);

/* Zero it, and set the first four. It must not move between the first task and its closing. */
typedef struct reel_queue {
    reel_workers *workers;
    void (*run)(void *context, size_t task);
    void *context;
    bool is_serial; /* a task begins only after the one before it has ended */

    size_t given, begun, taken, running;
    atomic_bool done[REEL_QUEUE_WINDOW];
    atomic_bool is_closing; /* for a long task to see, so that it can end early */
    bool is_listed;
    struct reel_queue *next;
} reel_queue;

/* Lets this many more tasks begin. They are numbered from 0. */
void reel_queue_give(reel_queue *queue, size_t count);
/* Returns once the oldest task that was given and not taken is done, by the caller if need be. */
void reel_queue_take(reel_queue *queue);
/* The same for a queue that is not serial, but false if nobody has begun the task: it is then
 * never run, and the caller does the work in its own way. */
bool reel_queue_take_if_begun(reel_queue *queue);
/* Drops the tasks that have not begun, and waits for the others. */
void reel_queue_close(reel_queue *queue);

#endif
