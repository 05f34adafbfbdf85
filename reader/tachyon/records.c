/* The source for Tachyon captures: their records, decoded as a stream. */
#include <inttypes.h>

#include "format/io/cursor.h"
#include "format/layout/tachyon.h"
#include "reader/core/formats.h"
#include "reader/input/decompress.h"
#include "reader/tachyon/file.h"

enum {
    VARINT_BYTES = 10,
    /* The most that a record takes before its frames. */
    RECORD_START_BYTES = TACHYON_RECORD_HEAD_BYTES + 1 + 3 * VARINT_BYTES
};

typedef struct {
    uint64_t time_us;
    uint32_t stack;
} thread_state;

typedef struct {
    tachyon_file file;
    reel_input *records;
    REEL_ARRAY(thread_state) threads; /* by thread id */
    reel_ids pushed;                  /* the frames of the record at hand */
    uint32_t thread;                  /* of the record at hand */
    uint64_t repeats;                 /* samples left in it */
    uint64_t samples, cut_samples, repeat_samples;
    uint64_t record_counts[TACHYON_RECORD_KINDS];
} tachyon_state;

static reel_status tachyon_open(reel_source *source, reel_error *error) {
    tachyon_state *state = source->state;
    /* The names come after the records, so a pipe has to be read to its end first. */
    REEL_TRY(reel_input_whole(source->input, source->options->max_memory, error));
    REEL_TRY(reel_tachyon_read_file(&state->file, source, error));
    state->records = reel_input_open_range(source->input, TACHYON_HEADER_BYTES,
                                           state->file.records_end - TACHYON_HEADER_BYTES, error);
    if (!state->records)
        return REEL_ERROR_MEMORY;
    if (!state->file.compressed)
        return REEL_OK;
    reel_source_count(source, "compressed_bytes", state->records->length);
    return reel_input_unzstd(&state->records, error);
}

static reel_status damaged(const tachyon_state *state, const char *cause, reel_error *error) {
    return reel_fail_at(error, REEL_ERROR_DAMAGED, reel_input_raw(state->records)->offset,
                        "the record after sample %" PRIu64 " is damaged: %s", state->samples,
                        cause);
}

static reel_status refill(tachyon_state *state, reel_cursor *cursor, size_t wanted,
                          reel_error *error) {
    reel_input *records = state->records;
    reel_input_consume(records, (size_t)(cursor->at - records->data));
    REEL_TRY(reel_input_fill(records, wanted, error));
    *cursor = (reel_cursor){records->data, records->data + records->length, cursor->failed};
    return REEL_OK;
}

/* Afterwards the cursor has `wanted` bytes, or all that the records have left. */
static inline reel_status ensure(tachyon_state *state, reel_cursor *cursor, size_t wanted,
                                 reel_error *error) {
    if (!REEL_UNLIKELY(reel_cursor_left(cursor) < wanted))
        return REEL_OK;
    reel_cursor moved = *cursor; /* a copy, so that the caller's can stay in registers */
    reel_status status = refill(state, &moved, wanted, error);
    *cursor = moved;
    return status;
}

static reel_status switch_thread(reel_source *source, uint64_t tid, uint32_t interpreter,
                                 reel_error *error) {
    tachyon_state *state = source->state;
    reel_thread thread = {.tid = tid, .interpreter = interpreter, .flags = REEL_THREAD_HAS_TID};
    state->thread = reel_add_thread(&source->tables, &thread);
    REEL_TRY(reel_tables_check(&source->tables, error));
    while (state->threads.count <= state->thread)
        if (!REEL_PUSH(state->threads, (thread_state){state->file.start_us, 0}))
            return reel_fail_memory(error);
    return REEL_OK;
}

static inline void add_row(reel_source *source, tachyon_state *state, const thread_state *thread,
                           uint8_t status, uint64_t samples) {
    reel_rows *rows = &source->rows;
    size_t row = rows->count++;
    /* An absurd time saturates, for the reader to refuse, where it could wrap to a plausible one.
     */
    int64_t time_ns = 0;
    if (__builtin_mul_overflow((int64_t)thread->time_us, 1000, &time_ns))
        time_ns = INT64_MAX;
    rows->times[row] = time_ns;
    rows->stacks[row] = thread->stack;
    rows->threads[row] = state->thread;
    rows->values[0][row] = (int64_t)samples;
    rows->states[row] = status;
    state->samples += samples;
}

