/* Any record, with every check. Most never get here: see quick.h. */
#include "reader/sources/tachyon/records.h"

#include <inttypes.h>

#include "reader/sources/tachyon/quick.h"

enum {
    VARINT_BYTES = 10,
    /* The most that a record takes before its frames. */
    RECORD_START_BYTES = TACHYON_RECORD_HEAD_BYTES + 1 + 3 * VARINT_BYTES
};

static reel_status damaged(const tachyon_records *records, const char *cause, reel_error *error) {
    return reel_fail_at(error, REEL_ERROR_DAMAGED, reel_input_raw(records->input)->offset,
                        "the record after sample %" PRIu64 " is damaged: %s",
                        reel_tachyon_samples_read(records), cause);
}

static reel_status check_whole(const tachyon_records *records, const reel_cursor *cursor,
                               reel_error *error) {
    return cursor->failed ? damaged(records, "it is cut short", error) : REEL_OK;
}

/* Afterwards the cursor has `wanted` bytes, or all that the records have left. */
static inline reel_status ensure(reel_input *input, reel_cursor *cursor, size_t wanted,
                                 reel_error *error) {
    if (reel_cursor_left(cursor) >= wanted)
        return REEL_OK;
    reel_input_consume(input, (size_t)(cursor->at - input->data));
    reel_status status = reel_input_fill(input, wanted, error);
    *cursor = (reel_cursor){input->data, input->data + input->length, cursor->failed};
    return status;
}

static reel_status lengthen_path(tachyon_records *records, reel_source *source, size_t kept,
                                 uint64_t more, reel_error *error) {
    reel_ids *path = &records->current.path;
    if (more > REEL_MAX_DEPTH - kept) {
        (void)reel_tables_fail(&source->tables, REEL_TABLES_TOO_DEEP);
        return reel_tables_check(&source->tables, error);
    }
    size_t before = path->capacity;
    if (!REEL_EXTEND(*path, kept + (size_t)more + 1))
        return reel_fail_memory(error);
    records->path_bytes += (path->capacity - before) * sizeof(uint32_t);
    return reel_check_memory(records->path_bytes, source->options->max_memory, error);
}

/* Gives the rows from `*first_row` on their thread, and puts it back among the others. */
static void leave_thread(tachyon_records *records, reel_rows *rows, size_t *first_row) {
    uint32_t thread = records->thread;
    for (size_t row = *first_row; row < rows->count; row++)
        rows->threads[row] = thread;
    *first_row = rows->count;
    if (thread)
        records->threads.items[thread] = records->current;
}

static uint32_t find_thread(tachyon_records *records, reel_tables *tables, const uint8_t *head) {
    uint64_t tid = reel_load(head, 8, records->file.big_endian);
    uint32_t interpreter = (uint32_t)reel_load(head + 8, 4, records->file.big_endian);
    uint32_t *recent = &records->recent_threads[tid % TACHYON_RECENT_THREADS];
    const reel_thread *known = &tables->threads.items[*recent];
    if (!*recent || known->tid != tid || known->interpreter != interpreter)
        *recent = reel_add_thread(
            tables,
            &(reel_thread){.tid = tid, .interpreter = interpreter, .flags = REEL_THREAD_HAS_TID});
    return *recent;
}

static reel_status enter_thread(tachyon_records *records, reel_source *source, const uint8_t *head,
                                reel_error *error) {
    uint32_t id = find_thread(records, &source->tables, head);
    if (!id)
        return reel_tables_check(&source->tables, error);
    if (!REEL_EXTEND(records->threads, (size_t)id + 1))
        return reel_fail_memory(error);
    memcpy(records->thread_bytes, head, sizeof records->thread_bytes);
    records->thread = id;
    records->current = records->threads.items[id];
    if (records->current.path.count)
        return REEL_OK;
    records->current.time_ns = records->file.start_us * 1000;
    return lengthen_path(records, source, 0, 0, error);
}

/* Reads a step in time and a status into the next row, which does not count yet. */
static void start_row(tachyon_thread *thread, reel_cursor *cursor, reel_rows *rows) {
    int64_t *time_ns = &rows->times[rows->count];
    /* An absurd time saturates, for the reader to refuse; it could wrap to a plausible one. */
    if (__builtin_mul_overflow((int64_t)reel_take_varint(cursor), 1000, time_ns) ||
        __builtin_add_overflow(*time_ns, (int64_t)thread->time_ns, time_ns))
        *time_ns = INT64_MAX;
    thread->time_ns = (uint64_t)*time_ns;
    rows->states[rows->count] = reel_take_byte(cursor);
    rows->values[0][rows->count] = 1;
}

static void count_if_cut(tachyon_records *records, uint64_t samples) {
    if (records->current.depth == TACHYON_RECORDER_DEPTH)
        records->cut_samples += samples;
}

