#include "format/system/relay.h"

#include <sched.h>
#include <stdint.h>

#include "format/system/thread.h"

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

bool reel_relay_start(reel_relay *relay, reel_turn_fn take_turn, void *context, size_t turns) {
    *relay = (reel_relay){.take_turn = take_turn,
                          .context = context,
                          .lock = PTHREAD_MUTEX_INITIALIZER,
                          .changed = PTHREAD_COND_INITIALIZER,
                          .given = turns};
    return reel_start_thread(&relay->worker, work, relay, true);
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
