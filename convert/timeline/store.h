/* Every sample, kept on disk in blocks, to be read back thread by thread in order of time. */
#ifndef REEL_STORE_H
#define REEL_STORE_H

#include "format/base/array.h"
#include "format/io/cursor.h"
#include "format/io/sink.h"

typedef struct {
    int64_t time, weight;
    uint32_t stack;
    uint8_t state;
} reel_moment;

/* Moments of one thread, in order of time. */
typedef struct {
    uint64_t offset;
    int64_t first_time;
    uint32_t bytes;
} reel_block;

typedef struct {
    REEL_ARRAY(reel_block) blocks;
    reel_buffer waiting; /* the encoded moments that are in no block yet */
    int64_t first_waiting, last_waiting;
    bool unsorted; /* among those */
    int64_t earliest, latest;
    uint64_t count;
    uint8_t states; /* every bit that was ever set */
} reel_track;

/* Zero it and open `spool`. */
typedef struct {
    reel_sink *spool;
    REEL_ARRAY(reel_track) tracks;
    size_t waiting;
} reel_store;

/* The usual moment is one word: a step in time, the stack, a clear bit, and the state. Any other
 * has that bit set and a wider stack, and its step and weight follow. */
enum {
    MOMENT_IN_FULL = 1 << 8,
    MOMENT_STACK_SHIFT = 9,
    MOMENT_STEP_SHIFT = 32
};

static inline void reel_put_moment(reel_buffer *out, const reel_moment *moment, int64_t last_time) {
    uint64_t step = (uint64_t)(moment->time - last_time);
    if (!REEL_UNLIKELY(step >> MOMENT_STEP_SHIFT || moment->weight != 1 ||
                       moment->stack >> (MOMENT_STEP_SHIFT - MOMENT_STACK_SHIFT))) {
        reel_put_fixed(
            out, step << MOMENT_STEP_SHIFT | moment->stack << MOMENT_STACK_SHIFT | moment->state,
            8);
        return;
    }
    reel_put_fixed(
        out, (uint64_t)moment->stack << MOMENT_STACK_SHIFT | MOMENT_IN_FULL | moment->state, 8);
    reel_put_signed(out, moment->time - last_time);
    reel_put_signed(out, moment->weight);
}

/* `moment` holds the one before. */
static inline void reel_take_moment(reel_cursor *cursor, reel_moment *moment) {
    uint64_t word = reel_take_fixed(cursor, 8, false);
    bool is_full = REEL_UNLIKELY(word & MOMENT_IN_FULL);
    moment->state = (uint8_t)word;
    moment->stack = (uint32_t)((is_full ? word : (uint32_t)word) >> MOMENT_STACK_SHIFT);
    moment->time += is_full ? reel_take_signed(cursor) : (int64_t)(word >> MOMENT_STEP_SHIFT);
    moment->weight = is_full ? reel_take_signed(cursor) : 1;
}

/* The track must exist. Failures show in reel_store_spill. */
static inline void reel_store_add(reel_store *store, uint32_t track_id, const reel_moment *moment) {
    reel_track *track = &store->tracks.items[track_id];
    if (REEL_UNLIKELY(!track->waiting.length))
        track->first_waiting = track->last_waiting = moment->time;
    track->unsorted |= moment->time < track->last_waiting;
    reel_put_moment(&track->waiting, moment, track->last_waiting);
    track->last_waiting = moment->time;
    track->states |= moment->state;
    track->count++;
    store->waiting++;
}

/* Moves what waits to the disk: all of it, or only if there is much. */
reel_status reel_store_spill(reel_store *store, bool all, reel_error *error);
void reel_store_free(reel_store *store);

typedef struct {
    reel_buffer bytes;
    reel_cursor cursor;
    reel_moment next;
    uint64_t offset; /* decides ties, so that equal times keep their order */
} reel_open_block;

/* Zero it, and set `store` and `track`, which must have been spilled. */
typedef struct {
    reel_store *store;
    reel_track *track;
    size_t opened;
    REEL_ARRAY(reel_open_block) heap; /* the blocks that overlap the present */
} reel_track_reader;

/* Fills up to `*count` moments and sets `*count` to how many; 0 at the end. */
reel_status reel_read_track(reel_track_reader *reader, reel_moment *moments, size_t *count,
                            reel_error *error);
void reel_track_reader_free(reel_track_reader *reader);

#endif
