/* Carries ids from one set of tables into another, each on its first use and once only.
 * Failures are remembered in the destination: see reel_tables_check. */
#ifndef REEL_REMAP_H
#define REEL_REMAP_H

#include "format/model/rows.h"
#include "format/model/tables.h"

#define REEL_DROP_FRAME UINT32_MAX

typedef struct reel_remap reel_remap;

/* Gives the destination's frame for one of the source's, or REEL_DROP_FRAME. */
typedef uint32_t (*reel_frame_mapper)(reel_remap *remap, uint32_t frame);

/* Gives the destination's stack that one of the source's frames makes of the stack `caller`. */
typedef uint32_t (*reel_call_mapper)(reel_remap *remap, uint32_t caller, uint32_t frame);

/* Zero it, set `to` and the optional fields, and call reel_remap_attach with every batch. */
struct reel_remap {
    reel_tables *to;
    reel_frame_mapper map_frame; /* optional: NULL is reel_remap_copy_frame */
    reel_call_mapper map_call;   /* optional: for a frame that may become several */
    /* Optional, in the same way. That for labels gives the set of one label and `rest`. */
    uint32_t (*map_string)(reel_remap *remap, uint32_t string);
    uint32_t (*map_thread)(reel_remap *remap, uint32_t thread);
    uint32_t (*map_label)(reel_remap *remap, uint32_t label, uint32_t rest);
    void *context; /* optional: for those */
    const reel_tables *from;
    /* For each source id, the destination's id plus one; 0 until it is first used. */
    reel_ids strings, functions, mappings, frames, stacks, threads, labels;
    reel_ids pending;
};

/* Makes room for the ids that `from` has now. */
reel_status reel_remap_attach(reel_remap *remap, const reel_tables *from, reel_error *error);
/* Forgets every id, when those of either side end. */
void reel_remap_forget(reel_remap *remap);
void reel_remap_free(reel_remap *remap);

uint32_t reel_remap_string(reel_remap *remap, uint32_t id);
uint32_t reel_remap_function(reel_remap *remap, uint32_t id);
/* The destination's id for the mapping of one of the source's frames. */
uint32_t reel_remap_mapping_of(reel_remap *remap, uint32_t frame);
uint32_t reel_remap_copy_frame(reel_remap *remap, uint32_t id);
/* Through map_frame, so it may give REEL_DROP_FRAME. */
uint32_t reel_remap_frame(reel_remap *remap, uint32_t id);
uint32_t reel_remap_copy_label(reel_remap *remap, uint32_t id, uint32_t rest);
uint32_t reel_remap_labels(reel_remap *remap, uint32_t id);
uint32_t reel_remap_new_thread(reel_remap *remap, uint32_t id);
uint32_t reel_remap_new_stack(reel_remap *remap, uint32_t id);

static inline uint32_t reel_remap_thread(reel_remap *remap, uint32_t id) {
    uint32_t known = remap->threads.items[id];
    return known ? known - 1 : reel_remap_new_thread(remap, id);
}

static inline uint32_t reel_remap_stack(reel_remap *remap, uint32_t id) {
    uint32_t known = remap->stacks.items[id];
    return known ? known - 1 : reel_remap_new_stack(remap, id);
}

#endif
