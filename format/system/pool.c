#include "format/system/pool.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "format/system/thread.h"

struct reel_pool {
    reel_task_fn do_task;
    void *context;
    size_t window, count;
    size_t asked; /* the owner's latest task */
    size_t next;  /* the first that has not begun */
    bool *done;   /* by task, modulo the window */
    atomic_bool stopping;
    pthread_mutex_t lock;
    pthread_cond_t has_room, has_result;
    size_t thread_count;
    pthread_t threads[];
};

/* With the lock held, does one task if one may begin. */
static bool do_next(reel_pool *pool) {
    size_t task = pool->next;
    if (task == pool->count || task - pool->asked >= pool->window)
        return false;
    pool->next++;
    (void)pthread_mutex_unlock(&pool->lock);
    pool->do_task(pool->context, task, pool);
    (void)pthread_mutex_lock(&pool->lock);
    pool->done[task % pool->window] = true;
    if (task == pool->asked)
        (void)pthread_cond_signal(&pool->has_result);
    return true;
}

static void *work(void *context) {
    reel_pool *pool = context;
    (void)pthread_mutex_lock(&pool->lock);
    while (!pool->stopping && pool->next < pool->count)
        if (!do_next(pool))
            (void)pthread_cond_wait(&pool->has_room, &pool->lock);
    (void)pthread_mutex_unlock(&pool->lock);
    return NULL;
}

reel_pool *reel_pool_start(size_t workers, size_t window, size_t count, reel_task_fn do_task,
                           void *context) {
    reel_pool *pool =
        workers ? malloc(sizeof *pool + workers * sizeof(pthread_t) + window * sizeof(bool)) : NULL;
    if (!pool)
        return NULL;
    *pool = (reel_pool){.do_task = do_task,
                        .context = context,
                        .window = window,
                        .count = count,
                        .next = 1, /* the owner would only wait for the first */
                        .done = (bool *)(pool->threads + workers),
                        .lock = PTHREAD_MUTEX_INITIALIZER,
                        .has_room = PTHREAD_COND_INITIALIZER,
                        .has_result = PTHREAD_COND_INITIALIZER};
    for (size_t i = 0; i < window; i++)
        pool->done[i] = false;
    while (pool->thread_count < workers &&
           reel_start_thread(&pool->threads[pool->thread_count], work, pool, workers == 1))
        pool->thread_count++;
    if (pool->thread_count)
        return pool;
    reel_pool_stop(pool);
    return NULL;
}

bool reel_pool_take(reel_pool *pool, size_t task) {
    if (!pool || !task)
        return false;
    (void)pthread_mutex_lock(&pool->lock);
    pool->asked = task;
    bool has_begun = pool->next > task;
    pool->next += !has_begun;
    (void)pthread_cond_signal(&pool->has_room);
    bool *done = &pool->done[task % pool->window];
    while (has_begun && !*done)
        if (!do_next(pool))
            (void)pthread_cond_wait(&pool->has_result, &pool->lock);
    *done = false;
    (void)pthread_mutex_unlock(&pool->lock);
    return has_begun;
}

bool reel_pool_is_stopping(const reel_pool *pool) {
    return pool && pool->stopping;
}

void reel_pool_stop(reel_pool *pool) {
    if (!pool)
        return;
    (void)pthread_mutex_lock(&pool->lock);
    pool->stopping = true;
    (void)pthread_cond_broadcast(&pool->has_room);
    (void)pthread_mutex_unlock(&pool->lock);
    for (size_t i = 0; i < pool->thread_count; i++)
        (void)pthread_join(pool->threads[i], NULL);
    (void)pthread_cond_destroy(&pool->has_room);
    (void)pthread_cond_destroy(&pool->has_result);
    (void)pthread_mutex_destroy(&pool->lock);
    free(pool);
}
