#include "convert/naming/lines.h"

#include "convert/tree/tree.h"

/* An entry is 2 * id for text that ends after a name, and 2 * id + 1 for text that goes on. */
static int next_byte(reel_string name, size_t at, uint32_t entry) {
    if (at < name.length)
        return (uint8_t)name.data[at];
    return at == name.length && entry & 1 ? ';' : -1;
}

static int by_name(const void *tables, uint32_t a, uint32_t b) {
    reel_string first = reel_name_of(tables, a / 2);
    reel_string second = reel_name_of(tables, b / 2);
    size_t shared = first.length < second.length ? first.length : second.length;
    int order = memcmp(first.data, second.data, shared);
    for (size_t at = shared; !order && at <= shared + 1; at++)
        order = next_byte(first, at, a) - next_byte(second, at, b);
    return order;
}

uint32_t *reel_rank_names(const reel_tables *tables) {
    size_t count = tables->frames.count * 2;
    uint32_t *entries = reel_calloc(count, sizeof *entries);
    uint32_t *ranks = NULL;
    for (uint32_t entry = 0; entries && entry < count; entry++)
        entries[entry] = entry;
    if (entries && reel_sort_ids(entries, count, by_name, tables))
        ranks = reel_calloc(count, sizeof *ranks);
    for (uint32_t rank = 0; ranks && rank < count; rank++)
        ranks[entries[rank]] = rank;
    free(entries);
    return ranks;
}

typedef struct {
    const reel_tables *tables;
    const uint32_t *name_ranks;
} sibling_order;

static int last_first(const void *context, uint32_t a, uint32_t b) {
    const sibling_order *order = context;
    return REEL_ORDER(order->name_ranks[reel_node_at(order->tables, b / 2)->frame * 2 + (b & 1)],
                      order->name_ranks[reel_node_at(order->tables, a / 2)->frame * 2 + (a & 1)]);
}

/* "f" < "f:1" < "f;g", so a stack's own line and its descendants' are ordered apart. */
static bool rank_in_order(uint32_t *ranks, const sibling_order *order,
                          const reel_children *children) {
    reel_ids pending = {0};
    bool fine = REEL_PUSH(pending, 1);
    for (uint32_t rank = 0; fine && pending.count;) {
        uint32_t entry = pending.items[--pending.count];
        if (!(entry & 1)) {
            ranks[entry / 2] = ++rank;
            continue;
        }
        size_t first = pending.count;
        uint32_t start = children->starts[entry / 2];
        uint32_t end = children->starts[entry / 2 + 1];
        for (uint32_t at = start; fine && at < end; at++)
            fine = REEL_PUSH(pending, children->ids[at] * 2 + 1) &&
                   REEL_PUSH(pending, children->ids[at] * 2);
        if (fine && end - start > 1)
            fine = reel_sort_ids(pending.items + first, pending.count - first, last_first, order);
    }
    free(pending.items);
    return fine;
}

uint32_t *reel_rank_lines(const reel_tables *tables, const uint32_t *name_ranks) {
    reel_children children;
    uint32_t *ranks = reel_calloc(tables->stacks.count, sizeof *ranks);
    bool fine = reel_list_children(&children, tables) && ranks &&
                rank_in_order(ranks, &(sibling_order){tables, name_ranks}, &children);
    reel_children_free(&children);
    if (fine)
        return ranks;
    free(ranks);
    return NULL;
}

reel_string reel_line_of(reel_line *line, const reel_tables *tables, uint32_t stack) {
    size_t depth = reel_node_at(tables, stack)->depth;
    if (!REEL_EXTEND(line->steps, depth + 1)) {
        line->text.failed = true;
        return (reel_string){"", 0};
    }
    line->steps.count = depth + 1;
    reel_line_step *steps = line->steps.items;
    size_t kept = depth;
    for (; steps[kept].stack != stack; stack = reel_node_at(tables, stack)->parent)
        steps[kept--].stack = stack;
    line->text.length = steps[kept].end;
    while (kept++ < depth) {
        uint32_t frame = reel_node_at(tables, steps[kept].stack)->frame;
        reel_put_string(&line->text,
                        line->texts ? line->texts[frame] : reel_name_of(tables, frame));
        if (!line->texts)
            reel_put_char(&line->text, ';');
        steps[kept].end = line->text.length;
    }
    return reel_buffer_text(&line->text);
}

void reel_line_free(reel_line *line) {
    free(line->text.data);
    free(line->steps.items);
}