static inline void count_if_cut(const reel_source *source, tachyon_state *state, uint32_t stack,
                                uint64_t samples) {
    if (reel_node_at(&source->tables, stack)->depth == TACHYON_RECORDER_DEPTH)
        state->cut_samples += samples;
}

/* Takes samples of a repeat record until it, the batch or the window is at its end. */
static inline reel_status read_repeats(reel_source *source, tachyon_state *state,
                                       reel_cursor *cursor, reel_error *error) {
    REEL_TRY(ensure(state, cursor, VARINT_BYTES + 1, error));
    thread_state *thread = &state->threads.items[state->thread];
    bool fold = !(source->needs & REEL_COLUMN_TIMES);
    uint64_t left = state->repeats;
    do {
        thread->time_us += reel_take_varint(cursor);
        uint8_t status = reel_take_byte(cursor);
        if (REEL_UNLIKELY(cursor->failed))
            return damaged(state, "it is cut short", error);
        uint64_t run = 1;
        /* Without times, only the lengths of the one- and two-byte steps matter. */
        while (fold && run < left && reel_cursor_left(cursor) >= 3) {
            size_t step = 1 + (size_t)(cursor->at[0] >> 7);
            if (cursor->at[step - 1] >= 0x80 || cursor->at[step] != status)
                break;
            cursor->at += step + 1;
            run++;
        }
        add_row(source, state, thread, status, run);
        left -= run;
    } while (left && source->rows.count < REEL_BATCH_ROWS &&
             reel_cursor_left(cursor) > VARINT_BYTES);
    count_if_cut(source, state, thread->stack, state->repeats - left);
    state->repeat_samples += state->repeats - left;
    state->repeats = left;
    return REEL_OK;
}

static inline reel_status read_stack(reel_source *source, tachyon_state *state, reel_cursor *cursor,
                                     uint8_t kind, reel_error *error) {
    reel_tables *tables = &source->tables;
    thread_state *thread = &state->threads.items[state->thread];
    thread->time_us += reel_take_varint(cursor);
    uint8_t status = reel_take_byte(cursor);
    uint32_t stack = kind == TACHYON_FULL ? 0 : thread->stack;
    uint64_t depth = reel_node_at(tables, stack)->depth;
    uint64_t operand = kind == TACHYON_FULL ? 0 : reel_take_varint(cursor);
    uint64_t count = reel_take_varint(cursor);
    if (REEL_UNLIKELY(operand > depth))
        return damaged(state, "it keeps or drops more frames than its thread has", error);
    if (REEL_UNLIKELY(count > REEL_MAX_DEPTH)) {
        (void)reel_tables_fail(tables, REEL_TABLES_TOO_DEEP);
        return reel_tables_check(tables, error);
    }
    if (!REEL_RESERVE(state->pushed, (size_t)count))
        return reel_fail_memory(error);
    REEL_TRY(ensure(state, cursor, (size_t)count * VARINT_BYTES, error));
    uint32_t *pushed = state->pushed.items;
    for (size_t i = 0; i < count; i++) {
        uint64_t index = reel_take_varint(cursor);
        if (REEL_UNLIKELY(index >= state->file.frames.count))
            return damaged(state, "it names a frame that the frame table lacks", error);
        pushed[i] = state->file.frames.items[index];
    }
    if (REEL_UNLIKELY(cursor->failed))
        return damaged(state, "it is cut short", error);
    for (uint64_t drop = kind == TACHYON_SUFFIX ? depth - operand : operand; drop; drop--)
        stack = reel_node_at(tables, stack)->parent;
    while (count)
        stack = reel_add_stack(tables, stack, pushed[--count]);
    thread->stack = stack;
    add_row(source, state, thread, status, 1);
    count_if_cut(source, state, stack, 1);
    return REEL_OK;
}

