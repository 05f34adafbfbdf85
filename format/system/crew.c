#include "format/system/crew.h"

#include <stdlib.h>

#include "format/system/thread.h"

typedef struct {
    reel_crew crew; /* first, so that its calls find the rest */
    pthread_mutex_t lock;
    pthread_cond_t changed;
    reel_errand *offered; /* until a member takes it up */
    size_t started, busy;
    bool is_dismissed;
    pthread_t members[];
} crew_state;

static void *work(void *context) {
    crew_state *state = context;
    (void)pthread_mutex_lock(&state->lock);
    while (state->offered || !state->is_dismissed) {
        reel_errand *errand = state->offered;
        if (!errand) {
            (void)pthread_cond_wait(&state->changed, &state->lock);
            continue;
        }
        state->offered = NULL;
        (void)pthread_mutex_unlock(&state->lock);
        errand->run(errand->context);
        (void)pthread_mutex_lock(&state->lock);
        errand->is_done = true;
        state->busy--;
        (void)pthread_cond_broadcast(&state->changed);
    }
    (void)pthread_mutex_unlock(&state->lock);
    return NULL;
}

static bool offer(reel_crew *crew, reel_errand *errand) {
    crew_state *state = (crew_state *)crew;
    (void)pthread_mutex_lock(&state->lock);
    if (state->busy == state->started && state->started < crew->size)
        state->started +=
            reel_start_thread(&state->members[state->started], work, state, crew->size == 1);
    bool is_taken = state->busy < state->started && !state->offered;
    if (is_taken) {
        errand->is_done = false;
        state->offered = errand;
        state->busy++;
        (void)pthread_cond_broadcast(&state->changed);
    }
    (void)pthread_mutex_unlock(&state->lock);
    return is_taken;
}

static void await(reel_crew *crew, const reel_errand *errand) {
    crew_state *state = (crew_state *)crew;
    (void)pthread_mutex_lock(&state->lock);
    while (!errand->is_done)
        (void)pthread_cond_wait(&state->changed, &state->lock);
    (void)pthread_mutex_unlock(&state->lock);
}

static void dismiss(reel_crew *crew) {
    crew_state *state = (crew_state *)crew;
    (void)pthread_mutex_lock(&state->lock);
    state->is_dismissed = true;
    (void)pthread_cond_broadcast(&state->changed);
    (void)pthread_mutex_unlock(&state->lock);
    for (size_t i = 0; i < state->started; i++)
        (void)pthread_join(state->members[i], NULL);
    (void)pthread_cond_destroy(&state->changed);
    (void)pthread_mutex_destroy(&state->lock);
    free(state);
}

reel_crew *reel_crew_create(size_t size) {
    crew_state *state = size ? malloc(sizeof *state + size * sizeof(pthread_t)) : NULL;
    if (!state)
        return NULL;
    *state = (crew_state){.crew = {size, offer, await, dismiss},
                          .lock = PTHREAD_MUTEX_INITIALIZER,
                          .changed = PTHREAD_COND_INITIALIZER};
    return &state->crew;
}
