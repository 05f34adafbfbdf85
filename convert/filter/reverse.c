#include "convert/filter/reverse.h"

enum {
    SHALLOW_DEPTH = 512
};

/* Puts a frame under the root of `*stack`. The same is remembered of each of its callers, so it
 * takes one step for each stack that it has not met yet. False when memory runs out. */
static bool add_root(reel_reverser *reverser, reel_tables *tables, uint32_t root, uint32_t *stack,
                     size_t *steps) {
    uint32_t made = 0;
    reverser->pending.count = 0;
    for (reel_rooted_stack wanted = {root, *stack};;
         wanted.stack = reel_node_at(tables, wanted.stack)->parent) {
        uint32_t entry = 0;
        if (!REEL_INTERN(reverser->rooted, &wanted, &entry) ||
            !REEL_EXTEND(reverser->rooted_ids, reverser->rooted.count))
            return false;
        made = reverser->rooted_ids.items[entry];
        if (!made && !REEL_PUSH(reverser->pending, entry))
            return false;
        if (made || !wanted.stack)
            break;
    }
    *steps += reverser->pending.count;
    while (reverser->pending.count) {
        uint32_t entry = reverser->pending.items[--reverser->pending.count];
        uint32_t above = reverser->rooted.items[entry].stack;
        made = reel_add_stack(tables, made, above ? reel_node_at(tables, above)->frame : root);
        reverser->rooted_ids.items[entry] = made;
    }
    *stack = made;
    return true;
}

/* A stack's reverse is its caller's, with its own frame as the root. In a recursion that takes a
 * few steps, however deep it is. Elsewhere it saves nothing, so it gives up after as many steps as
 * a plain walk takes. False when memory runs out. */
static bool reverse_from_callers(reel_reverser *reverser, reel_tables *tables, uint32_t stack) {
    uint32_t *reversed = reverser->reversed.items;
    size_t depth = reel_node_at(tables, stack)->depth;
    reverser->callers.count = 0;
    for (; stack && !reversed[stack]; stack = reel_node_at(tables, stack)->parent)
        if (!REEL_PUSH(reverser->callers, stack))
            return false;
    uint32_t upside_down = reversed[stack];
    for (size_t steps = 0; reverser->callers.count && steps <= depth;) {
        stack = reverser->callers.items[--reverser->callers.count];
        if (!add_root(reverser, tables, reel_node_at(tables, stack)->frame, &upside_down, &steps))
            return false;
        reversed[stack] = upside_down;
    }
    return true;
}

static reel_status reverse_new(reel_reverser *reverser, reel_tables *tables, uint32_t stack,
                               reel_error *error) {
    if (reel_node_at(tables, stack)->depth > SHALLOW_DEPTH &&
        !reverse_from_callers(reverser, tables, stack))
        return reel_fail_memory(error);
    uint32_t *reversed = &reverser->reversed.items[stack];
    for (uint32_t id = *reversed ? 0 : stack; id; id = reel_node_at(tables, id)->parent)
        *reversed = reel_add_stack(tables, *reversed, reel_node_at(tables, id)->frame);
    REEL_TRY(reel_tables_check(tables, error));
    return reel_check_memory((uint64_t)reel_tables_bytes(tables) +
                                 REEL_SET_BYTES(reverser->rooted) +
                                 reverser->rooted_ids.count * sizeof(uint32_t),
                             tables->max_memory, error);
}

reel_status reel_reverse_stack(reel_reverser *reverser, reel_tables *tables, uint32_t *stack,
                               reel_error *error) {
    if (!REEL_EXTEND(reverser->reversed, (size_t)*stack + 1))
        return reel_fail_memory(error);
    if (!reverser->reversed.items[*stack])
        REEL_TRY(reverse_new(reverser, tables, *stack, error));
    *stack = reverser->reversed.items[*stack];
    return REEL_OK;
}

void reel_reverser_forget(reel_reverser *reverser) {
    reverser->reversed.count = reverser->rooted_ids.count = 0;
    REEL_SET_CLEAR(reverser->rooted);
}

void reel_reverser_free(reel_reverser *reverser) {
    free(reverser->reversed.items);
    REEL_SET_FREE(reverser->rooted);
    free(reverser->rooted_ids.items);
    free(reverser->callers.items);
    free(reverser->pending.items);
}
