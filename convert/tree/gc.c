#include "convert/tree/gc.h"

#include "reader/sources/runtimes.h"

bool reel_mark_gc(reel_gc_marks *marks, const reel_tables *tables) {
    uint32_t frame = (uint32_t)marks->frames.count;
    uint32_t stack = (uint32_t)marks->stacks.count;
    if (!REEL_EXTEND(marks->frames, tables->frames.count) ||
        !REEL_EXTEND(marks->stacks, tables->stacks.count))
        return false;
    for (; frame < tables->frames.count; frame++)
        marks->frames.items[frame] = reel_is_gc_frame(tables, frame);
    for (; stack < tables->stacks.count; stack++) {
        const reel_stack *node = reel_node_at(tables, stack);
        marks->stacks.items[stack] =
            marks->stacks.items[node->parent] || marks->frames.items[node->frame];
    }
    return true;
}

void reel_gc_marks_free(reel_gc_marks *marks) {
    free(marks->frames.items);
    free(marks->stacks.items);
}
