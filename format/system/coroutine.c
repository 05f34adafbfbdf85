#include "format/system/coroutine.h"

#include <pthread.h>
#include <stdlib.h>

enum {
    STACK_BYTES = 8 << 20 /* as a main thread has; some systems give others far less */
};

struct reel_coroutine {
    void (*body)(void *context);
    void *context;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    bool is_running, has_returned;
};

static void set_running(reel_coroutine *coroutine, bool is_running) {
    (void)pthread_mutex_lock(&coroutine->lock);
    coroutine->is_running = is_running;
    (void)pthread_cond_signal(&coroutine->changed);
    (void)pthread_mutex_unlock(&coroutine->lock);
}

static void await_running(reel_coroutine *coroutine, bool is_running) {
    (void)pthread_mutex_lock(&coroutine->lock);
    while (coroutine->is_running != is_running)
        (void)pthread_cond_wait(&coroutine->changed, &coroutine->lock);
    (void)pthread_mutex_unlock(&coroutine->lock);
}

static void *run(void *context) {
    reel_coroutine *coroutine = context;
    await_running(coroutine, true);
    coroutine->body(coroutine->context);
    coroutine->has_returned = true;
    set_running(coroutine, false);
    return NULL;
}

reel_coroutine *reel_coroutine_create(void (*body)(void *context), void *context) {
    reel_coroutine *coroutine = malloc(sizeof *coroutine);
    pthread_attr_t attributes;
    if (!coroutine || pthread_attr_init(&attributes) != 0) {
        free(coroutine);
        return NULL;
    }
    *coroutine = (reel_coroutine){.body = body,
                                  .context = context,
                                  .lock = PTHREAD_MUTEX_INITIALIZER,
                                  .changed = PTHREAD_COND_INITIALIZER};
    (void)pthread_attr_setstacksize(&attributes, STACK_BYTES);
    bool started = pthread_create(&coroutine->thread, &attributes, run, coroutine) == 0;
    (void)pthread_attr_destroy(&attributes);
    if (started)
        return coroutine;
    free(coroutine);
    return NULL;
}

bool reel_coroutine_resume(reel_coroutine *coroutine) {
    if (coroutine->has_returned)
        return false;
    set_running(coroutine, true);
    await_running(coroutine, false);
    return !coroutine->has_returned;
}

void reel_coroutine_pause(reel_coroutine *coroutine) {
    set_running(coroutine, false);
    await_running(coroutine, true);
}

void reel_coroutine_free(reel_coroutine *coroutine) {
    if (!coroutine)
        return;
    while (reel_coroutine_resume(coroutine))
        continue;
    (void)pthread_join(coroutine->thread, NULL);
    (void)pthread_cond_destroy(&coroutine->changed);
    (void)pthread_mutex_destroy(&coroutine->lock);
    free(coroutine);
}
