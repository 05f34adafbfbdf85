#include "writer/archive/chunk/chunk.h"

reel_status reel_archive_start_segment(archive_chunk_writer *writer, reel_error *error) {
    reel_archive_stack_writer_free(&writer->stacks);
    writer->stacks = (archive_stack_writer){
        .definer = {.tables = &writer->tables, .columns = writer->columns.bytes}};
    writer->clock.ticks.count = 0;
    return reel_tables_reset(&writer->tables, error);
}

/* Orders the rows by thread, which makes the runs long, and writes the threads' column. */
static bool group_by_thread(archive_chunk_writer *writer) {
    const reel_rows *rows = &writer->rows;
    size_t threads = writer->tables.threads.count;
    writer->thread_starts.count = 0;
    if (!REEL_RESERVE(writer->order, rows->count) || !REEL_EXTEND(writer->thread_starts, threads))
        return false;
    uint32_t *starts = writer->thread_starts.items;
    for (size_t row = 0; row < rows->count; row++)
        starts[rows->threads[row]]++;
    archive_run_writer run = {.out = &writer->columns.bytes[ARCHIVE_THREADS]};
    for (uint32_t thread = 0, start = 0; thread < threads; thread++) {
        run.value = thread;
        run.length = starts[thread];
        if (threads > 1)
            reel_archive_put_run(&run);
        starts[thread] = start;
        start += (uint32_t)run.length;
    }
    for (uint32_t row = 0; row < rows->count; row++)
        writer->order.items[starts[rows->threads[row]]++] = row;
    return true;
}

/* Most columns hold only their usual value, which is quick to see in the order that they came. */
#define PUT_RUNS(writer, column, cells, usual)                                                     \
    do {                                                                                           \
        if ((cells)[0] == (usual) &&                                                               \
            memcmp(cells, (cells) + 1, ((writer)->rows.count - 1) * sizeof *(cells)) == 0)         \
            break;                                                                                 \
        archive_run_writer runs = {.out = &(writer)->columns.bytes[column], .value = (usual)};     \
        for (size_t at = 0; at < (writer)->rows.count; at++)                                       \
            reel_archive_add_to_runs(&runs, (cells)[(writer)->order.items[at]]);                   \
        reel_archive_end_runs(&runs);                                                              \
    } while (0)

reel_status reel_archive_put_chunk(archive_chunk_writer *writer, const reel_info *info,
                                   uint32_t level, reel_buffer *payload, archive_span *span,
                                   reel_error *error) {
    reel_rows *rows = &writer->rows;
    archive_timing timing = {0};
    REEL_TRY(reel_tables_check(&writer->tables, error));
    if (!group_by_thread(writer) ||
        (info->columns & REEL_COLUMN_TIMES &&
         !reel_archive_put_times(&writer->clock, rows->times, writer->order.items, rows->count,
                                 writer->columns.bytes, &timing)))
        return reel_fail_memory(error);
    REEL_TRY(reel_archive_put_stacks(&writer->stacks, rows->stacks, writer->order.items,
                                     rows->count, error));
    if (info->columns & REEL_COLUMN_STATES)
        PUT_RUNS(writer, ARCHIVE_STATES, rows->states, 0);
    if (info->columns & REEL_COLUMN_LABELS)
        PUT_RUNS(writer, ARCHIVE_LABELS, rows->labels, 0);
    for (uint32_t metric = 0; metric < info->metric_count; metric++)
        PUT_RUNS(writer, ARCHIVE_VALUES + 2 * metric, rows->values[metric], metric == 0);

    *span = (archive_span){.earliest = timing.earliest, .latest = timing.latest};
    for (size_t row = 0; row < rows->count; row++)
        span->samples += (uint64_t)rows->values[0][row];
    reel_put_varint(payload, rows->count);
    reel_put_varint(payload, span->samples);
    reel_put_signed(payload, timing.earliest);
    reel_put_varint(payload, (uint64_t)(timing.latest - timing.earliest));
    reel_put_varint(payload, timing.kept);
    reel_put_varint(payload, timing.unit);
    reel_put_varint(payload, timing.base);
    rows->count = 0;
    return reel_archive_put_columns(&writer->columns, level, payload, error);
}

void reel_archive_chunk_writer_free(archive_chunk_writer *writer) {
    reel_rows_free(&writer->rows);
    reel_tables_free(&writer->tables);
    free(writer->order.items);
    free(writer->thread_starts.items);
    reel_archive_stack_writer_free(&writer->stacks);
    reel_archive_clock_free(&writer->clock);
    reel_archive_columns_free(&writer->columns);
}
