/* The layout, in which `u` is a varint and `s` a zigzag varint:
 *
 *     header    u functions, u frames, u stacks, u rows, u for each value: a factor of all of them
 *     function  s name minus the previous one's, u file, u module, u package
 *     frame     s function minus the previous one's, s line, u kind and GC flag, u opcode plus one
 *     stack     u frame and STACK_* flags, [u id minus parent], [its rows]
 *     row       u zigzag(slot minus the previous row's) and ROW_* flags, [u group, u state],
 *               s for each value, divided by its factor
 *
 * Each table starts at id 1. */
#include "convert/viewer/data/pack.h"

enum {
    FRAME_IS_GC = 1,
    FRAME_FLAG_BITS = 1
};

enum {
    STACK_HAS_ROWS = 1,
    STACK_NAMES_PARENT = 2, /* else its parent is the stack before it */
    STACK_FLAG_BITS = 2
};

enum {
    ROW_HAS_NEXT = 1,
    ROW_NAMES_GROUP = 2, /* else its group and state are those of the row before it */
    ROW_FLAG_BITS = 2
};

static void pack_functions(reel_buffer *out, const reel_tables *tables,
                           const reel_palette *palette) {
    const reel_function *functions = tables->functions.items;
    for (size_t id = 1; id < tables->functions.count; id++) {
        reel_put_signed(out, (int64_t)functions[id].name - functions[id - 1].name);
        reel_put_varint(out, functions[id].file);
        reel_put_varint(out, functions[id].module);
        reel_put_varint(out, palette->of_function.items[id]);
    }
}

static void pack_frames(reel_buffer *out, const reel_tables *tables) {
    const reel_frame *frames = tables->frames.items;
    for (uint32_t id = 1; id < tables->frames.count; id++) {
        const reel_frame *frame = &frames[id];
        reel_put_signed(out, (int64_t)frame->function - frames[id - 1].function);
        reel_put_signed(out, frame->line);
        reel_put_varint(out, (uint64_t)frame->kind << FRAME_FLAG_BITS |
                                 (reel_is_gc_frame(tables, id) ? FRAME_IS_GC : 0));
        reel_put_varint(out, frame->flags & REEL_FRAME_HAS_OPCODE ? frame->opcode + 1U : 0);
    }
}

/* Times are mostly multiples of the sampling interval. */
static int64_t common_factor(const reel_page_samples *samples, size_t column) {
    int64_t factor = 0;
    for (size_t row = 0; row < samples->row_count && factor != 1; row++) {
        for (int64_t value = llabs(samples->values[row * samples->values_per_row + column]);
             value;) {
            int64_t rest = factor % value;
            factor = value;
            value = rest;
        }
    }
    return factor ? factor : 1;
}

static void pack_row(reel_buffer *out, const reel_page_samples *samples, const int64_t *factors,
                     size_t row, bool has_next, reel_profile_key *previous) {
    const reel_profile_key *key = &samples->rows[row];
    bool names_group = key->group != previous->group || key->state != previous->state;
    reel_put_varint(out, reel_zigzag(key->slot - previous->slot) << ROW_FLAG_BITS |
                             (names_group ? ROW_NAMES_GROUP : 0) | (has_next ? ROW_HAS_NEXT : 0));
    if (names_group) {
        reel_put_varint(out, key->group);
        reel_put_varint(out, key->state);
    }
    for (size_t column = 0; column < samples->values_per_row; column++)
        reel_put_signed(out,
                        samples->values[row * samples->values_per_row + column] / factors[column]);
    *previous = *key;
}

static bool pack_stacks(reel_buffer *out, const reel_page_samples *samples,
                        const int64_t *factors) {
    const reel_tables *tables = samples->tables;
    /* Each stack's rows as a list, in which a link is a row plus one. */
    uint32_t *first = reel_calloc(tables->stacks.count + samples->row_count, sizeof *first);
    if (!first)
        return false;
    uint32_t *next = first + tables->stacks.count;
    for (size_t row = samples->row_count; row-- > 0;) {
        next[row] = first[samples->rows[row].stack];
        first[samples->rows[row].stack] = (uint32_t)row + 1;
    }
    reel_profile_key previous = {0};
    for (uint32_t id = 1; id < tables->stacks.count; id++) {
        const reel_stack *node = reel_node_at(tables, id);
        bool names_parent = node->parent != id - 1;
        reel_put_varint(out, (uint64_t)node->frame << STACK_FLAG_BITS |
                                 (names_parent ? STACK_NAMES_PARENT : 0) |
                                 (first[id] ? STACK_HAS_ROWS : 0));
        if (names_parent)
            reel_put_varint(out, id - node->parent);
        for (uint32_t link = first[id]; link; link = next[link - 1])
            pack_row(out, samples, factors, link - 1, next[link - 1], &previous);
    }
    free(first);
    return true;
}

/* The last group is filled up with zeros, which the page ignores, and so needs no padding. */
static void put_base64(reel_buffer *out, reel_buffer *bytes) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    reel_put_fixed(bytes, 0, (3 - bytes->length % 3) % 3);
    const uint8_t *data = (const uint8_t *)bytes->data;
    for (size_t at = 0; at + 3 <= bytes->length; at += 3) {
        uint32_t bits = (uint32_t)data[at] << 16 | (uint32_t)data[at + 1] << 8 | data[at + 2];
        char group[] = {digits[bits >> 18], digits[bits >> 12 & 63], digits[bits >> 6 & 63],
                        digits[bits & 63]};
        reel_put(out, group, sizeof group);
    }
}

bool reel_pack_samples(reel_buffer *out, const reel_page_samples *samples,
                       const reel_palette *palette) {
    const reel_tables *tables = samples->tables;
    reel_buffer bytes = {0};
    reel_put_varint(&bytes, tables->functions.count);
    reel_put_varint(&bytes, tables->frames.count);
    reel_put_varint(&bytes, tables->stacks.count);
    reel_put_varint(&bytes, samples->row_count);
    int64_t factors[REEL_MAX_METRICS];
    for (size_t column = 0; column < samples->values_per_row; column++) {
        factors[column] = common_factor(samples, column);
        reel_put_varint(&bytes, (uint64_t)factors[column]);
    }
    pack_functions(&bytes, tables, palette);
    pack_frames(&bytes, tables);
    bool fits = pack_stacks(&bytes, samples, factors);
    put_base64(out, &bytes);
    free(bytes.data);
    return fits && !bytes.failed;
}
