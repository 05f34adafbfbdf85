#include "convert/naming/lines.h"

#include "format/base/text.h"

enum {
    KEPT_LINE_BYTES = 1 << 18
};

static int by_name(const void *names, uint32_t a, uint32_t b) {
    return reel_compare(((const reel_string *)names)[a], ((const reel_string *)names)[b]);
}

/* Whether a name that is not before `start` is still before `start` followed by ';'. */
static bool is_before_continuation(reel_string name, reel_string start) {
    return name.length >= start.length && memcmp(name.data, start.data, start.length) == 0 &&
           (name.length == start.length || (uint8_t)name.data[start.length] < ';');
}

/* `sorted` doubles as the stack of names whose continuations are yet to come. */
static void rank_sorted(uint32_t *ranks, uint32_t *sorted, const reel_string *names, size_t count) {
    uint32_t rank = 0;
    size_t waiting = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t frame = sorted[i];
        while (waiting && !is_before_continuation(names[frame], names[sorted[waiting - 1]]))
            ranks[sorted[--waiting] * 2 + 1] = rank++;
        ranks[(size_t)frame * 2] = rank++;
        sorted[waiting++] = frame;
    }
    while (waiting)
        ranks[sorted[--waiting] * 2 + 1] = rank++;
}

uint32_t *reel_rank_names(const reel_tables *tables) {
    size_t count = tables->frames.count;
    reel_string *names = reel_calloc(count, sizeof *names);
    uint32_t *sorted = names ? reel_calloc(count, sizeof *sorted) : NULL;
    for (uint32_t frame = 0; sorted && frame < count; frame++) {
        names[frame] = reel_name_of(tables, frame);
        sorted[frame] = frame;
    }
    uint32_t *ranks = sorted && reel_sort_ids(sorted, count, by_name, names)
                          ? reel_calloc(count * 2, sizeof *ranks)
                          : NULL;
    if (ranks)
        rank_sorted(ranks, sorted, names, count);
    free(sorted);
    free(names);
    return ranks;
}

/* "f" < "f:1" < "f;g", so a stack's own line and its descendants' are ordered apart, as the entries
 * 2 * id and 2 * id + 1. Lists all entries but the root's by the rank of their name. */
static uint32_t *list_by_name(const reel_tables *tables, const uint32_t *name_ranks) {
    uint32_t entries = (uint32_t)tables->stacks.count * 2;
    size_t rank_count = tables->frames.count * 2;
    uint32_t *sorted = reel_calloc(entries + rank_count + 1, sizeof *sorted);
    if (!sorted)
        return NULL;
    uint32_t *places = sorted + entries;
    for (uint32_t entry = 2; entry < entries; entry++)
        places[name_ranks[reel_node_at(tables, entry / 2)->frame * 2 + entry % 2] + 1]++;
    for (size_t rank = 1; rank < rank_count; rank++)
        places[rank] += places[rank - 1];
    for (uint32_t entry = 2; entry < entries; entry++)
        sorted[places[name_ranks[reel_node_at(tables, entry / 2)->frame * 2 + entry % 2]]++] =
            entry;
    return sorted;
}

uint32_t *reel_rank_lines(const reel_tables *tables, const uint32_t *name_ranks) {
    size_t count = tables->stacks.count;
    uint32_t *sorted = list_by_name(tables, name_ranks);
    /* For each entry, first its number of lines, and then how many of its parent's come before. */
    uint32_t *lines = sorted ? reel_calloc(count * 2, sizeof *lines) : NULL;
    uint32_t *ranks = lines ? reel_calloc(count, sizeof *ranks) : NULL;
    for (size_t id = count - 1; ranks && id > 0; id--) {
        lines[id * 2] = 1;
        lines[tables->stacks.items[id].parent * 2 + 1] += lines[id * 2 + 1] + 1;
    }
    for (size_t i = 0; ranks && i + 2 < count * 2; i++) {
        uint32_t *taken = &ranks[reel_node_at(tables, sorted[i] / 2)->parent];
        uint32_t own = lines[sorted[i]];
        lines[sorted[i]] = *taken;
        *taken += own;
    }
    if (ranks)
        ranks[0] = lines[1] = 0;
    for (size_t id = 1; ranks && id < count; id++) {
        uint32_t before = lines[tables->stacks.items[id].parent * 2 + 1];
        ranks[id] = before + lines[id * 2] + 1;
        lines[id * 2 + 1] += before;
    }
    free(sorted);
    free(lines);
    return ranks;
}

uint64_t *reel_measure_lines(const reel_tables *tables) {
    uint64_t *lengths = reel_calloc(tables->stacks.count, sizeof *lengths);
    for (uint32_t id = 1; lengths && id < tables->stacks.count; id++) {
        const reel_stack *node = reel_node_at(tables, id);
        lengths[id] = lengths[node->parent] + reel_name_of(tables, node->frame).length + 1;
    }
    return lengths;
}

static inline reel_string text_of(const reel_line *line, const reel_tables *tables,
                                  uint32_t stack) {
    uint32_t frame = reel_node_at(tables, stack)->frame;
    return line->numbers ? line->numbers[frame] : reel_name_of(tables, frame);
}

static inline char separator_of(const reel_line *line) {
    return line->numbers ? ',' : ';';
}

uint64_t reel_set_line(reel_line *line, const reel_tables *tables, uint32_t stack) {
    size_t depth = reel_node_at(tables, stack)->depth;
    if (line->text.failed || !REEL_EXTEND(line->steps, depth + 1)) {
        line->text.failed = true;
        return 0;
    }
    line->steps.count = depth + 1;
    reel_line_step *steps = line->steps.items;
    size_t kept = depth;
    for (; steps[kept].stack != stack; stack = reel_node_at(tables, stack)->parent)
        steps[kept--].stack = stack;
    if (line->text_depth > kept) {
        line->text_depth = kept;
        line->text.length = (size_t)steps[kept].end;
    }
    for (; kept < depth; kept++) {
        reel_string name = text_of(line, tables, steps[kept + 1].stack);
        steps[kept + 1].end = steps[kept].end + name.length + 1;
        if (steps[kept].end < KEPT_LINE_BYTES) {
            reel_put_string(&line->text, name);
            reel_put_char(&line->text, separator_of(line));
            line->text_depth++;
        }
    }
    return steps[depth].end;
}

void reel_put_line(reel_buffer *out, const reel_line *line, const reel_tables *tables) {
    if (line->text.failed || !line->text.length)
        return;
    reel_put(out, line->text.data, line->text.length - 1);
    for (size_t depth = line->text_depth + 1; depth < line->steps.count && !out->failed; depth++) {
        reel_put_char(out, separator_of(line));
        reel_put_string(out, text_of(line, tables, line->steps.items[depth].stack));
    }
}

void reel_forget_line(reel_line *line) {
    line->steps.count = line->text.length = line->text_depth = 0;
}

void reel_line_free(reel_line *line) {
    free(line->text.data);
    free(line->steps.items);
}
