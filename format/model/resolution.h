/* Which times a reel_time_resolution tells apart. A source may fold samples within one step. */
#ifndef REEL_RESOLUTION_H
#define REEL_RESOLUTION_H

#include <stackreel/format.h>

typedef struct {
    reel_time_resolution resolution; /* not exact */
    int64_t origin_ns;
    uint64_t step_start_ns, step_ns; /* the step last asked about, since the origin */
} reel_time_grid;

/* How much later than `time_ns` a time may be, and still lie in the same step. */
static inline uint64_t reel_room_in_step_ns(reel_time_grid *grid, int64_t time_ns) {
    if (time_ns < grid->origin_ns)
        return 0;
    uint64_t elapsed_ns = (uint64_t)time_ns - (uint64_t)grid->origin_ns;
    if (elapsed_ns - grid->step_start_ns >= grid->step_ns) {
        uint64_t most_steps = grid->resolution.most_steps;
        grid->step_ns = grid->resolution.step_ns;
        while (most_steps && elapsed_ns / grid->step_ns >= most_steps && grid->step_ns <= INT64_MAX)
            grid->step_ns *= 2;
        grid->step_start_ns = elapsed_ns - elapsed_ns % grid->step_ns;
    }
    return grid->step_ns - (elapsed_ns - grid->step_start_ns) - 1;
}

#endif
