/* A thread's samples as they wait on the disk. */
#ifndef REEL_MOMENTS_H
#define REEL_MOMENTS_H

#include "format/io/buffer.h"
#include "format/io/cursor.h"

typedef struct {
    int64_t time, weight;
    uint32_t stack;
    uint8_t state;
} reel_moment;

/* The usual moment is one word: a step in time, the stack, a clear bit, and the state. Any other
 * has that bit set, a wider stack and a number of repeats. Its step and weight follow, and then a
 * step for each repeat, which is the same in all else. */
enum {
    MOMENT_IN_FULL = 1 << 8,
    MOMENT_STACK_SHIFT = 9,
    MOMENT_STEP_SHIFT = 32,
    MOMENT_REPEATS_SHIFT = 48,
    MOMENT_SHORT_STACKS = 1 << (MOMENT_STEP_SHIFT - MOMENT_STACK_SHIFT),
    MOMENT_BYTES = 8,
    REPEAT_BYTES = 4,
    MOST_REPEATS = 2048
};

static inline bool reel_is_usual_moment(const reel_moment *moment, int64_t last_time) {
    return (uint64_t)(moment->time - last_time) <= UINT32_MAX && moment->weight == 1 &&
           moment->stack < MOMENT_SHORT_STACKS;
}

static inline uint64_t reel_usual_moment(const reel_moment *moment, int64_t last_time) {
    return (uint64_t)(moment->time - last_time) << MOMENT_STEP_SHIFT |
           moment->stack << MOMENT_STACK_SHIFT | moment->state;
}

/* The caller puts the repeats' steps. */
static inline void reel_put_moment(reel_buffer *out, const reel_moment *moment, int64_t last_time,
                                   size_t repeats) {
    if (!repeats && reel_is_usual_moment(moment, last_time)) {
        reel_put_fixed(out, reel_usual_moment(moment, last_time), MOMENT_BYTES);
        return;
    }
    reel_put_fixed(out,
                   (uint64_t)repeats << MOMENT_REPEATS_SHIFT |
                       (uint64_t)moment->stack << MOMENT_STACK_SHIFT | MOMENT_IN_FULL |
                       moment->state,
                   MOMENT_BYTES);
    reel_put_signed(out, moment->time - last_time);
    reel_put_signed(out, moment->weight);
}

/* `moment` holds the one before. Returns the number of repeats, whose steps come next. */
static inline size_t reel_take_moment(reel_cursor *cursor, reel_moment *moment) {
    uint64_t word = reel_take_fixed(cursor, MOMENT_BYTES, false);
    moment->state = (uint8_t)word;
    if (!REEL_UNLIKELY(word & MOMENT_IN_FULL)) {
        moment->stack = (uint32_t)word >> MOMENT_STACK_SHIFT;
        moment->time += (int64_t)(word >> MOMENT_STEP_SHIFT);
        moment->weight = 1;
        return 0;
    }
    moment->stack = (uint32_t)(word >> MOMENT_STACK_SHIFT);
    moment->time += reel_take_signed(cursor);
    moment->weight = reel_take_signed(cursor);
    return (size_t)(word >> MOMENT_REPEATS_SHIFT);
}

/* Goes through encoded moments one sample at a time. Start it with the first one's time. */
typedef struct {
    reel_cursor cursor;
    reel_moment moment;
    size_t repeats;
} reel_moment_walk;

/* False at the end. */
static inline bool reel_next_moment(reel_moment_walk *walk) {
    if (!reel_cursor_left(&walk->cursor))
        return false;
    if (walk->repeats) {
        walk->repeats--;
        walk->moment.time += (int64_t)reel_take_fixed(&walk->cursor, REPEAT_BYTES, false);
    } else {
        walk->repeats = reel_take_moment(&walk->cursor, &walk->moment);
    }
    return true;
}

#endif
