#include "format/io/behind.h"

#include <stdlib.h>

#include "format/system/relay.h"

enum {
    BLOCKS = 3
};

typedef struct {
    reel_buffer bytes;
    int failure;
} block;

struct reel_behind {
    reel_relay relay;
    reel_write_fn write;
    void *user;
    size_t given;
    int failure; /* the worker's own */
    block blocks[BLOCKS];
};

static bool write_block(void *context, size_t turn) {
    struct reel_behind *behind = context;
    block *own = &behind->blocks[turn % BLOCKS];
    if (!behind->failure)
        behind->failure = behind->write(behind->user, own->bytes.data, own->bytes.length);
    own->failure = behind->failure;
    return true;
}

static block *await_block(reel_sink *sink, size_t turn) {
    block *written = &sink->behind->blocks[turn % BLOCKS];
    reel_relay_await(&sink->behind->relay, turn);
    if (!sink->failure)
        sink->failure = written->failure;
    return written;
}

static bool start(reel_sink *sink) {
    struct reel_behind *behind = calloc(1, sizeof *behind);
    if (behind) {
        behind->write = sink->write;
        behind->user = sink->user;
    }
    if (behind && reel_relay_start(&behind->relay, write_block, behind, 0))
        sink->behind = behind;
    else
        free(behind);
    return sink->behind;
}

/* The full buffer and an empty block trade their memory, so that only the tail is copied. */
static bool hand_over(reel_sink *sink, size_t length) {
    if (!sink->behind && !start(sink))
        return false;
    struct reel_behind *behind = sink->behind;
    reel_buffer *full = &sink->buffer;
    block *next = behind->given < BLOCKS ? &behind->blocks[behind->given]
                                         : await_block(sink, behind->given - BLOCKS);
    reel_buffer empty = {.data = next->bytes.data, .capacity = next->bytes.capacity};
    if (!reel_buffer_room(&empty, full->capacity))
        return false;
    reel_put(&empty, full->data + length, full->length - length);
    empty.drain = full->drain;
    next->bytes = (reel_buffer){.data = full->data, .length = length, .capacity = full->capacity};
    *full = empty;
    behind->given++;
    reel_relay_give(&behind->relay, 1);
    return true;
}

static void stop(reel_sink *sink) {
    struct reel_behind *behind = sink->behind;
    if (!behind)
        return;
    if (behind->given)
        (void)await_block(sink, behind->given - 1);
    reel_relay_stop(&behind->relay);
    for (size_t i = 0; i < BLOCKS; i++)
        free(behind->blocks[i].bytes.data);
    free(behind);
    sink->behind = NULL;
}

void reel_sink_write_behind(reel_sink *sink) {
    static const reel_sink_helper helper = {hand_over, stop};
    sink->helper = &helper;
}
