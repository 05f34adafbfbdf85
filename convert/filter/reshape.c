#include "convert/filter/reshape.h"

static bool is_root(reel_reshaper *reshaper, reel_filter_rules *rules, const reel_tables *tables,
                    uint32_t frame) {
    uint8_t *verdict = &reshaper->roots.items[tables->frames.items[frame].function];
    if (!*verdict)
        *verdict =
            (uint8_t)(1 + reel_rules_match(rules, REEL_RULE_ROOT, reel_name_of(tables, frame)));
    return *verdict == 2;
}

/* As reports tell functions apart. Inlined code is in several modules, or in none. */
static bool is_same_function(const reel_tables *tables, uint32_t frame, uint32_t other) {
    const reel_function *a = reel_function_of(tables, frame);
    const reel_function *b = reel_function_of(tables, other);
    return a->name == b->name && a->file == b->file &&
           (a->file || a->module == b->module || !a->module || !b->module);
}

static reel_reshaped add_frame(reel_reshaper *reshaper, reel_filter_rules *rules, reel_remap *remap,
                               reel_reshaped caller, uint32_t given) {
    /* Every function is judged, so that a pattern which only matches further in is not called idle.
     */
    bool matches =
        !reel_has_rule(rules, REEL_RULE_ROOT) || is_root(reshaper, rules, remap->from, given);
    reel_reshaped result = {caller.stack, true, caller.has_begun || matches};
    uint32_t frame = result.has_begun ? reel_remap_frame(remap, given) : REEL_DROP_FRAME;
    if (frame == REEL_DROP_FRAME)
        return result;
    /* The innermost call stays, since its line is the one that is running. */
    const reel_stack *top = reel_node_at(remap->to, caller.stack);
    bool replaces = reel_has_rule(rules, REEL_RULE_COLLAPSE_RECURSION) && caller.stack &&
                    is_same_function(remap->to, frame, top->frame);
    result.stack = reel_add_stack(remap->to, replaces ? top->parent : caller.stack, frame);
    return result;
}

uint32_t reel_reshape_stack(reel_reshaper *reshaper, reel_filter_rules *rules, reel_remap *remap,
                            uint32_t stack) {
    const reel_tables *from = remap->from;
    if (!REEL_EXTEND(reshaper->stacks, from->stacks.count) ||
        !REEL_EXTEND(reshaper->roots, from->functions.count) ||
        !REEL_RESERVE(reshaper->pending, reel_node_at(from, stack)->depth))
        return reel_tables_fail(remap->to, REEL_TABLES_NO_MEMORY);
    reel_reshaped *stacks = reshaper->stacks.items;
    size_t count = 0;
    for (uint32_t id = stack; id && !stacks[id].is_known; id = reel_node_at(from, id)->parent)
        reshaper->pending.items[count++] = id;
    while (count) {
        uint32_t id = reshaper->pending.items[--count];
        const reel_stack *node = reel_node_at(from, id);
        stacks[id] = add_frame(reshaper, rules, remap, stacks[node->parent], node->frame);
    }
    return stacks[stack].stack;
}

void reel_reshaper_forget(reel_reshaper *reshaper) {
    reshaper->stacks.count = reshaper->roots.count = 0;
}

void reel_reshaper_free(reel_reshaper *reshaper) {
    free(reshaper->stacks.items);
    free(reshaper->roots.items);
    free(reshaper->pending.items);
}