/* The next sample of a repeat record, and those like it that follow. */
static reel_status read_repeats(tachyon_records *records, reel_source *source, reel_cursor *cursor,
                                reel_error *error) {
    tachyon_thread *thread = &records->current;
    reel_rows *rows = &source->rows;
    start_row(thread, cursor, rows);
    REEL_TRY(check_whole(records, cursor, error));
    rows->stacks[rows->count++] = thread->path.items[thread->depth];
    records->repeats--;
    uint64_t more = reel_tachyon_take_like_steps(records, source, cursor);
    thread->time_ns = (uint64_t)rows->times[rows->count - 1];
    records->repeats -= more;
    records->repeat_samples += 1 + more;
    count_if_cut(records, 1 + more);
    return REEL_OK;
}

static reel_status read_stack(tachyon_records *records, reel_source *source, reel_cursor *cursor,
                              uint8_t kind, reel_error *error) {
    tachyon_thread *thread = &records->current;
    start_row(thread, cursor, &source->rows);
    uint64_t operand = kind == TACHYON_FULL ? 0 : reel_take_varint(cursor);
    uint64_t count = reel_take_varint(cursor);
    if (operand > thread->depth)
        return damaged(records, "it keeps or drops more frames than its thread has", error);
    size_t kept = (size_t)(kind == TACHYON_POP_PUSH ? thread->depth - operand : operand);
    if (count >= thread->path.count - kept)
        REEL_TRY(lengthen_path(records, source, kept, count, error));
    REEL_TRY(ensure(records->input, cursor, (size_t)count * VARINT_BYTES, error));
    /* The frames come innermost first. Each waits in the place of the stack that it will make. */
    uint32_t *path = thread->path.items;
    thread->depth = kept + (size_t)count;
    for (size_t at = thread->depth; at > kept; at--) {
        uint64_t index = reel_take_varint(cursor);
        if (index >= records->file.frames.count)
            return damaged(records, "it names a frame that the frame table lacks", error);
        path[at] = records->file.frames.items[index];
    }
    REEL_TRY(check_whole(records, cursor, error));
    for (; kept < thread->depth; kept++)
        path[kept + 1] = reel_add_stack(&source->tables, path[kept], path[kept + 1]);
    source->rows.stacks[source->rows.count++] = path[kept];
    count_if_cut(records, 1);
    return REEL_OK;
}

static reel_status read_record(tachyon_records *records, reel_source *source, reel_cursor *cursor,
                               reel_error *error) {
    uint8_t kind = cursor->at[TACHYON_RECORD_HEAD_BYTES - 1];
    cursor->at += TACHYON_RECORD_HEAD_BYTES;
    if (kind >= TACHYON_RECORD_KINDS)
        return damaged(records, "its kind is unknown", error);
    if (kind == TACHYON_REPEAT)
        records->repeats = reel_take_varint(cursor);
    else
        REEL_TRY(read_stack(records, source, cursor, kind, error));
    records->counts[kind]++;
    return check_whole(records, cursor, error);
}

static reel_status read_rows(tachyon_records *records, reel_source *source, reel_cursor *cursor,
                             size_t *first_row, reel_error *error) {
    while (source->rows.count < records->most_rows &&
           source->tables.stacks.count < records->most_stacks) {
        REEL_TRY(ensure(records->input, cursor, RECORD_START_BYTES, error));
        if (records->repeats) {
            REEL_TRY(read_repeats(records, source, cursor, error));
            continue;
        }
        source->ended = !reel_cursor_left(cursor);
        if (source->ended)
            break;
        if (reel_cursor_left(cursor) <= TACHYON_RECORD_HEAD_BYTES)
            return damaged(records, "it is cut short", error);
        if (!records->thread || !reel_tachyon_is_of_thread(records, cursor->at)) {
            leave_thread(records, &source->rows, first_row);
            REEL_TRY(enter_thread(records, source, cursor->at, error));
        }
        const uint8_t *start = cursor->at;
        reel_tachyon_take_usual_records(records, source, cursor);
        if (cursor->at == start)
            REEL_TRY(read_record(records, source, cursor, error));
    }
    return REEL_OK;
}

reel_status reel_tachyon_read_records(tachyon_records *records, reel_source *source,
                                      reel_error *error) {
    reel_input *input = records->input;
    reel_cursor cursor = reel_cursor_over(input->data, input->length);
    size_t first_row = 0;
    records->most_rows = REEL_BATCH_ROWS;
    records->most_stacks = source->tables.stacks.count + REEL_BATCH_NEW_STACKS;
    reel_status status = read_rows(records, source, &cursor, &first_row, error);
    leave_thread(records, &source->rows, &first_row);
    reel_input_consume(input, (size_t)(cursor.at - input->data));
    return status;
}
