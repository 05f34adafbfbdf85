#include "reader/input/ahead.h"

#include <stdlib.h>

#include "format/system/relay.h"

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

/* The worker alone touches `source`. */
typedef struct {
    reel_input *source;
    reel_relay relay;
    size_t taken;
    reel_error error; /* of the last piece */
    piece pieces[PIECES];
} ahead;

static bool make_piece(void *context, size_t turn) {
    ahead *state = context;
    piece *made = &state->pieces[turn % PIECES];
    reel_buffer room = {.data = made->bytes + HEADROOM_BYTES, .capacity = PIECE_BYTES};
    made->status = reel_input_decode_into(state->source, &room, &state->error);
    made->length = room.length;
    made->raw_offset = reel_input_raw(state->source)->offset;
    made->is_last = made->status != REEL_OK || state->source->ended;
    return !made->is_last;
}

static reel_status take_piece(reel_input *input, reel_error *error) {
    ahead *state = input->state;
    reel_relay_await(&state->relay, state->taken);
    piece *taken = &state->pieces[state->taken % PIECES];
    input->inner->offset = taken->raw_offset;
    if (taken->status != REEL_OK) {
        if (error)
            *error = state->error;
        return taken->status;
    }
    char *start = taken->bytes + HEADROOM_BYTES;
    if (input->length <= HEADROOM_BYTES) {
        input->data = memcpy(start - input->length, input->data, input->length);
    } else {
        REEL_TRY(reel_input_make_room(input, taken->length, error));
        memcpy(input->buffer.data + input->length, start, taken->length);
    }
    input->length += taken->length;
    input->ended = taken->is_last;
    if (state->taken && state->taken % PIECES_GIVEN_AT_ONCE == 0)
        reel_relay_give(&state->relay, PIECES_GIVEN_AT_ONCE);
    state->taken++;
    return REEL_OK;
}

static void stop(void *context) {
    ahead *state = context;
    reel_relay_stop(&state->relay);
    reel_input_close(state->source);
    free(state);
}

reel_status reel_input_decode_ahead(reel_input **input, reel_error *error) {
    static const reel_decoder decoder = {.lengthen = take_piece, .destroy = stop};
    ahead *state = malloc(sizeof *state);
    if (!state)
        return reel_fail_memory(error);
    state->source = *input;
    state->taken = 0;
    /* It has no bytes. It stands in for the file, so that positions can be reported. */
    reel_input *stand_in = reel_input_open_memory(NULL, 0, error);
    if (!stand_in || !reel_relay_start(&state->relay, make_piece, state, PIECES)) {
        free(state);
        reel_input_close(stand_in);
        return stand_in ? REEL_OK : REEL_ERROR_MEMORY;
    }
    *input = stand_in;
    return reel_input_decode(input, &decoder, state, error);
}
