#include "writer/archive/records.h"

static uint64_t position(const archive_records *records) {
    return reel_sink_position(records->sink) - records->origin;
}

/* Empties the payload. */
static reel_status write_record(archive_records *records, uint8_t kind, reel_buffer *payload,
                                reel_error *error) {
    if (payload->failed)
        return reel_fail_memory(error);
    if (payload->length > ARCHIVE_MAX_BYTES)
        return reel_fail(error, REEL_ERROR_LIMIT, "a record passes the limit of %d bytes",
                         ARCHIVE_MAX_BYTES);
    records->chain =
        reel_archive_put_record(&records->sink->buffer, kind, reel_buffer_text(payload),
                                ARCHIVE_IS_CHAINED(kind) ? records->chain : 0);
    payload->length = 0;
    return reel_sink_check(records->sink, error);
}

static void put_landmark(const archive_records *records, const reel_buffer *fields,
                         reel_buffer *payload) {
    reel_put_varint(payload, position(records));
    reel_put_varint(payload, records->samples);
    reel_put_string(payload, reel_buffer_text(fields));
    payload->failed |= fields->failed;
}

static reel_status write_segment(archive_records *records, reel_error *error) {
    reel_buffer payload = {0};
    put_landmark(records, &records->segment_fields, &payload);
    reel_status status = write_record(records, ARCHIVE_SEGMENT, &payload, error);
    free(payload.data);
    return status;
}

reel_status reel_archive_start_records(archive_records *records, reel_error *error) {
    records->origin = reel_sink_position(records->sink);
    if (!REEL_EXTEND(records->queue, records->crew ? 2 * records->crew->size + 2 : 1))
        return reel_fail_memory(error);
    return write_segment(records, error);
}

static reel_status pack_chunk(archive_pending_chunk *chunk, reel_error *error) {
    reel_buffer *packed = &chunk->columns.best;
    if (chunk->captures.length || chunk->captures.failed) {
        REEL_TRY(reel_archive_pack(&chunk->columns, &chunk->captures, chunk->level, error));
        chunk->captures.length = 0;
        reel_put_string(&chunk->captures, reel_buffer_text(packed));
        packed->length = 0;
    }
    return reel_archive_put_columns(&chunk->columns, chunk->level, &chunk->payload, error);
}

/* It touches nothing but the chunk, so it may run on any thread. */
static void compress_chunk(void *context) {
    archive_pending_chunk *chunk = context;
    chunk->error.code = pack_chunk(chunk, &chunk->error);
}

static reel_status write_oldest(archive_records *records, reel_error *error) {
    archive_pending_chunk *chunk = &records->queue.items[records->written % records->queue.count];
    if (records->crew && chunk->is_away)
        records->crew->await(records->crew, &chunk->errand);
    if (chunk->error.code != REEL_OK && error)
        *error = chunk->error;
    REEL_TRY(chunk->error.code);
    if (chunk->span.starts_segment && records->written)
        REEL_TRY(write_segment(records, error));
    if (chunk->captures.length || chunk->captures.failed)
        REEL_TRY(write_record(records, ARCHIVE_CAPTURES, &chunk->captures, error));
    REEL_TRY(write_record(records, ARCHIVE_CHUNK, &chunk->payload, error));
    chunk->span.bytes = position(records) - records->indexed;
    records->indexed += chunk->span.bytes;
    records->samples += chunk->span.samples;
    records->written++;
    return reel_archive_index_add(&records->index, &chunk->span) ? REEL_OK
                                                                 : reel_fail_memory(error);
}

archive_pending_chunk *reel_archive_next_chunk(const archive_records *records) {
    return &records->queue.items[records->submitted % records->queue.count];
}

reel_status reel_archive_submit_chunk(archive_records *records, bool is_urgent, reel_error *error) {
    archive_pending_chunk *chunk = reel_archive_next_chunk(records);
    chunk->level = records->level;
    chunk->errand = (reel_errand){.run = compress_chunk, .context = chunk};
    chunk->is_away =
        records->crew && !is_urgent && records->crew->offer(records->crew, &chunk->errand);
    if (!chunk->is_away)
        compress_chunk(chunk);
    bool is_full = ++records->submitted - records->written == records->queue.count;
    return is_full ? write_oldest(records, error) : REEL_OK;
}

reel_status reel_archive_drain(archive_records *records, reel_error *error) {
    while (records->written != records->submitted)
        REEL_TRY(write_oldest(records, error));
    return REEL_OK;
}

reel_status reel_archive_end_records(archive_records *records, const reel_buffer *fields,
                                     bool has_index, const reel_buffer *table, reel_error *error) {
    archive_pending_chunk *spare = reel_archive_next_chunk(records);
    reel_buffer *payload = &spare->payload;
    put_landmark(records, fields, payload);
    if (has_index)
        reel_archive_put_index(payload, &records->index);
    if (table) {
        REEL_TRY(reel_archive_pack(&spare->columns, table, records->level, error));
        reel_archive_put_field(payload, ARCHIVE_CAPTURE_TABLE, &spare->columns.best);
        reel_archive_put_capture_index(payload, &records->index);
    }
    reel_put_fixed(payload, payload->length + ARCHIVE_END_LENGTH_BYTES, ARCHIVE_END_LENGTH_BYTES);
    return write_record(records, ARCHIVE_END, payload, error);
}

void reel_archive_records_free(archive_records *records) {
    if (records->crew)
        records->crew->dismiss(records->crew);
    for (size_t i = 0; i < records->queue.count; i++) {
        free(records->queue.items[i].captures.data);
        free(records->queue.items[i].payload.data);
        reel_archive_columns_free(&records->queue.items[i].columns);
    }
    free(records->queue.items);
    free(records->segment_fields.data);
    free(records->index.items);
}
