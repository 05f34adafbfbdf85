#include "reader/input/ahead.h"

#include <stdlib.h>

enum {
    PIECES = 8,
    PIECES_GIVEN_AT_ONCE = 2, /* because waking the worker is slow */
    PIECE_BYTES = 1 << 17,
    HEADROOM_BYTES = 1 << 12
};

typedef struct {
    size_t length;
    uint64_t raw_offset; /* how far the file had been read by its end */
    bool is_last;
    reel_status status;
    /* The rest of the last window goes in the headroom, so that the piece need not be copied. */
    _Alignas(16) char bytes[HEADROOM_BYTES + PIECE_BYTES];
} piece;

/* Only the tasks touch `source`. */
typedef struct {
    reel_input *source;
    atomic_bool has_ended;
    reel_queue queue;
    reel_error error; /* of the last piece */
    piece pieces[PIECES];
} ahead;

static void make_piece(void *context, size_t task) {
    ahead *state = context;
    if (state->has_ended)
        return;
    piece *made = &state->pieces[task % PIECES];
    reel_buffer room = {.data = made->bytes + HEADROOM_BYTES, .capacity = PIECE_BYTES};
    made->status = reel_input_decode_into(state->source, &room, &state->error);
    made->length = room.length;
    made->raw_offset = reel_input_raw(state->source)->offset;
    made->is_last = made->status != REEL_OK || state->source->ended;
    state->has_ended = made->is_last;
}

static reel_status take_piece(reel_input *input, reel_error *error) {
    ahead *state = input->state;
    size_t task = state->queue.taken;
    piece *taken = &state->pieces[task % PIECES];
    if (!input->damage.code) {
        reel_queue_take(&state->queue);
        input->inner->offset = taken->raw_offset;
        if (taken->status != REEL_OK)
            input->damage = state->error;
    }
    if (input->damage.code && error)
        *error = input->damage;
    REEL_TRY(input->damage.code);
    char *start = taken->bytes + HEADROOM_BYTES;
    if (input->length <= HEADROOM_BYTES) {
        input->data = memcpy(start - input->length, input->data, input->length);
    } else {
        REEL_TRY(reel_input_make_room(input, taken->length, error));
        memcpy(input->buffer.data + input->length, start, taken->length);
    }
    input->length += taken->length;
    input->ended = taken->is_last;
    if (task && task % PIECES_GIVEN_AT_ONCE == 0 && !state->has_ended)
        reel_queue_give(&state->queue, PIECES_GIVEN_AT_ONCE);
    return REEL_OK;
}

static void stop(void *context) {
    ahead *state = context;
    reel_queue_close(&state->queue);
    reel_input_close(state->source);
    free(state);
}

reel_status reel_input_decode_ahead(reel_input **input, reel_workers *workers, reel_error *error) {
    static const reel_decoder decoder = {.lengthen = take_piece, .destroy = stop};
    ahead *state = malloc(sizeof *state);
    if (!state)
        return reel_fail_memory(error);
    /* It has no bytes. It stands in for the file, so that positions can be reported. */
    reel_input *stand_in = reel_input_open_memory(NULL, 0, error);
    if (!stand_in) {
        free(state);
        return REEL_ERROR_MEMORY;
    }
    state->source = *input;
    state->has_ended = false;
    state->queue =
        (reel_queue){.workers = workers, .run = make_piece, .context = state, .is_serial = true};
    reel_queue_give(&state->queue, PIECES);
    *input = stand_in;
    return reel_input_decode(input, &decoder, state, error);
}
