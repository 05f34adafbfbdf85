#include "writer/archive/append.h"

#include <errno.h>
#include <inttypes.h>

#include "format/archive/info.h"
#include "format/base/text.h"
#include "format/system/reading.h"

/* A walk through a file's records. */
typedef struct {
    const uint8_t *bytes;
    size_t length;
    size_t at;          /* after the last whole record */
    size_t segment_at;  /* of the last segment record */
    bool is_unfinished; /* no end record has followed that */
    bool has_captures;  /* its archive has more than one */
} record_walk;

static bool has_header(const record_walk *walk, size_t at, archive_header *header) {
    return walk->length - at >= ARCHIVE_HEADER_BYTES &&
           reel_archive_take_header(walk->bytes + at, header);
}

static bool has_record(const record_walk *walk, size_t at, archive_header *header) {
    return has_header(walk, at, header) &&
           header->length <= walk->length - at - ARCHIVE_HEADER_BYTES;
}

static reel_cursor payload_of(const record_walk *walk, size_t at, const archive_header *header) {
    return reel_cursor_over(walk->bytes + at + ARCHIVE_HEADER_BYTES, header->length);
}

/* The usual case, which reads only the first record's header and the last record. */
static bool is_finished(const record_walk *walk) {
    archive_header header;
    if (!has_record(walk, 0, &header))
        return false;
    const uint8_t *tail = walk->bytes + walk->length - ARCHIVE_END_LENGTH_BYTES;
    uint64_t length = reel_load(tail, ARCHIVE_END_LENGTH_BYTES, false);
    if (length > walk->length - ARCHIVE_HEADER_BYTES)
        return false;
    size_t at = walk->length - ARCHIVE_HEADER_BYTES - (size_t)length;
    return has_record(walk, at, &header) && header.kind == ARCHIVE_END && header.length == length &&
           reel_archive_is_intact(&header, payload_of(walk, at, &header).at, 0);
}

static void find_last_segment(record_walk *walk) {
    archive_header header;
    for (size_t at = 0; has_record(walk, at, &header); at += ARCHIVE_HEADER_BYTES + header.length) {
        reel_cursor payload = payload_of(walk, at, &header);
        walk->has_captures |= header.kind == ARCHIVE_CAPTURES;
        if (header.kind != ARCHIVE_SEGMENT || !reel_archive_is_intact(&header, payload.at, 0))
            continue;
        walk->segment_at = at;
        if (!reel_take_varint(&payload)) /* its offset: another archive starts */
            walk->has_captures = false;
    }
}

/* Passes the intact records from the last segment on, and counts the samples of their chunks. */
static reel_status pass_last_segment(record_walk *walk, uint64_t *samples, reel_error *error) {
    archive_header header;
    uint64_t chain = 0;
    for (walk->at = walk->segment_at; has_record(walk, walk->at, &header);
         walk->at += ARCHIVE_HEADER_BYTES + header.length) {
        reel_cursor payload = payload_of(walk, walk->at, &header);
        if (!reel_archive_is_intact(&header, payload.at,
                                    ARCHIVE_IS_CHAINED(header.kind) ? chain : 0))
            break;
        if (ARCHIVE_IS_SKIPPABLE(header.kind))
            continue;
        if (header.kind != ARCHIVE_SEGMENT && header.kind != ARCHIVE_END &&
            !ARCHIVE_IS_CHAINED(header.kind))
            return reel_archive_fail_newer(error, "record kind", header.kind);
        chain = header.checksum;
        if (header.kind == ARCHIVE_SEGMENT || header.kind == ARCHIVE_END)
            walk->is_unfinished = header.kind == ARCHIVE_SEGMENT;
        if (header.kind == ARCHIVE_SEGMENT || header.kind == ARCHIVE_CHUNK) {
            (void)reel_take_varint(&payload); /* the offset, or the rows */
            *samples += reel_take_varint(&payload);
        }
    }
    return REEL_OK;
}

/* Whether the rest is what a killed writer or a crashed machine leaves: part of one record, or
 * zeros. Anything else may hold samples that a salvage could still find. */
