#include "reader/input/ahead.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>

enum {
    PIECES = 8,
    PIECE_BYTES = 1 << 17
};

typedef struct {
    size_t length;
    uint64_t raw_offset; /* how far the file had been read by its end */
    bool is_last;
    reel_status status;
    char bytes[PIECE_BYTES];
} piece;

/* The worker alone touches `source`, and the pieces from `made` up to `taken` + PIECES. */
typedef struct {
    reel_input *source;
    pthread_t worker;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    uint64_t made, taken;
    bool stopping;
    reel_error error; /* of the last piece */
    piece pieces[PIECES];
} ahead;

static void make_piece(ahead *state, piece *made) {
    reel_input *source = state->source;
    made->status = reel_input_fill(source, 1, &state->error);
    made->length = source->length < PIECE_BYTES ? source->length : PIECE_BYTES;
    memcpy(made->bytes, source->data, made->length);
    reel_input_consume(source, made->length);
    made->raw_offset = reel_input_raw(source)->offset;
    made->is_last = made->status != REEL_OK || (source->ended && !source->length);
}

static void *work(void *context) {
    ahead *state = context;
    for (bool is_done = false; !is_done;) {
        piece *made = &state->pieces[state->made % PIECES];
        make_piece(state, made);
        is_done = made->is_last;
        (void)pthread_mutex_lock(&state->lock);
        state->made++;
        (void)pthread_cond_signal(&state->changed);
        while (!is_done && !state->stopping && state->made - state->taken == PIECES)
            (void)pthread_cond_wait(&state->changed, &state->lock);
        is_done = is_done || state->stopping;
        (void)pthread_mutex_unlock(&state->lock);
    }
    return NULL;
}

static reel_status take_piece(reel_input *input, reel_buffer *out, reel_error *error) {
    ahead *state = input->state;
    (void)pthread_mutex_lock(&state->lock);
    while (state->made == state->taken)
        (void)pthread_cond_wait(&state->changed, &state->lock);
    (void)pthread_mutex_unlock(&state->lock);
    const piece *taken = &state->pieces[state->taken % PIECES];
    reel_put(out, taken->bytes, taken->length);
    input->inner->offset = taken->raw_offset;
    input->ended = taken->is_last;
    if (taken->status != REEL_OK) {
        *error = state->error;
        return taken->status;
    }
    (void)pthread_mutex_lock(&state->lock);
    /* Waking the worker is slow, so it is woken for half of the pieces at once. */
    if (state->made - ++state->taken <= PIECES / 2)
        (void)pthread_cond_signal(&state->changed);
    (void)pthread_mutex_unlock(&state->lock);
    return out->failed ? reel_fail_memory(error) : REEL_OK;
}

static void release(ahead *state) {
    (void)pthread_cond_destroy(&state->changed);
    (void)pthread_mutex_destroy(&state->lock);
    free(state);
}

static void stop(void *context) {
    ahead *state = context;
    (void)pthread_mutex_lock(&state->lock);
    state->stopping = true;
    (void)pthread_cond_signal(&state->changed);
    (void)pthread_mutex_unlock(&state->lock);
    (void)pthread_join(state->worker, NULL);
    reel_input_close(state->source);
    release(state);
}

/* The program's signals stay with its own threads, but for the faults that the worker causes. */
static bool start(ahead *state) {
    sigset_t blocked;
    sigset_t before;
    (void)sigfillset(&blocked);
    (void)sigdelset(&blocked, SIGBUS);
    (void)sigdelset(&blocked, SIGSEGV);
    (void)pthread_sigmask(SIG_SETMASK, &blocked, &before);
    bool started = pthread_create(&state->worker, NULL, work, state) == 0;
    (void)pthread_sigmask(SIG_SETMASK, &before, NULL);
    return started;
}

reel_status reel_input_decode_ahead(reel_input **input, reel_error *error) {
    static const reel_decoder decoder = {take_piece, stop};
    ahead *state = malloc(sizeof *state);
    if (!state)
        return reel_fail_memory(error);
    state->source = *input;
    state->made = state->taken = 0;
    state->stopping = false;
    state->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    state->changed = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
    /* It has no bytes. It stands in for the file, so that positions can be reported. */
    reel_input *stand_in = reel_input_open_memory(NULL, 0, error);
    if (!stand_in || !start(state)) {
        release(state);
        reel_input_close(stand_in);
        return stand_in ? REEL_OK : REEL_ERROR_MEMORY;
    }
    *input = stand_in;
    return reel_input_decode(input, &decoder, state, error);
}
