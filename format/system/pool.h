/* Threads that do numbered tasks ahead of their owner, who takes the results in order. */
#ifndef REEL_SYSTEM_POOL_H
#define REEL_SYSTEM_POOL_H

#include <stdbool.h>
#include <stddef.h>

typedef struct reel_pool reel_pool;
typedef void (*reel_task_fn)(void *context, size_t task, const reel_pool *pool);

/* Starts up to `workers` threads, beside the owner's, on the tasks from 0 up to `count`. A task
 * starts only once the owner has asked for one that is fewer than `window` before it, so `window`
 * results are the most that exist. NULL if no thread could be started. */
reel_pool *reel_pool_start(size_t workers, size_t window, size_t count, reel_task_fn do_task,
                           void *context);

/* Asks for the next task in order. True when it has been done, and its writes are visible; the
 * owner does later ones while it waits. False if nobody has begun it: it is then the owner's to
 * do, as every task of a NULL pool is. */
bool reel_pool_take(reel_pool *pool, size_t task);

/* For a long task to ask, so that it can end early. */
bool reel_pool_is_stopping(const reel_pool *pool);

/* Waits for the tasks that have begun, and frees the pool. NULL is ignored. */
void reel_pool_stop(reel_pool *pool);

#endif
