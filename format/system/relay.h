/* A second thread that works through numbered turns, in order, as its owner gives them. With a ring
 * of buffers, turn n stands for buffer n modulo their number. */
#ifndef REEL_RELAY_H
#define REEL_RELAY_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

/* Returns false to refuse any more turns. */
typedef bool (*reel_turn_fn)(void *context, size_t turn);

typedef struct {
    reel_turn_fn take_turn;
    void *context;
    pthread_t worker;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    size_t given;
    atomic_size_t done;
    bool stopping;
} reel_relay;

/* False if no thread can be started, and then there is nothing to stop. */
bool reel_relay_start(reel_relay *relay, reel_turn_fn take_turn, void *context, size_t turns);
void reel_relay_give(reel_relay *relay, size_t turns);
/* Waits for the end of a turn that was given and not refused. Its writes are visible afterwards. */
void reel_relay_await(reel_relay *relay, size_t turn);
/* Drops the turns that have not begun. */
void reel_relay_stop(reel_relay *relay);

#endif
