#include "writer/archive/append.h"

#include <inttypes.h>

#include "format/archive/info.h"
#include "format/base/text.h"
#include "format/model/identity.h"
#include "writer/archive/old_file.h"

/* A walk through a file's records. */
typedef struct {
    archive_old_file old;
    size_t at;           /* after the last whole record */
    size_t segment_at;   /* of the last segment record */
    reel_cursor segment; /* its payload */
    int64_t latest_ns;   /* of its archive's samples */
    bool is_unfinished;  /* no end record has followed that */
    bool has_captures;   /* its archive has more than one */
} record_walk;

static void note_chunk(record_walk *walk, reel_cursor payload) {
    (void)reel_take_varint(&payload); /* the rows */
    (void)reel_take_varint(&payload); /* the samples */
    uint64_t earliest = (uint64_t)reel_take_signed(&payload);
    int64_t latest = (int64_t)(earliest + reel_take_varint(&payload));
    walk->latest_ns = latest > walk->latest_ns ? latest : walk->latest_ns;
}

static void find_last_segment(record_walk *walk) {
    archive_header header;
    reel_cursor payload;
    for (size_t at = 0; reel_old_file_has_record(&walk->old, at, &header, &payload);
         at += ARCHIVE_HEADER_BYTES + header.length) {
        walk->has_captures |= header.kind == ARCHIVE_CAPTURES;
        if (header.kind == ARCHIVE_CHUNK)
            note_chunk(walk, payload);
        if (header.kind != ARCHIVE_SEGMENT || !reel_archive_is_intact(&header, payload.at, 0))
            continue;
        walk->segment_at = at;
        walk->segment = payload;
        if (!reel_take_varint(&payload)) { /* its offset: another archive starts */
            walk->has_captures = false;
            walk->latest_ns = INT64_MIN;
        }
    }
}

/* Passes the intact records from the last segment on, and counts the samples of their chunks. */
static reel_status pass_last_segment(record_walk *walk, uint64_t *samples, reel_error *error) {
    archive_header header;
    reel_cursor payload;
    uint64_t chain = 0;
    for (walk->at = walk->segment_at;
         reel_old_file_has_record(&walk->old, walk->at, &header, &payload);
         walk->at += ARCHIVE_HEADER_BYTES + header.length) {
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

/* Whether the rest is what a killed writer or a crashed machine leaves: the start of one record, or
 * zeros. Anything else may hold samples that a salvage could still find. */
static bool rest_is_torn(const record_walk *walk) {
    const archive_old_file *old = &walk->old;
    size_t left = old->length - walk->at;
    while (left && !old->bytes[walk->at + left - 1])
        left--;
    archive_header header;
    reel_cursor payload;
    for (size_t at = walk->at + 1; at < walk->at + left; at++)
        if (old->bytes[at] == (uint8_t)ARCHIVE_MARKER[0] &&
            reel_old_file_has_header(old, at, &header))
            return false;
    if (reel_old_file_has_header(old, walk->at, &header))
        return left < ARCHIVE_HEADER_BYTES + header.length &&
               (header.kind != ARCHIVE_END ||
                !reel_old_file_has_record(old, walk->at, &header, &payload));
    size_t marked = left < ARCHIVE_KIND_AT ? left : ARCHIVE_KIND_AT;
    return left < ARCHIVE_HEADER_BYTES && (left || walk->at) &&
           memcmp(old->bytes + walk->at, ARCHIVE_MARKER, marked) == 0;
}

/* A cut copy of a file has the whole duration in its segments, and only some of the samples. */
static void shorten(reel_info *info, int64_t latest_ns) {
    double kept = ((double)latest_ns - (double)info->start_ns + (double)info->interval_ns) / 1e9;
    if (!(info->columns & REEL_COLUMN_TIMES) || info->span_count || kept <= 0) {
        info->known &= ~(uint32_t)REEL_KNOWN_DURATION;
        info->duration_seconds = 0;
    } else if (kept < info->duration_seconds) {
        info->duration_seconds = kept;
    }
}

static reel_status put_end_record(const record_walk *walk, uint64_t samples, reel_buffer *out,
                                  reel_error *error) {
    reel_cursor fields = walk->segment;
    uint64_t offset = reel_take_varint(&fields) + (walk->at - walk->segment_at);
    (void)reel_take_varint(&fields);
    reel_metadata metadata = {0};
    reel_buffer payload = {0};
    reel_status status = reel_archive_take_info(fields, NULL, &metadata, NULL, error);
    if (status == REEL_OK) {
        reel_metadata_set(&metadata, reel_text(REEL_UNFINISHED_KEY), reel_text("true"));
        if (!walk->has_captures)
            shorten(&metadata.info, walk->latest_ns);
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

static reel_status close_unfinished(record_walk *walk, reel_sink *sink, reel_error *error) {
    uint64_t samples = 0;
    find_last_segment(walk);
    REEL_TRY(pass_last_segment(walk, &samples, error));
    if (!rest_is_torn(walk)) {
        if (!reel_old_file_is_archive(&walk->old))
            return reel_fail(error, REEL_ERROR_FORMAT,
                             "it is not a .reel archive, so nothing is appended to it");
        return reel_fail_at(error, REEL_ERROR_DAMAGED, walk->at,
                            "the archive is damaged, so nothing is appended to it; convert "
                            "--salvage copies all that checks out to a new one");
    }
    if (walk->is_unfinished)
        REEL_TRY(put_end_record(walk, samples, &sink->buffer, error));
    sink->file.old_length = walk->at;
    reel_warn(sink->warn, sink->warn_user,
              "%s: its last writer did not finish; appending keeps the %" PRIu64
              " samples that it wrote, and drops %zu bytes of a torn record",
              sink->name, walk->is_unfinished ? samples : 0, walk->old.length - walk->at);
    return REEL_OK;
}

reel_status reel_archive_prepare_append(reel_sink *sink, uint32_t *old_captures,
                                        reel_error *error) {
    record_walk walk = {0};
    uint64_t captures = 0;
    REEL_TRY(reel_old_file_map(&walk.old, sink, error));
    reel_status status = reel_old_file_count_captures(&walk.old, &captures, error);
    *old_captures = captures < REEL_MAX_CAPTURES ? (uint32_t)captures : REEL_MAX_CAPTURES;
    if (status == REEL_OK && captures < REEL_MAX_CAPTURES && walk.old.length &&
        !reel_old_file_is_finished(&walk.old))
        status = close_unfinished(&walk, sink, error);
    reel_old_file_unmap(&walk.old);
    return reel_prefix_error(error, status, sink->name);
}
