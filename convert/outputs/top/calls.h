/* For --callers: who calls each frame, and what it calls. */
#ifndef REEL_TOP_CALLS_H
#define REEL_TOP_CALLS_H

#include "convert/outputs/top/ranking.h"

typedef enum {
    REEL_CALLERS,
    REEL_CALLEES,
    REEL_DIRECTIONS
} reel_direction;

typedef struct {
    uint32_t frame;     /* that is asked about */
    uint32_t neighbour; /* its caller or callee */
    int64_t weight, time;
} reel_call_end;

/* Each direction's are in order of `frame`, and then of falling weight. */
typedef struct {
    reel_call_end *ends[REEL_DIRECTIONS];
    size_t counts[REEL_DIRECTIONS];
} reel_calls;

/* Finds those of the ranking's rows. Zero `calls` first, and free it whatever the result. */
reel_status reel_find_calls(reel_calls *calls, const reel_ranking *ranking, reel_error *error);
/* A frame's callers or callees, heaviest first. */
const reel_call_end *reel_calls_of(const reel_calls *calls, uint32_t frame,
                                   reel_direction direction, size_t *count);
void reel_calls_free(reel_calls *calls);

#endif
