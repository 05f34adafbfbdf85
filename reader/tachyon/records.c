/* The source for Tachyon captures: their records, decoded as a stream. */
#include <inttypes.h>

#include "format/io/cursor.h"
#include "format/layout/tachyon.h"
#include "reader/detect/formats.h"
#include "reader/input/ahead.h"
#include "reader/input/decompress.h"
#include "reader/tachyon/file.h"

enum {
    VARINT_BYTES = 10,
    WORTH_A_THREAD_BYTES = 1 << 17, /* compressed */
    /* The most that a record takes before its frames. */
    RECORD_START_BYTES = TACHYON_RECORD_HEAD_BYTES + 1 + 3 * VARINT_BYTES
};

typedef struct {
    uint64_t time_us;
    size_t depth;
    reel_ids path; /* its stack at each depth, so that dropping frames costs nothing */
} thread_state;

typedef struct {
    tachyon_file file;
    reel_input *records;
    bool is_worth_a_thread;           /* and has none yet */
    REEL_ARRAY(thread_state) threads; /* by thread id */
    uint64_t path_bytes;
    int64_t bounds_us[2];                                /* of the wanted range */
    uint32_t thread;                                     /* of the record at hand */
    uint8_t thread_bytes[TACHYON_RECORD_HEAD_BYTES - 1]; /* as that record names it */
    uint64_t repeats;                                    /* samples left in it */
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
    state->is_worth_a_thread =
        source->options->threads > 1 && state->records->length > WORTH_A_THREAD_BYTES;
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

static reel_status lengthen_path(reel_source *source, thread_state *thread, size_t kept,
                                 uint64_t more, reel_error *error) {
    tachyon_state *state = source->state;
    if (more > REEL_MAX_DEPTH - kept) {
        (void)reel_tables_fail(&source->tables, REEL_TABLES_TOO_DEEP);
        return reel_tables_check(&source->tables, error);
    }
    size_t before = thread->path.capacity;
    size_t wanted = kept + (size_t)more + 1;
    if (!REEL_RESERVE(thread->path, wanted))
        return reel_fail_memory(error);
    thread->path.items[0] = 0;
    state->path_bytes += (thread->path.capacity - before) * sizeof(uint32_t);
    return reel_check_memory(state->path_bytes, source->options->max_memory, error);
}

static reel_status switch_thread(reel_source *source, const uint8_t *head, reel_error *error) {
    tachyon_state *state = source->state;
    reel_thread thread = {.tid = reel_load(head, 8, state->file.big_endian),
                          .interpreter = (uint32_t)reel_load(head + 8, 4, state->file.big_endian),
                          .flags = REEL_THREAD_HAS_TID};
    memcpy(state->thread_bytes, head, sizeof state->thread_bytes);
    state->thread = reel_add_thread(&source->tables, &thread);
    REEL_TRY(reel_tables_check(&source->tables, error));
    if (state->thread < state->threads.count)
        return REEL_OK;
    if (!REEL_EXTEND(state->threads, (size_t)state->thread + 1))
        return reel_fail_memory(error);
    state->threads.items[state->thread].time_us = state->file.start_us;
    return lengthen_path(source, &state->threads.items[state->thread], 0, 0, error);
}

/* The rows' columns and count, held apart so that they can stay in registers. */
typedef struct {
    int64_t *restrict times, *restrict counts;
    uint32_t *restrict stacks, *restrict threads;
    uint8_t *restrict states;
    size_t count;
} row_writer;

static inline void add_row(row_writer *rows, uint32_t thread, uint32_t stack, uint64_t time_us,
                           uint8_t status, uint64_t samples) {
    /* An absurd time saturates, for the reader to refuse; it could wrap to a plausible one. */
    int64_t time_ns = 0;
    if (REEL_UNLIKELY(__builtin_mul_overflow((int64_t)time_us, 1000, &time_ns)))
        time_ns = INT64_MAX;
    size_t row = rows->count++;
    rows->times[row] = time_ns;
    rows->counts[row] = (int64_t)samples;
    rows->stacks[row] = stack;
    rows->threads[row] = thread;
    rows->states[row] = status;
}

static inline void count_samples(tachyon_state *state, size_t depth, uint64_t samples) {
    state->samples += samples;
    if (REEL_UNLIKELY(depth == TACHYON_RECORDER_DEPTH))
        state->cut_samples += samples;
}

/* Passes over up to `most` steps that have this status and take one byte or two, a word at a time,
 * while `*time_us` stays at least a word's worth before `bound_us`. Returns how many. */
static inline uint64_t skip_steps(reel_cursor *cursor, uint8_t status, uint64_t most,
                                  uint64_t *time_us, int64_t bound_us) {
    const uint64_t four_short = UINT64_C(0x0100010001000100) * status;
    const uint64_t two_long = UINT64_C(0x010000010000) * status | UINT64_C(0x000080000080);
    uint64_t skipped = 0;
    while (skipped < most && reel_cursor_left(cursor) >= 8 &&
           (int64_t)*time_us < bound_us - (1 << 15)) {
        uint64_t word = reel_load(cursor->at, 8, false);
        if ((word & UINT64_C(0xff80ff80ff80ff80)) == four_short && most - skipped >= 4) {
            *time_us += (word ^ four_short) * UINT64_C(0x0001000100010001) >> 48;
            cursor->at += 8;
            skipped += 4;
        } else if ((word & UINT64_C(0xff8080ff8080)) == two_long && most - skipped >= 2) {
            uint64_t halves = (word & 0x7f7f) + (word >> 24 & 0x7f7f);
            *time_us += (halves & 0xff) + (halves >> 8 << 7);
            cursor->at += 6;
            skipped += 2;
        } else if ((word & 0xff80) == (four_short & 0xffff)) {
            *time_us += word & 0x7f;
            cursor->at += 2;
            skipped++;
        } else {
            break;
        }
    }
    return skipped;
}

/* The first bound of the wanted range that a sample at this time could still cross. */
static inline int64_t next_bound_us(const tachyon_state *state, uint64_t time_us) {
    for (size_t i = 0; i < 2; i++)
        if ((int64_t)time_us <= state->bounds_us[i])
            return state->bounds_us[i];
    return INT64_MAX;
}

/* Takes samples of a repeat record until it, the batch or the window is at its end. */
static inline reel_status read_repeats(tachyon_state *state, reel_cursor *cursor, row_writer *rows,
                                       bool fold, reel_error *error) {
    REEL_TRY(ensure(state, cursor, VARINT_BYTES + 1, error));
    thread_state *thread = &state->threads.items[state->thread];
    uint32_t id = state->thread;
    uint32_t stack = thread->path.items[thread->depth];
    uint64_t time_us = thread->time_us;
    uint64_t left = state->repeats;
    do {
        time_us += reel_take_varint(cursor);
        uint8_t status = reel_take_byte(cursor);
        if (REEL_UNLIKELY(cursor->failed))
            break;
        uint64_t run = 1 + (fold ? skip_steps(cursor, status, left - 1, &time_us,
                                              next_bound_us(state, time_us))
                                 : 0);
        add_row(rows, id, stack, time_us, status, run);
        left -= run;
    } while (left && rows->count < REEL_BATCH_ROWS && reel_cursor_left(cursor) > VARINT_BYTES);
    thread->time_us = time_us;
    count_samples(state, thread->depth, state->repeats - left);
    state->repeat_samples += state->repeats - left;
    state->repeats = left;
    return cursor->failed ? damaged(state, "it is cut short", error) : REEL_OK;
}

/* Frame indices take one byte or two at random, so a branch on that would often be mispredicted. */
static inline uint64_t take_index(reel_cursor *cursor) {
    if (REEL_UNLIKELY(reel_cursor_left(cursor) < 2 || cursor->at[0] & cursor->at[1] & 0x80))
        return reel_take_varint(cursor);
    uint32_t is_long = cursor->at[0] >> 7;
    uint32_t index = (cursor->at[0] & 0x7fU) | ((uint32_t)cursor->at[1] << 7 & -is_long);
    cursor->at += 1 + is_long;
    return index;
}

static inline reel_status read_stack(reel_source *source, tachyon_state *state, reel_cursor *cursor,
                                     row_writer *rows, uint8_t kind, reel_error *error) {
    thread_state *thread = &state->threads.items[state->thread];
    uint64_t time_us = thread->time_us += reel_take_varint(cursor);
    uint8_t status = reel_take_byte(cursor);
    uint64_t operand =
        REEL_UNLIKELY(kind == TACHYON_FULL) ? thread->depth : reel_take_varint(cursor);
    uint64_t count = reel_take_varint(cursor);
    if (REEL_UNLIKELY(operand > thread->depth))
        return damaged(state, "it keeps or drops more frames than its thread has", error);
    size_t kept = (size_t)(kind == TACHYON_SUFFIX ? operand : thread->depth - operand);
    if (REEL_UNLIKELY(count >= thread->path.capacity - kept || count > REEL_MAX_DEPTH - kept))
        REEL_TRY(lengthen_path(source, thread, kept, count, error));
    REEL_TRY(ensure(state, cursor, (size_t)count * VARINT_BYTES, error));
    /* The frames come innermost first. Each waits in the place of the stack that it will make. */
    uint32_t *path = thread->path.items;
    size_t depth = kept + (size_t)count;
    const reel_ids frames = state->file.frames;
    for (size_t at = depth; at > kept; at--) {
        uint64_t index = take_index(cursor);
        if (REEL_UNLIKELY(index >= frames.count))
            return damaged(state, "it names a frame that the frame table lacks", error);
        path[at] = frames.items[index];
    }
    if (REEL_UNLIKELY(cursor->failed))
        return damaged(state, "it is cut short", error);
    uint32_t stack = path[kept];
    while (kept++ < depth)
        path[kept] = stack = reel_add_stack(&source->tables, stack, path[kept]);
    thread->depth = depth;
    add_row(rows, state->thread, stack, time_us, status, 1);
    count_samples(state, depth, 1);
    return REEL_OK;
}

static inline reel_status read_record(reel_source *source, tachyon_state *state,
                                      reel_cursor *cursor, row_writer *rows, reel_error *error) {
    if (REEL_UNLIKELY(reel_cursor_left(cursor) <= TACHYON_RECORD_HEAD_BYTES))
        return damaged(state, "it is cut short", error);
    if (REEL_UNLIKELY(!state->thread ||
                      memcmp(cursor->at, state->thread_bytes, sizeof state->thread_bytes) != 0))
        REEL_TRY(switch_thread(source, cursor->at, error));
    uint8_t kind = cursor->at[sizeof state->thread_bytes];
    cursor->at += TACHYON_RECORD_HEAD_BYTES;
    if (REEL_UNLIKELY(kind >= TACHYON_RECORD_KINDS))
        return damaged(state, "its kind is unknown", error);
    state->record_counts[kind]++;
    if (kind != TACHYON_REPEAT)
        return read_stack(source, state, cursor, rows, kind, error);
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
    if (state->is_worth_a_thread)
        REEL_TRY(reel_input_decode_ahead(&state->records, error));
    state->is_worth_a_thread = false;
    reel_cursor cursor = reel_cursor_over(state->records->data, state->records->length);
    row_writer rows = {source->rows.times,   source->rows.values[0], source->rows.stacks,
                       source->rows.threads, source->rows.states,    0};
    bool fold = source->only_bounds || !(source->needs & REEL_COLUMN_TIMES);
    state->bounds_us[0] = source->from_ns / 1000;
    state->bounds_us[1] = source->to_ns / 1000;
    size_t most_stacks = source->tables.stacks.count + REEL_BATCH_NEW_STACKS;
    reel_status status = REEL_OK;
    while (status == REEL_OK && rows.count < REEL_BATCH_ROWS &&
           source->tables.stacks.count < most_stacks) {
        if (state->repeats) {
            status = read_repeats(state, &cursor, &rows, fold, error);
        } else if ((status = ensure(state, &cursor, RECORD_START_BYTES, error)) == REEL_OK) {
            if (!reel_cursor_left(&cursor)) {
                status = finish(source, state, error);
                break;
            }
            status = read_record(source, state, &cursor, &rows, error);
        }
    }
    source->rows.count = rows.count;
    if (status == REEL_OK)
        reel_input_consume(state->records, (size_t)(cursor.at - state->records->data));
    source->position = reel_input_raw(state->records)->offset;
    return status;
}

/* The names came whole with the file; only the stacks grow, so only they start afresh. */
static reel_status tachyon_retire(reel_source *source, reel_error *error) {
    tachyon_state *state = source->state;
    reel_tables *tables = &source->tables;
    size_t count = tables->stacks.count;
    uint32_t *renumbered = reel_calloc(count, sizeof *renumbered);
    if (!renumbered)
        return reel_fail_memory(error);
    thread_state *threads = state->threads.items;
    for (size_t i = 0; i < state->threads.count; i++)
        for (size_t at = 1; at <= threads[i].depth; at++)
            renumbered[threads[i].path.items[at]] = 1;
    /* In place: a live node only ever moves down, after its parent has. */
    reel_tables_reset_stacks(tables);
    for (uint32_t id = 1; id < count; id++) {
        reel_stack node = *reel_node_at(tables, id);
        if (renumbered[id])
            renumbered[id] = reel_add_stack(tables, renumbered[node.parent], node.frame);
    }
    for (size_t i = 0; i < state->threads.count; i++)
        for (size_t at = 1; at <= threads[i].depth; at++)
            threads[i].path.items[at] = renumbered[threads[i].path.items[at]];
    free(renumbered);
    return reel_tables_check(tables, error);
}

static void tachyon_close(reel_source *source) {
    tachyon_state *state = source->state;
    reel_input_close(state->records);
    free(state->file.frames.items);
    for (size_t i = 0; i < state->threads.count; i++)
        free(state->threads.items[i].path.items);
    free(state->threads.items);
}

const reel_source_kind reel_tachyon_source = {
    .about = {"tachyon", "CPython 3.15 captures, from profiling.sampling run --binary"},
    .state_size = sizeof(tachyon_state),
    .sniff = reel_tachyon_sniff,
    .open = tachyon_open,
    .next = tachyon_next,
    .retire = tachyon_retire,
    .close = tachyon_close};
