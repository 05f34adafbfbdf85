/* What `top` shows, before it is written as a table or as JSON. */
#ifndef REEL_RANKING_H
#define REEL_RANKING_H

#include "convert/text/frames.h"
#include "convert/tree/tree.h"

typedef struct {
    const reel_profile *profile;
    reel_grid_settings grid;
    reel_weights *frames; /* by frame id */
    reel_ids rows;        /* the frames to show, in order */
    int64_t idle_samples; /* -1 if the input records no states */
    /* With --callers only: */
    bool shows_calls;
    reel_call_graph graph;
    reel_weights *calls;    /* by call id */
    reel_ids neighbours[2]; /* call ids, by callee and by caller, and then by falling weight */
} reel_ranking;

enum {
    REEL_CALLERS,
    REEL_CALLEES
};

typedef struct {
    uint32_t frame;
    int64_t weight;
} reel_neighbour;

/* Steps through a frame's callers or callees, heaviest first. Start with `*place` 0. */
bool reel_next_neighbour(const reel_ranking *ranking, uint32_t frame, int direction, size_t *place,
                         reel_neighbour *neighbour);

reel_status reel_put_ranking_table(const reel_ranking *ranking, reel_buffer *out,
                                   reel_error *error);
void reel_put_ranking_json(const reel_ranking *ranking, reel_buffer *out);

#endif