static bool rest_is_torn(const record_walk *walk) {
    size_t left = walk->length - walk->at;
    while (left && !walk->bytes[walk->at + left - 1])
        left--;
    archive_header header;
    for (size_t at = walk->at + 1; at < walk->at + left; at++)
        if (walk->bytes[at] == (uint8_t)ARCHIVE_MARKER[0] && has_header(walk, at, &header))
            return false;
    if (has_header(walk, walk->at, &header))
        return left < ARCHIVE_HEADER_BYTES + header.length &&
               (header.kind != ARCHIVE_END || !has_record(walk, walk->at, &header));
    size_t marked = left < ARCHIVE_KIND_AT ? left : ARCHIVE_KIND_AT;
    return left < ARCHIVE_HEADER_BYTES && (left || walk->at) &&
           memcmp(walk->bytes + walk->at, ARCHIVE_MARKER, marked) == 0;
}

static reel_status put_end_record(const record_walk *walk, uint64_t samples, reel_buffer *out,
                                  reel_error *error) {
    archive_header header;
    (void)has_header(walk, walk->segment_at, &header);
    reel_cursor fields = payload_of(walk, walk->segment_at, &header);
    uint64_t offset = reel_take_varint(&fields) + (walk->at - walk->segment_at);
    (void)reel_take_varint(&fields);
    reel_metadata metadata = {0};
    reel_buffer payload = {0};
    reel_status status = reel_archive_take_info(fields, NULL, &metadata, NULL, error);
    if (status == REEL_OK) {
        reel_metadata_set(&metadata, reel_text("unfinished"), reel_text("true"));
        reel_put_varint(&payload, offset);
        reel_put_varint(&payload, samples);
        reel_archive_put_info(&payload, &metadata.info, &metadata.info);
        if (walk->has_captures) /* an empty table, since counting would mean decoding every chunk */
            reel_archive_put_field(&payload, ARCHIVE_CAPTURE_TABLE, &(reel_buffer){0});
        reel_put_fixed(&payload, payload.length + ARCHIVE_END_LENGTH_BYTES,
                       ARCHIVE_END_LENGTH_BYTES);
        (void)reel_archive_put_record(out, ARCHIVE_END, reel_buffer_text(&payload), 0);
        status = payload.failed ? reel_fail_memory(error) : reel_metadata_check(&metadata, error);
    }
    reel_metadata_free(&metadata);
    free(payload.data);
    return status;
}

static reel_status mend(record_walk *walk, reel_sink *sink, const reel_writer_options *options,
                        reel_error *error) {
    uint64_t samples = 0;
    find_last_segment(walk);
    REEL_TRY(pass_last_segment(walk, &samples, error));
    if (!rest_is_torn(walk)) {
        if (!reel_starts_with((reel_string){(const char *)walk->bytes, walk->length},
                              ARCHIVE_MARKER))
            return reel_fail(error, REEL_ERROR_FORMAT,
                             "it is not a .reel archive, so nothing is appended to it");
        return reel_fail_at(error, REEL_ERROR_DAMAGED, walk->at,
                            "the archive is damaged, so nothing is appended to it; convert "
                            "--salvage copies all that checks out to a new one");
    }
    if (walk->is_unfinished)
        REEL_TRY(put_end_record(walk, samples, &sink->buffer, error));
    sink->file.old_length = walk->at;
    reel_warn(options->warn, options->user,
              "%s: its last writer did not finish; appending keeps the %" PRIu64
              " samples that it wrote, and drops %zu bytes of a torn record",
              sink->name, walk->is_unfinished ? samples : 0, walk->length - walk->at);
    return REEL_OK;
}

reel_status reel_archive_prepare_append(reel_sink *sink, const reel_writer_options *options,
                                        reel_error *error) {
    uint64_t length = sink->file.old_length;
    if (!length)
        return REEL_OK;
    void *mapping = reel_map_file(sink->file.old_fd, length);
    if (!mapping)
        return reel_fail_errno(error, errno, "%s: cannot read", sink->name);
    record_walk walk = {.bytes = mapping, .length = (size_t)length};
    reel_status status = is_finished(&walk) ? REEL_OK : mend(&walk, sink, options, error);
    reel_unmap_file(mapping, walk.length);
    return reel_prefix_error(error, status, sink->name);
}
