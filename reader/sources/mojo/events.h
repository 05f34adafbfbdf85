/* The events that Austin's binary format, MOJO, is a stream of. */
#ifndef REEL_MOJO_EVENTS_H
#define REEL_MOJO_EVENTS_H

#include "reader/input/input.h"

#define REEL_MOJO_MAGIC "MOJ"

typedef enum {
    MOJO_NOTHING,       /* the window holds no whole event */
    MOJO_METADATA,      /* key, value */
    MOJO_STACK,         /* pid, interpreter (from version 3), thread; starts a sample */
    MOJO_FRAME,         /* key, file, function, line; from version 2, its end and columns */
    MOJO_INVALID_FRAME, /* the stack could not be read */
    MOJO_FRAME_REFERENCE,
    MOJO_KERNEL_FRAME,
    MOJO_GC,
    MOJO_IDLE,
    MOJO_TIME,
    MOJO_MEMORY,
    MOJO_STRING, /* key, text */
    MOJO_STRING_REFERENCE,
    MOJO_STACK_REPEAT, /* the thread's Python frames are those of its last sample */
    MOJO_TASK_STACK,   /* the frames up to the next time are of a suspended asyncio task */
    MOJO_TASK_WAITER,
    MOJO_EVENT_TYPES,
    MOJO_HEADER = 'M' /* version */
} reel_mojo_type;

/* Every event has its numbers first. What a version lacks is 0. */
typedef struct {
    reel_mojo_type type;
    uint64_t offset;
    size_t length;
    int64_t numbers[7];
    reel_string texts[2]; /* in the window */
} reel_mojo_event;

/* Reads the event at the start of the window, and leaves it there. */
reel_status reel_mojo_peek(const reel_input *input, int64_t version, reel_mojo_event *event,
                           reel_error *error);

#endif
