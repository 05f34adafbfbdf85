#include "format/model/remap.h"

/* New stacks hang from nodes all over the tree. Fetching those at once overlaps the waits. */
static void prefetch_parents(const reel_remap *remap, size_t first_new) {
    for (size_t id = first_new; id < remap->from->stacks.count; id++) {
        uint32_t known = remap->stacks.items[remap->from->stacks.items[id].parent];
        __builtin_prefetch(&remap->to->links.items[known - (known > 0)]);
        __builtin_prefetch(&remap->to->stacks.items[known - (known > 0)]);
    }
}

reel_status reel_remap_attach(reel_remap *remap, const reel_tables *from, reel_error *error) {
    size_t first_new = remap->stacks.count;
    remap->from = from;
    if (!REEL_EXTEND(remap->strings, from->strings.count) ||
        !REEL_EXTEND(remap->functions, from->functions.count) ||
        !REEL_EXTEND(remap->mappings, from->mappings.count) ||
        !REEL_EXTEND(remap->frames, from->frames.count) ||
        !REEL_EXTEND(remap->stacks, from->stacks.count) ||
        !REEL_EXTEND(remap->threads, from->threads.count) ||
        !REEL_EXTEND(remap->labels, from->labels.count))
        return reel_fail_memory(error);
    /* The empty entries end every chain, and are the same on both sides. */
    remap->stacks.items[0] = remap->labels.items[0] = 1;
    prefetch_parents(remap, first_new);
    return REEL_OK;
}

void reel_remap_forget(reel_remap *remap) {
    remap->strings.count = remap->functions.count = remap->frames.count = 0;
    remap->mappings.count = remap->stacks.count = remap->threads.count = remap->labels.count = 0;
}

void reel_remap_free(reel_remap *remap) {
    reel_ids *arrays[] = {&remap->strings, &remap->functions, &remap->frames,   &remap->stacks,
                          &remap->threads, &remap->labels,    &remap->mappings, &remap->pending};
    for (size_t i = 0; i < REEL_COUNT(arrays); i++) {
        free(arrays[i]->items);
        *arrays[i] = (reel_ids){0};
    }
}

uint32_t reel_remap_string(reel_remap *remap, uint32_t id) {
    uint32_t *known = &remap->strings.items[id];
    if (!*known)
        *known =
            1 + (remap->map_string ? remap->map_string(remap, id)
                                   : reel_add_string(remap->to, remap->from->strings.items[id]));
    return *known - 1;
}

uint32_t reel_remap_function(reel_remap *remap, uint32_t id) {
    uint32_t *known = &remap->functions.items[id];
    if (!*known) {
        reel_function function = remap->from->functions.items[id];
        function.name = reel_remap_string(remap, function.name);
        function.file = reel_remap_string(remap, function.file);
        function.module = reel_remap_string(remap, function.module);
        function.symbol = reel_remap_string(remap, function.symbol);
        *known = reel_add_function(remap->to, &function) + 1;
    }
    return *known - 1;
}

uint32_t reel_remap_mapping_of(reel_remap *remap, uint32_t frame) {
    uint32_t id = reel_mapping_id_of(remap->from, frame);
    uint32_t *known = &remap->mappings.items[id];
    if (!*known) {
        reel_mapping mapping = remap->from->mappings.items[id];
        mapping.path = reel_remap_string(remap, mapping.path);
        mapping.build_id = reel_remap_string(remap, mapping.build_id);
        *known = reel_add_mapping(remap->to, &mapping) + 1;
    }
    return *known - 1;
}

uint32_t reel_remap_copy_frame(reel_remap *remap, uint32_t id) {
    reel_frame frame = remap->from->frames.items[id];
    frame.function = reel_remap_function(remap, frame.function);
    frame.spelling = reel_remap_string(remap, frame.spelling);
    return reel_add_mapped_frame(remap->to, &frame, reel_remap_mapping_of(remap, id));
}

uint32_t reel_remap_frame(reel_remap *remap, uint32_t id) {
    uint32_t *known = &remap->frames.items[id];
    if (REEL_UNLIKELY(remap->to->failure))
        return REEL_DROP_FRAME; /* the work would be thrown away */
    if (!*known) {
        uint32_t frame = (remap->map_frame ? remap->map_frame : reel_remap_copy_frame)(remap, id);
        *known = frame == REEL_DROP_FRAME ? frame : frame + 1;
    }
    return *known == REEL_DROP_FRAME ? *known : *known - 1;
}

static uint32_t copy_thread(reel_remap *remap, uint32_t id) {
    reel_thread thread = remap->from->threads.items[id];
    thread.name = reel_remap_string(remap, thread.name);
    thread.spelling = reel_remap_string(remap, thread.spelling);
    return reel_add_thread(remap->to, &thread);
}

uint32_t reel_remap_new_thread(reel_remap *remap, uint32_t id) {
    remap->threads.items[id] = (remap->map_thread ? remap->map_thread : copy_thread)(remap, id) + 1;
    return remap->threads.items[id] - 1;
}

uint32_t reel_remap_new_stack(reel_remap *remap, uint32_t id) {
    if (!REEL_RESERVE(remap->pending, reel_node_at(remap->from, id)->depth))
        return reel_tables_fail(remap->to, REEL_TABLES_NO_MEMORY);
    size_t count = 0;
    for (; !remap->stacks.items[id]; id = reel_node_at(remap->from, id)->parent)
        remap->pending.items[count++] = id;
    uint32_t stack = remap->stacks.items[id] - 1;
    while (count) {
        id = remap->pending.items[--count];
        uint32_t frame = reel_node_at(remap->from, id)->frame;
        if (REEL_UNLIKELY(remap->map_call))
            stack = remap->map_call(remap, stack, frame);
        else if ((frame = reel_remap_frame(remap, frame)) != REEL_DROP_FRAME)
            stack = reel_add_stack(remap->to, stack, frame);
        remap->stacks.items[id] = stack + 1;
    }
    return stack;
}

uint32_t reel_remap_copy_label(reel_remap *remap, uint32_t id, uint32_t rest) {
    reel_label label = remap->from->labels.items[id];
    label.rest = rest;
    label.key = reel_remap_string(remap, label.key);
    label.text = reel_remap_string(remap, label.text);
    label.unit = reel_remap_string(remap, label.unit);
    return reel_add_label(remap->to, &label);
}

uint32_t reel_remap_labels(reel_remap *remap, uint32_t id) {
    remap->pending.count = 0;
    for (; !remap->labels.items[id]; id = remap->from->labels.items[id].rest)
        if (!REEL_PUSH(remap->pending, id))
            return reel_tables_fail(remap->to, REEL_TABLES_NO_MEMORY);
    uint32_t set = remap->labels.items[id] - 1;
    while (remap->pending.count) {
        id = remap->pending.items[--remap->pending.count];
        set = (remap->map_label ? remap->map_label : reel_remap_copy_label)(remap, id, set);
        remap->labels.items[id] = set + 1;
    }
    return set;
}
