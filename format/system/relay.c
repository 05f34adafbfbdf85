#define _GNU_SOURCE /* processor affinity */
#include "format/system/relay.h"

#include <sched.h>
#include <signal.h>
#include <stdint.h>

enum {
    YIELDS_BEFORE_SLEEP = 1000
};

static void *work(void *context) {
    reel_relay *relay = context;
    (void)pthread_mutex_lock(&relay->lock);
    for (bool goes_on = true; goes_on && !relay->stopping;) {
        size_t turn = relay->done;
        if (turn == relay->given) {
            (void)pthread_cond_wait(&relay->changed, &relay->lock);
            continue;
        }
        (void)pthread_mutex_unlock(&relay->lock);
        goes_on = relay->take_turn(relay->context, turn);
        (void)pthread_mutex_lock(&relay->lock);
        relay->done = turn + 1;
        (void)pthread_cond_signal(&relay->changed);
    }
    (void)pthread_mutex_unlock(&relay->lock);
    return NULL;
}

/* Left to itself, the scheduler often runs a short-lived worker in turns with its owner. */
static void keep_off_this_processor(pthread_attr_t *attributes) {
#ifdef __GLIBC__
    cpu_set_t allowed;
    int own = sched_getcpu();
    if (own < 0 || sched_getaffinity(0, sizeof allowed, &allowed) != 0 || CPU_COUNT(&allowed) < 2)
        return;
    CPU_CLR((size_t)own, &allowed);
    (void)pthread_attr_setaffinity_np(attributes, sizeof allowed, &allowed);
#else
    (void)attributes;
#endif
}

bool reel_relay_start(reel_relay *relay, reel_turn_fn take_turn, void *context, size_t turns) {
    *relay = (reel_relay){.take_turn = take_turn,
                          .context = context,
                          .lock = PTHREAD_MUTEX_INITIALIZER,
                          .changed = PTHREAD_COND_INITIALIZER,
                          .given = turns};
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    keep_off_this_processor(&attributes);
    /* Signals stay with the program's own threads, but for faults that the worker causes. */
    sigset_t blocked;
    sigset_t before;
    (void)sigfillset(&blocked);
    (void)sigdelset(&blocked, SIGBUS);
    (void)sigdelset(&blocked, SIGSEGV);
    (void)pthread_sigmask(SIG_SETMASK, &blocked, &before);
    bool started = pthread_create(&relay->worker, &attributes, work, relay) == 0;
    (void)pthread_sigmask(SIG_SETMASK, &before, NULL);
    (void)pthread_attr_destroy(&attributes);
    return started;
}

void reel_relay_give(reel_relay *relay, size_t turns) {
    (void)pthread_mutex_lock(&relay->lock);
    relay->given += turns;
    (void)pthread_mutex_unlock(&relay->lock);
    (void)pthread_cond_signal(&relay->changed);
}

/* By difference, because the count can wrap where size_t has 32 bits. */
static bool is_done(const reel_relay *relay, size_t turn) {
    return relay->done - turn - 1 < SIZE_MAX / 2;
}

/* A turn takes less time than falling asleep and being woken, so that is the last resort. */
void reel_relay_await(reel_relay *relay, size_t turn) {
    for (int yields = 0; yields < YIELDS_BEFORE_SLEEP; yields++) {
        if (is_done(relay, turn))
            return;
        (void)sched_yield();
    }
    (void)pthread_mutex_lock(&relay->lock);
    while (!is_done(relay, turn))
        (void)pthread_cond_wait(&relay->changed, &relay->lock);
    (void)pthread_mutex_unlock(&relay->lock);
}

void reel_relay_stop(reel_relay *relay) {
    (void)pthread_mutex_lock(&relay->lock);
    relay->stopping = true;
    (void)pthread_mutex_unlock(&relay->lock);
    (void)pthread_cond_signal(&relay->changed);
    (void)pthread_join(relay->worker, NULL);
    (void)pthread_cond_destroy(&relay->changed);
    (void)pthread_mutex_destroy(&relay->lock);
}
