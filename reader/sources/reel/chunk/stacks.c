#include "reader/sources/reel/chunk/stacks.h"

enum {
    LEAST_ROOM = 4
};

/* A list's room is a power of two; when that is full, it moves to the pool's end. */
static inline bool append(archive_lists *lists, uint32_t owner, uint32_t member) {
    archive_list *list = &lists->lists.items[owner];
    reel_ids *pool = &lists->pool;
    if (!(list->count & ((list->count - 1) | (LEAST_ROOM - 1)))) {
        size_t room = list->count ? (size_t)list->count * 2 : LEAST_ROOM;
        if (pool->count + room > INT32_MAX || !REEL_RESERVE(*pool, pool->count + room))
            return false;
        memcpy(pool->items + pool->count, pool->items + list->start,
               list->count * sizeof(uint32_t));
        list->start = (uint32_t)pool->count;
        pool->count += room;
    }
    pool->items[list->start + list->count++] = member;
    return true;
}

/* Gives every id below `count` a list, with some to spare so that this is seldom needed. */
static inline bool cover(archive_lists *lists, size_t count) {
    return count <= lists->lists.count || REEL_EXTEND(lists->lists, count + 256);
}

static inline uint32_t take_callee(archive_stack_reader *reader, uint32_t caller) {
    reel_tables *tables = reader->definitions.tables;
    reel_cursor *columns = reader->definitions.columns;
    archive_list list = reader->callees.lists.items[caller];
    const uint32_t *pool = reader->callees.pool.items;
    uint64_t choice = reel_take_varint(&columns[ARCHIVE_CALLEES]);
    if (choice - ARCHIVE_FIRST_NUMBER < list.count)
        return pool[list.start + choice - ARCHIVE_FIRST_NUMBER];
    if (choice >= ARCHIVE_FIRST_NUMBER || columns[ARCHIVE_CALLEES].failed)
        return (uint32_t)reel_cursor_fail(&columns[ARCHIVE_CALLEES]);
    reel_cursor *ids = &columns[ARCHIVE_CALLEE_IDS];
    uint32_t frame =
        choice == ARCHIVE_KNOWN_FRAME
            ? reel_archive_below(ids, reel_archive_take_wide(ids), tables->frames.count)
            : reel_archive_take_frame(&reader->definitions,
                                      list.count ? pool[list.start + list.count - 1] : 0);
    if (!cover(&reader->callees, tables->frames.count) || !append(&reader->callees, caller, frame))
        return reel_tables_fail(tables, REEL_TABLES_NO_MEMORY);
    return frame;
}

/* Reads a stack that is spelled out, and makes it a successor of `previous`. */
static uint32_t take_stack(archive_stack_reader *reader, uint32_t previous) {
    reel_tables *tables = reader->definitions.tables;
    reel_cursor *columns = reader->definitions.columns;
    reel_cursor *anchors = &columns[ARCHIVE_ANCHORS];
    uint32_t stack =
        reel_archive_below(anchors, reel_archive_take_wide(anchors), tables->stacks.count);
    uint64_t growth = reel_take_varint(&columns[ARCHIVE_GROWTH]);
    for (; growth && !columns[ARCHIVE_CALLEES].failed && !tables->failure; growth--)
        stack =
            reel_push_stack(tables, stack, take_callee(reader, reel_node_at(tables, stack)->frame));
    if (!cover(&reader->successors, tables->stacks.count) ||
        !append(&reader->successors, previous, stack))
        return reel_tables_fail(tables, REEL_TABLES_NO_MEMORY);
    return stack;
}

/* Inlined once for folded rows and once for single ones. */
__attribute__((always_inline)) static inline size_t
take_stacks(archive_stack_reader *reader, archive_stack_request *request, bool folds) {
    const reel_tables *tables = reader->definitions.tables;
    reel_cursor *columns = reader->definitions.columns;
    /* Copies, which can stay in registers. */
    archive_stack_request own = *request;
    reel_cursor moves = columns[ARCHIVE_MOVES];
    uint32_t stack = reader->current;
    uint64_t left = reader->left;
    size_t filled = 0;
    while (own.wanted && filled < own.room) {
        if (!left) {
            uint64_t move = reel_take_varint(&moves);
            uint64_t rank = move / ARCHIVE_SHORT_RUNS;
            archive_list list = reader->successors.lists.items[stack];
            if (rank - 1 < list.count) {
                stack = reader->successors.pool.items[list.start + rank - 1];
            } else if (rank || moves.failed) {
                (void)reel_cursor_fail(&moves);
                break;
            } else {
                stack = take_stack(reader, stack);
                if (tables->stacks.count >= own.most_stacks || tables->failure)
                    own.room = filled + 1;
            }
            left = move % ARCHIVE_SHORT_RUNS + 1;
            if (left == ARCHIVE_SHORT_RUNS)
                left += reel_archive_below(&columns[ARCHIVE_LONG_RUNS],
                                           reel_take_varint(&columns[ARCHIVE_LONG_RUNS]),
                                           ARCHIVE_MAX_ROWS);
        }
        uint64_t length = left < own.wanted ? left : own.wanted;
        if (folds) {
            own.stacks[filled] = stack;
            own.lengths[filled++] = (int64_t)length;
        } else {
            length = length < own.room - filled ? length : own.room - filled;
            for (size_t end = filled + (size_t)length; filled < end; filled++)
                own.stacks[filled] = stack;
        }
        left -= length;
        own.wanted -= length;
    }
    columns[ARCHIVE_MOVES] = moves;
    reader->current = stack;
    reader->left = left;
    request->wanted = own.wanted;
    return filled;
}

size_t reel_archive_take_stacks(archive_stack_reader *reader, archive_stack_request *request) {
    if (!cover(&reader->successors, 1) || !cover(&reader->callees, 1))
        return reel_tables_fail(reader->definitions.tables, REEL_TABLES_NO_MEMORY);
    return request->lengths ? take_stacks(reader, request, true)
                            : take_stacks(reader, request, false);
}

static size_t lists_bytes(const archive_lists *lists) {
    return lists->lists.count * sizeof(archive_list) + lists->pool.count * sizeof(uint32_t);
}

size_t reel_archive_stack_reader_bytes(const archive_stack_reader *reader) {
    return lists_bytes(&reader->successors) + lists_bytes(&reader->callees);
}

void reel_archive_stack_reader_free(archive_stack_reader *reader) {
    reel_archive_definitions_free(&reader->definitions);
    free(reader->successors.lists.items);
    free(reader->successors.pool.items);
    free(reader->callees.lists.items);
    free(reader->callees.pool.items);
}
