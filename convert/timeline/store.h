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

/* Steps are coded as differences, and the usual weight of 1 takes no room. */
static inline void reel_put_moment(reel_buffer *out, const reel_moment *moment, int64_t last_time) {
    reel_put_signed(out, moment->time - last_time);
    reel_put_varint(out, (uint64_t)moment->stack << 1 | (moment->weight != 1));
    reel_put_byte(out, moment->state);
    if (moment->weight != 1)
        reel_put_signed(out, moment->weight);
}

/* `moment` holds the one before. */
static inline void reel_take_moment(reel_cursor *cursor, reel_moment *moment) {
    moment->time += reel_take_signed(cursor);
    uint64_t stack = reel_take_varint(cursor);
    moment->stack = (uint32_t)(stack >> 1);
    moment->state = reel_take_byte(cursor);
    moment->weight = stack & 1 ? reel_take_signed(cursor) : 1;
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
