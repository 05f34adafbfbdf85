#include "writer/rotation/piece.h"

#include "format/model/metadata.h"
#include "format/system/clock.h"

enum {
    FRUGAL_CHUNK_ROWS = 1 << 14
};

/* For guessing the size of a chunk before it is compressed. */
enum {
    FIRST_BYTES_PER_ROW = 8,
    TABLE_BYTES_PER_STORED_BYTE = 8,
    LEAST_CHUNK_BYTES = 256
};

static int64_t earlier(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static int64_t later(int64_t a, int64_t b) {
    return a > b ? a : b;
}

static bool is_live(const rotation_piece *piece) {
    return !(piece->options->flags & REEL_WRITE_OFFLINE);
}

rotation_piece *reel_piece_open(reel_sink *sink, const reel_writer_options *options,
                                const reel_pair *properties, reel_span period, bool is_frugal,
                                reel_error *error) {
    rotation_piece *piece = malloc(sizeof *piece);
    if (!piece) {
        reel_sink_close(sink);
        (void)reel_fail_memory(error);
        return NULL;
    }
    *piece = (rotation_piece){.options = options, .sink = sink, .period = period};
    reel_writer_options own = *options;
    if (is_frugal && !own.chunk_rows)
        own.chunk_rows = FRUGAL_CHUNK_ROWS;
    piece->encoder = reel_archive_encoder(sink, &own, properties, error);
    if (piece->encoder)
        return piece;
    reel_piece_free(piece);
    return NULL;
}

/* When the capture ended, as far as is known. */
static int64_t end_of(const rotation_capture *capture) {
    const reel_info *info = capture->info;
    double length_ns = info->span_count ? (double)info->spans[info->span_count - 1].to_ns
                                        : info->duration_seconds * 1e9 + 0.5;
    if (length_ns >= 1 && length_ns < (double)REEL_MAX_MAGNITUDE / 2)
        return later(capture->start_ns + (int64_t)length_ns, capture->latest_ns);
    return capture->latest_ns + earlier(info->interval_ns, REEL_MAX_MAGNITUDE / 2);
}

/* The stretch of time that a part stands for: its period, or else that of its samples. */
static reel_span window_of(const rotation_piece *piece, const rotation_part *part,
                           const rotation_capture *capture, bool goes_on) {
    reel_span window = {later(piece->period.from_ns, capture->start_ns),
                        goes_on ? piece->period.to_ns
                                : earlier(piece->period.to_ns, end_of(capture))};
    if (piece->options->rotate_bytes) {
        int64_t interval_ns = earlier(capture->info->interval_ns, REEL_MAX_MAGNITUDE / 2);
        window.from_ns = later(window.from_ns, earlier(part->earliest_ns, capture->told_until_ns));
        bool is_last = part == &piece->parts.items[piece->parts.count - 1];
        if (reel_piece_is_full(piece) && is_last && !piece->is_final)
            window.to_ns = earlier(window.to_ns, part->latest_ns + interval_ns);
    } else if (piece->is_late) {
        window.to_ns = window.from_ns;
    }
    window.to_ns = later(window.from_ns, window.to_ns);
    return window;
}

/* Where threads arrive out of order, pieces of a size overlap. Each moment counts towards the
 * duration of only the first, so that the durations add up to the capture's. */
static int64_t untold_from(const rotation_piece *piece, const rotation_capture *capture) {
    bool may_overlap =
        piece->options->rotate_bytes && capture->told_until_ns <= piece->period.to_ns;
    return may_overlap ? capture->told_until_ns - capture->start_ns : 0;
}

/* Moves a capture's start to a window, which counts from that start, and makes its duration that of
 * the window from `untold_ns` on. */
static void narrow(reel_metadata *metadata, const reel_info *whole, reel_span window,
                   int64_t untold_ns) {
    reel_info *info = &metadata->info;
    int64_t from_ns = later(window.from_ns, untold_ns);
    const reel_span *spans = whole->span_count ? whole->spans : &window;
    int64_t duration_ns = 0;
    for (uint32_t i = 0; i < (whole->span_count ? whole->span_count : 1); i++) {
        reel_span kept = {later(spans[i].from_ns, from_ns) - window.from_ns,
                          earlier(spans[i].to_ns, window.to_ns) - window.from_ns};
        if (kept.to_ns <= kept.from_ns)
            continue;
        duration_ns += kept.to_ns - kept.from_ns;
        if (whole->span_count || kept.from_ns)
            reel_metadata_add_span(metadata, kept);
    }
    if (info->columns & REEL_COLUMN_TIMES || info->known & REEL_KNOWN_START)
        info->start_ns += window.from_ns;
    if (info->unix_start_ns)
        info->unix_start_ns += window.from_ns;
    info->duration_seconds = (double)duration_ns / 1e9;
    info->known |= REEL_KNOWN_DURATION;
}

/* Sets `part->info`. Until the part has ended, it has no duration. */
static reel_status describe(const rotation_piece *piece, rotation_part *part,
                            const rotation_capture *capture, bool has_ended, bool goes_on,
                            reel_error *error) {
    bool is_cut = capture->placing != PLACED_WHOLE;
    reel_info given = *capture->info;
    given.span_count = is_cut ? 0 : given.span_count;
    given.lost_samples = has_ended && given.lost_samples > capture->lost_samples
                             ? given.lost_samples - capture->lost_samples
                             : 0;
    reel_metadata metadata = {0};
    reel_status status = reel_metadata_copy(&metadata, &given, error);
    if (is_cut) {
        reel_span window = window_of(piece, part, capture, goes_on);
        window.from_ns -= capture->start_ns;
        window.to_ns = has_ended ? window.to_ns - capture->start_ns : window.from_ns;
        narrow(&metadata, capture->info, window, untold_from(piece, capture));
        metadata.info.known &= has_ended ? UINT32_MAX : ~(uint32_t)REEL_KNOWN_DURATION;
    }
    status = status == REEL_OK ? reel_metadata_check(&metadata, error) : status;
    free(part->info);
    part->info = status == REEL_OK ? reel_capture_copy(&metadata.info) : NULL;
    reel_metadata_free(&metadata);
    return status != REEL_OK || part->info ? status : reel_fail_memory(error);
}

static reel_status add_part(rotation_piece *piece, uint32_t number, const rotation_capture *capture,
                            reel_span times, reel_error *error) {
    rotation_part added = {
        .capture = number, .earliest_ns = times.from_ns, .latest_ns = times.to_ns};
    if (!REEL_PUSH(piece->parts, added))
        return reel_fail_memory(error);
    piece->part_numbers.items[number] = (uint32_t)piece->parts.count;
    rotation_part *part = &piece->parts.items[piece->parts.count - 1];
    REEL_TRY(describe(piece, part, capture, false, true, error));
    return piece->parts.count > 1 ? REEL_OK
                                  : piece->encoder->begin(piece->encoder->self, part->info, error);
}

reel_status reel_piece_add(rotation_piece *piece, const rotation_capture *capture,
                           const reel_tables *tables, const reel_batch *batch, reel_span times,
                           reel_error *error) {
    if (!REEL_EXTEND(piece->part_numbers, (size_t)batch->capture + 1))
        return reel_fail_memory(error);
    if (!piece->part_numbers.items[batch->capture])
        REEL_TRY(add_part(piece, batch->capture, capture, times, error));
    reel_batch own = *batch;
    own.capture = piece->part_numbers.items[batch->capture] - 1;
    rotation_part *part = &piece->parts.items[own.capture];
    part->earliest_ns = earlier(part->earliest_ns, times.from_ns);
    part->latest_ns = later(part->latest_ns, times.to_ns);
    own.capture_info = part->info;
    piece->rows += batch->count;
    piece->fed_at_ns = reel_coarse_monotonic_ns();
    reel_sink_note_samples(piece->sink);
    REEL_TRY(piece->encoder->samples(piece->encoder->self, tables, &own, error));
    return is_live(piece) ? reel_sink_grow(piece->sink, error) : REEL_OK;
}

static uint64_t file_bytes(const rotation_piece *piece) {
    return piece->sink->file.old_length + reel_sink_position(piece->sink);
}

bool reel_piece_is_full(const rotation_piece *piece) {
    return piece->options->rotate_bytes && piece->flushed_rows &&
           file_bytes(piece) >= piece->options->rotate_bytes;
}

bool reel_piece_may_be_full(const rotation_piece *piece) {
    uint64_t limit = piece->options->rotate_bytes;
    if (!limit || reel_piece_is_full(piece))
        return false;
    double per_row = piece->flushed_rows
                         ? (double)reel_sink_position(piece->sink) / (double)piece->flushed_rows
                         : FIRST_BYTES_PER_ROW;
    size_t tables = reel_archive_table_bytes(piece->encoder);
    size_t defined = tables >= piece->flushed_tables ? tables - piece->flushed_tables : tables;
    double waiting = per_row * (double)(piece->rows - piece->flushed_rows) +
                     (double)defined / TABLE_BYTES_PER_STORED_BYTE;
    return (double)file_bytes(piece) + waiting >= (double)limit * 1.02 + LEAST_CHUNK_BYTES;
}

reel_status reel_piece_flush(rotation_piece *piece, reel_error *error) {
    piece->flushed_rows = piece->rows;
    piece->flushed_tables = reel_archive_table_bytes(piece->encoder);
    REEL_TRY(reel_archive_flush(piece->encoder, error));
    return is_live(piece) ? reel_sink_grow(piece->sink, error) : REEL_OK;
}

reel_status reel_piece_finish(rotation_piece *piece, rotation_capture *captures, bool goes_on,
                              reel_error *error) {
    reel_captures list = {0}; /* of the parts' own */
    reel_status status = REEL_OK;
    for (size_t i = 0; status == REEL_OK && i < piece->parts.count; i++) {
        rotation_part *part = &piece->parts.items[i];
        rotation_capture *capture = &captures[part->capture];
        bool is_last = i + 1 == piece->parts.count;
        status = describe(piece, part, capture, true, goes_on && is_last, error);
        capture->told_until_ns = later(capture->told_until_ns,
                                       window_of(piece, part, capture, goes_on && is_last).to_ns);
        capture->lost_samples = capture->info->lost_samples;
        if (status == REEL_OK && !REEL_PUSH(list, part->info))
            status = reel_fail_memory(error);
    }
    if (status == REEL_OK && list.count) {
        reel_info whole = *list.items[0];
        reel_list_captures(&whole, &list);
        status = piece->encoder->finish(piece->encoder->self, &whole, error);
    }
    free((void *)list.items);
    return status == REEL_OK ? reel_sink_publish(piece->sink, error) : status;
}

void reel_piece_free(rotation_piece *piece) {
    reel_collector_destroy(piece->encoder);
    reel_sink_close(piece->sink);
    for (size_t i = 0; i < piece->parts.count; i++)
        free(piece->parts.items[i].info);
    free(piece->parts.items);
    free(piece->part_numbers.items);
    free(piece);
}