static inline reel_status read_record(reel_source *source, tachyon_state *state,
                                      reel_cursor *cursor, reel_error *error) {
    if (REEL_UNLIKELY(reel_cursor_left(cursor) <= TACHYON_RECORD_HEAD_BYTES))
        return damaged(state, "it is cut short", error);
    uint64_t tid = reel_load(cursor->at, 8, state->file.big_endian);
    uint32_t interpreter = (uint32_t)reel_load(cursor->at + 8, 4, state->file.big_endian);
    uint8_t kind = cursor->at[12];
    cursor->at += TACHYON_RECORD_HEAD_BYTES;
    if (REEL_UNLIKELY(kind >= TACHYON_RECORD_KINDS))
        return damaged(state, "its kind is unknown", error);
    const reel_thread *last = &source->tables.threads.items[state->thread];
    if (!state->thread || last->tid != tid || last->interpreter != interpreter)
        REEL_TRY(switch_thread(source, tid, interpreter, error));
    state->record_counts[kind]++;
    if (kind != TACHYON_REPEAT)
        return read_stack(source, state, cursor, kind, error);
    state->repeats = reel_take_varint(cursor);
    return cursor->failed ? damaged(state, "it is cut short", error) : REEL_OK;
}

static reel_status finish(reel_source *source, const tachyon_state *state, reel_error *error) {
    static const char *const names[] = {"repeat_records", "full_records", "suffix_records",
                                        "pop_push_records"};
    for (size_t kind = 0; kind < TACHYON_RECORD_KINDS; kind++)
        reel_source_count(source, names[kind], state->record_counts[kind]);
    reel_source_count(source, "repeat_samples", state->repeat_samples);
    reel_source_count(source, "depth_cut_samples", state->cut_samples);
    source->ended = true;
    if ((state->samples & state->file.samples_mask) == state->file.samples)
        return REEL_OK;
    return reel_fail_at(error, REEL_ERROR_DAMAGED, state->file.records_end,
                        "the records hold %" PRIu64 " samples, but the header declares %" PRIu64,
                        state->samples, state->file.samples);
}

static reel_status tachyon_next(reel_source *source, reel_error *error) {
    tachyon_state *state = source->state;
    reel_cursor cursor = reel_cursor_over(state->records->data, state->records->length);
    /* Deep new stacks end a batch early, so that the tables are retired in time. */
    size_t most_stacks = source->tables.stacks.count + (size_t)16 * REEL_BATCH_ROWS;
    while (source->rows.count < REEL_BATCH_ROWS && source->tables.stacks.count < most_stacks) {
        if (state->repeats) {
            REEL_TRY(read_repeats(source, state, &cursor, error));
            continue;
        }
        REEL_TRY(ensure(state, &cursor, RECORD_START_BYTES, error));
        if (!reel_cursor_left(&cursor))
            return finish(source, state, error);
        REEL_TRY(read_record(source, state, &cursor, error));
    }
    reel_input_consume(state->records, (size_t)(cursor.at - state->records->data));
    source->position = reel_input_raw(state->records)->offset;
    return REEL_OK;
}

/* The names came whole with the file; only the stacks grow, so only they start afresh. */
static reel_status tachyon_retire(reel_source *source, reel_error *error) {
    tachyon_state *state = source->state;
    reel_tables *tables = &source->tables;
    reel_ids renumbered = {0};
    if (!REEL_EXTEND(renumbered, tables->stacks.count))
        return reel_fail_memory(error);
    for (size_t i = 0; i < state->threads.count; i++)
        for (uint32_t id = state->threads.items[i].stack; id && !renumbered.items[id];
             id = reel_node_at(tables, id)->parent)
            renumbered.items[id] = 1;
    /* In place: a live node only ever moves down, after its parent has. */
    reel_tables_reset_stacks(tables);
    for (uint32_t id = 1; id < renumbered.count; id++) {
        reel_stack node = *reel_node_at(tables, id);
        if (renumbered.items[id])
            renumbered.items[id] =
                reel_add_stack(tables, renumbered.items[node.parent], node.frame);
    }
    for (size_t i = 0; i < state->threads.count; i++)
        state->threads.items[i].stack = renumbered.items[state->threads.items[i].stack];
    free(renumbered.items);
    return reel_tables_check(tables, error);
}

static void tachyon_close(reel_source *source) {
    tachyon_state *state = source->state;
    reel_input_close(state->records);
    free(state->file.frames.items);
    free(state->threads.items);
    free(state->pushed.items);
}

const reel_source_kind reel_tachyon_source = {
    .about = {"tachyon", "CPython 3.15 captures, from profiling.sampling run --binary"},
    .state_size = sizeof(tachyon_state),
    .sniff = reel_tachyon_sniff,
    .open = tachyon_open,
    .next = tachyon_next,
    .retire = tachyon_retire,
    .close = tachyon_close};
