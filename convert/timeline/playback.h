/* Reading one thread's samples back from the store, in order of time. */
#ifndef REEL_PLAYBACK_H
#define REEL_PLAYBACK_H

#include "convert/timeline/store.h"

#define REEL_MOMENTS_AT_ONCE 512

/* Some moments, and then up to MOST_REPEATS samples that differ from the last only in time. */
typedef struct {
    reel_moment moments[REEL_MOMENTS_AT_ONCE];
    size_t count, repeats;
    const uint8_t *steps;
    int64_t last_time;
} reel_stretch;

static inline uint32_t reel_repeat_step(const reel_stretch *stretch, size_t repeat) {
    return (uint32_t)reel_load(stretch->steps + repeat * REPEAT_BYTES, REPEAT_BYTES, false);
}

typedef void (*reel_stretch_fn)(void *context, const reel_stretch *stretch);

/* The store must have been spilled. It stops early if `out`, where `take` writes, has failed or
 * is asked to stop. */
reel_status reel_play_track(reel_store *store, uint32_t thread, reel_sink *out,
                            reel_stretch_fn take, void *context, reel_error *error);

#endif
