#include "convert/tree/tree.h"

void reel_sum_totals(const reel_tables *tables, reel_weights *stacks) {
    for (size_t id = tables->stacks.count; id-- > 0;) {
        stacks[id].total += stacks[id].self;
        if (id)
            stacks[tables->stacks.items[id].parent].total += stacks[id].total;
    }
}

reel_weights *reel_weigh_stacks(const reel_profile *profile, uint32_t metric) {
    reel_weights *stacks = reel_calloc(profile->tables.stacks.count, sizeof *stacks);
    if (!stacks)
        return NULL;
    for (size_t row = 0; row < profile->rows.count; row++)
        stacks[profile->rows.items[row].stack].self += reel_profile_value(profile, row, metric);
    reel_sum_totals(&profile->tables, stacks);
    return stacks;
}

bool reel_list_children(reel_children *children, const reel_tables *tables) {
    uint32_t count = (uint32_t)tables->stacks.count;
    uint32_t *starts = children->starts = reel_calloc((size_t)count + 2, sizeof *starts);
    children->ids = reel_calloc(count, sizeof *children->ids);
    if (!starts || !children->ids)
        return false;
    for (uint32_t id = 1; id < count; id++)
        starts[reel_node_at(tables, id)->parent + 2]++;
    for (uint32_t id = 0; id < count; id++)
        starts[id + 2] += starts[id + 1];
    for (uint32_t id = 1; id < count; id++)
        children->ids[starts[reel_node_at(tables, id)->parent + 1]++] = id;
    return true;
}

void reel_children_free(reel_children *children) {
    free(children->starts);
    free(children->ids);
}

/* In preorder a subtree is one range of places, so a stack lies under an earlier one with its key
 * exactly when that one's range has not ended. */
static bool *find_outermost_keys(const reel_tables *tables, const uint32_t *keys,
                                 size_t key_count) {
    uint32_t count = (uint32_t)tables->stacks.count;
    bool *is_outermost = reel_calloc(count, sizeof *is_outermost);
    uint32_t *ends = reel_calloc((size_t)count * 2 + key_count, sizeof *ends);
    if (!is_outermost || !ends) {
        free(is_outermost);
        free(ends);
        return NULL;
    }
    uint32_t *preorder = ends + count;
    uint32_t *covered_until = preorder + count;
    /* `ends` first counts descendants, then is each stack's next free place, and so its end. */
    for (uint32_t id = count - 1; id > 0; id--)
        ends[reel_node_at(tables, id)->parent] += ends[id] + 1;
    ends[0] = 1;
    for (uint32_t id = 1; id < count; id++) {
        uint32_t *next_free = &ends[reel_node_at(tables, id)->parent];
        uint32_t place = *next_free;
        *next_free += ends[id] + 1;
        ends[id] = place + 1;
        preorder[place] = id;
    }
    for (uint32_t place = 1; place < count; place++) {
        uint32_t id = preorder[place];
        uint32_t key = keys ? keys[id] : reel_node_at(tables, id)->frame;
        if (place >= covered_until[key]) {
            is_outermost[id] = true;
            covered_until[key] = ends[id];
        }
    }
    free(ends);
    return is_outermost;
}

bool *reel_find_outermost(const reel_tables *tables) {
    return find_outermost_keys(tables, NULL, tables->frames.count);
}

reel_weights *reel_weigh_keys(const reel_tables *tables, const reel_weights *stacks,
                              const uint32_t *keys, size_t key_count) {
    bool *is_outermost = find_outermost_keys(tables, keys, key_count);
    reel_weights *sums = is_outermost ? reel_calloc(key_count, sizeof *sums) : NULL;
    for (uint32_t id = 1; sums && id < tables->stacks.count; id++) {
        reel_weights *sum = &sums[keys ? keys[id] : reel_node_at(tables, id)->frame];
        sum->self += stacks[id].self;
        sum->total += is_outermost[id] ? stacks[id].total : 0;
    }
    free(is_outermost);
    return sums;
}

bool reel_frames_in_order_seen(const reel_profile *profile, reel_ids *frames) {
    const reel_tables *tables = &profile->tables;
    bool *seen_stacks = reel_calloc(tables->stacks.count + tables->frames.count, sizeof(bool));
    if (!seen_stacks || !REEL_RESERVE(*frames, tables->frames.count)) {
        free(seen_stacks);
        return false;
    }
    bool *seen_frames = seen_stacks + tables->stacks.count;
    for (size_t row = 0; row < profile->rows.count; row++) {
        for (uint32_t id = profile->rows.items[row].stack; id && !seen_stacks[id];
             id = reel_node_at(tables, id)->parent) {
            uint32_t frame = reel_node_at(tables, id)->frame;
            if (!seen_frames[frame])
                frames->items[frames->count++] = frame;
            seen_stacks[id] = seen_frames[frame] = true;
        }
    }
    free(seen_stacks);
    return true;
}

reel_weights *reel_weigh_frames(const reel_profile *profile, uint32_t metric) {
    reel_weights *stacks = reel_weigh_stacks(profile, metric);
    reel_weights *frames =
        stacks ? reel_weigh_keys(&profile->tables, stacks, NULL, profile->tables.frames.count)
               : NULL;
    free(stacks);
    return frames;
}

int64_t reel_count_idle(const reel_profile *profile) {
    if (!(profile->shape.columns & REEL_COLUMN_STATES))
        return -1;
    int64_t idle = 0;
    for (size_t row = 0; row < profile->rows.count; row++)
        if (!reel_is_running((uint8_t)profile->rows.items[row].state))
            idle += reel_profile_value(profile, row, 0);
    return idle;
}

bool reel_list_calls(reel_call_graph *graph, const reel_tables *tables) {
    *graph =
        (reel_call_graph){.call_of_stack = reel_calloc(tables->stacks.count, sizeof(uint32_t))};
    if (!graph->call_of_stack)
        return false;
    for (uint32_t id = 1; id < tables->stacks.count; id++) {
        const reel_stack *node = reel_node_at(tables, id);
        reel_call call = {reel_node_at(tables, node->parent)->frame, node->frame};
        if (!REEL_INTERN(graph->calls, &call, &graph->call_of_stack[id]))
            return false;
    }
    return true;
}

void reel_call_graph_free(reel_call_graph *graph) {
    REEL_SET_FREE(graph->calls);
    free(graph->call_of_stack);
}
