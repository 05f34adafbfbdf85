#include "writer/names.h"

static bool is_text(const reel_tables *tables, uint32_t id, reel_string text) {
    reel_string known = tables->strings.items[id];
    return known.length == text.length &&
           (!text.length || memcmp(known.data, text.data, text.length) == 0);
}

static bool is_site(const reel_tables *tables, uint32_t stack, const reel_site *site) {
    const reel_frame *frame = &tables->frames.items[reel_node_at(tables, stack)->frame];
    const reel_function *function = &tables->functions.items[frame->function];
    return frame->line == site->line && frame->address == site->address &&
           frame->kind == site->kind && is_text(tables, function->name, site->name) &&
           is_text(tables, function->file, site->file) &&
           is_text(tables, function->module, site->module);
}

/* Most of a stack is the same as the last one, and comparing names is cheaper than hashing. */
uint32_t reel_add_sites(reel_tables *tables, reel_ids *path, const reel_site *sites, size_t depth) {
    size_t shared = 0;
    while (shared < depth && shared < path->count &&
           is_site(tables, path->items[shared], &sites[depth - 1 - shared]))
        shared++;
    path->count = shared;
    uint32_t stack = shared ? path->items[shared - 1] : 0;
    while (path->count < depth && !tables->failure) {
        stack =
            reel_add_stack(tables, stack, reel_add_site(tables, &sites[depth - 1 - path->count]));
        if (!REEL_PUSH(*path, stack))
            return reel_tables_fail(tables, REEL_TABLES_NO_MEMORY);
    }
    return stack;
}
