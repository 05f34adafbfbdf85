/* Weights on the prefix tree of stacks, and their sums by frame. Nothing recurses. */
#ifndef REEL_TREE_H
#define REEL_TREE_H

#include "convert/tree/profile.h"

typedef struct {
    int64_t self, total;
} reel_weights;

/* One entry for each stack id, with `self` from the profile's rows and `total` summed; NULL when
 * memory runs out. The caller frees it. */
reel_weights *reel_weigh_stacks(const reel_profile *profile, uint32_t metric);

/* Sets each stack's `total` from the `self` of it and its descendants. */
void reel_sum_totals(const reel_tables *tables, reel_weights *stacks);

/* The children of stack s are ids[starts[s]] up to ids[starts[s + 1]], in order of id. */
typedef struct {
    uint32_t *starts, *ids;
} reel_children;

/* False when memory runs out. Free them either way. */
bool reel_list_children(reel_children *children, const reel_tables *tables);
void reel_children_free(reel_children *children);

/* Sums stacks by a key that each has, below `key_count`. A key that recurs within a stack adds to
 * its total once, so no total passes 100%. `keys` NULL takes each stack's frame as its key.
 * NULL when memory runs out; the caller frees the result. */
reel_weights *reel_weigh_keys(const reel_tables *tables, const reel_weights *stacks,
                              const uint32_t *keys, size_t key_count);

/* The same by frame, straight from a profile. */
reel_weights *reel_weigh_frames(const reel_profile *profile, uint32_t metric);

/* The samples that were not running, or -1 if the profile does not tell states apart. */
int64_t reel_count_idle(const reel_profile *profile);

/* For each stack, whether none of its callers has its frame, so that its total adds to that
 * frame's. NULL when memory runs out; the caller frees the result. */
bool *reel_find_outermost(const reel_tables *tables);

/* Appends every frame once, in the order in which CPython's collectors meet them: by row, and
 * within a stack from the innermost. False when memory runs out. */
bool reel_frames_in_order_seen(const reel_profile *profile, reel_ids *frames);

typedef struct {
    uint32_t caller, callee; /* frame ids; a root's caller is 0 */
} reel_call;

/* The distinct calls, and for each stack the one that leads to it. */
typedef struct {
    REEL_SET(reel_call) calls;
    uint32_t *call_of_stack;
} reel_call_graph;

/* False when memory runs out. Free the graph either way. */
bool reel_list_calls(reel_call_graph *graph, const reel_tables *tables);
void reel_call_graph_free(reel_call_graph *graph);

#endif
