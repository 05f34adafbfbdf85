#include "writer/archive/chunk/stacks.h"

enum {
    ROWS_AHEAD = 16
};

/* The member's rank, from 1. If the list lacks it, appends it and returns 0. */
static inline uint32_t rank_or_append(archive_rankings *lists, uint32_t owner, uint32_t member) {
    archive_list_head *head = &lists->heads.items[owner];
    if (!head->count) {
        *head = (archive_list_head){1, member};
        return 0;
    }
    if (head->first == member)
        return 1;
    reel_index *index = &lists->links.index;
    if (REEL_UNLIKELY(!reel_index_prepare(index) ||
                      !REEL_RESERVE(lists->links, lists->links.count + 1))) {
        lists->failed = true;
        return 0;
    }
    uint32_t hash = (uint32_t)(reel_mix(index->seed, (uint64_t)owner << 32 | member) >> 32);
    reel_slot *slot = reel_index_first(index, hash);
    for (; slot->id_plus_one; slot = reel_index_next(index, slot)) {
        const archive_link *link = &lists->links.items[slot->id_plus_one - 1];
        if (slot->hash == hash && link->owner == owner && link->member == member)
            return link->rank;
    }
    reel_index_fill(index, slot, hash, lists->links.count);
    lists->links.items[lists->links.count++] = (archive_link){owner, member, ++head->count};
    return 0;
}

static void put_callee(archive_stack_writer *writer, uint32_t caller, uint32_t frame) {
    reel_buffer *columns = writer->definer.columns;
    uint32_t rank = rank_or_append(&writer->callees, caller, frame);
    if (rank) {
        reel_put_varint(&columns[ARCHIVE_CALLEES], ARCHIVE_FIRST_NUMBER + rank - 1);
        return;
    }
    uint32_t number = writer->definer.frames.ids.items[frame];
    if (number || !frame) {
        reel_put_varint(&columns[ARCHIVE_CALLEES], ARCHIVE_KNOWN_FRAME);
        reel_archive_put_wide(&columns[ARCHIVE_CALLEE_IDS], number);
    } else {
        reel_put_varint(&columns[ARCHIVE_CALLEES], ARCHIVE_NEW);
        reel_archive_define_frame(&writer->definer, frame, writer->last_callees.items[caller]);
    }
    writer->last_callees.items[caller] = frame;
}

/* Spells a stack out, as the longest part of it that has a number and the frames after that. */
static void put_stack(archive_stack_writer *writer, uint32_t stack) {
    const reel_tables *tables = writer->definer.tables;
    reel_buffer *columns = writer->definer.columns;
    uint32_t *numbers = writer->numbering.ids.items;
    size_t growth = 0;
    for (; stack && !numbers[stack]; stack = reel_node_at(tables, stack)->parent)
        writer->path.items[growth++] = stack;
    reel_archive_put_wide(&columns[ARCHIVE_ANCHORS], numbers[stack]);
    reel_put_varint(&columns[ARCHIVE_GROWTH], growth);
    while (growth) {
        uint32_t caller = reel_node_at(tables, stack)->frame;
        stack = writer->path.items[--growth];
        numbers[stack] = ++writer->numbering.last;
        put_callee(writer, caller, reel_node_at(tables, stack)->frame);
    }
}

static void put_run(archive_stack_writer *writer, uint32_t stack, size_t length) {
    reel_buffer *columns = writer->definer.columns;
    uint64_t rank = rank_or_append(&writer->successors, writer->current, stack);
    size_t held = length < ARCHIVE_SHORT_RUNS ? length : ARCHIVE_SHORT_RUNS;
    reel_put_varint(&columns[ARCHIVE_MOVES], rank * ARCHIVE_SHORT_RUNS + held - 1);
    if (held == ARCHIVE_SHORT_RUNS)
        reel_put_varint(&columns[ARCHIVE_LONG_RUNS], length - held);
    if (!rank)
        put_stack(writer, stack);
    writer->current = stack;
}

reel_status reel_archive_put_stacks(archive_stack_writer *writer, const uint32_t *stacks,
                                    const uint32_t *order, size_t count, reel_error *error) {
    const reel_tables *tables = writer->definer.tables;
    size_t deepest = tables->stacks.count < REEL_MAX_DEPTH ? tables->stacks.count : REEL_MAX_DEPTH;
    REEL_TRY(reel_archive_start_defining(&writer->definer, error));
    if (!REEL_EXTEND(writer->numbering.ids, tables->stacks.count) ||
        !REEL_EXTEND(writer->successors.heads, tables->stacks.count) ||
        !REEL_EXTEND(writer->callees.heads, tables->frames.count) ||
        !REEL_EXTEND(writer->last_callees, tables->frames.count) ||
        !REEL_RESERVE(writer->path, deepest))
        return reel_fail_memory(error);
    for (size_t start = 0, end = 0; start < count; start = end) {
        uint32_t stack = stacks[order[start]];
        for (end++; end < count && stacks[order[end]] == stack;)
            end++;
        uint32_t coming = stacks[order[end + ROWS_AHEAD < count ? end + ROWS_AHEAD : start]];
        __builtin_prefetch(&writer->successors.heads.items[coming]);
        put_run(writer, stack, end - start);
    }
    return writer->successors.failed || writer->callees.failed ? reel_fail_memory(error) : REEL_OK;
}

size_t reel_archive_stack_writer_bytes(const archive_stack_writer *writer) {
    return REEL_SET_BYTES(writer->successors.links) + REEL_SET_BYTES(writer->callees.links);
}

void reel_archive_stack_writer_free(archive_stack_writer *writer) {
    reel_archive_definer_free(&writer->definer);
    free(writer->successors.heads.items);
    REEL_SET_FREE(writer->successors.links);
    free(writer->callees.heads.items);
    REEL_SET_FREE(writer->callees.links);
    free(writer->numbering.ids.items);
    free(writer->last_callees.items);
    free(writer->path.items);
}
