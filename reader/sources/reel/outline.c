#include "reader/sources/reel/outline.h"

archive_identity reel_archive_identify(const reel_input *input, const archive_place *segment) {
    return (archive_identity){
        input->offset - segment->offset, segment->offset,
        reel_hash_bytes(segment->fields.at, reel_cursor_left(&segment->fields), 0)};
}

bool reel_archive_continues(const archive_identity *archive, const archive_identity *segment) {
    return segment->last_offset > archive->last_offset &&
           segment->fingerprint == archive->fingerprint;
}

/* Moves to the next intact segment or end record of an input that has ended, if there is one. */
static bool skim(archive_walker *walker, archive_record *record, archive_place *place) {
    while (reel_archive_peek(walker, record, NULL) == REEL_OK && record->finding != ARCHIVE_ENDED) {
        uint8_t kind = record->header.kind;
        if (record->finding != ARCHIVE_FOUND)
            reel_archive_abandon(walker, record);
        else if ((kind == ARCHIVE_SEGMENT || kind == ARCHIVE_END) &&
                 reel_archive_take_place(record, place))
            return true;
        else
            reel_archive_pass(walker, record);
    }
    return false;
}

/* The usual case, which touches only the last page or so: the input is one finished archive. */
static bool ends_the_input(const reel_input *input, const archive_identity *archive,
                           archive_place *end) {
    const uint8_t *tail = input->data + input->length - ARCHIVE_END_LENGTH_BYTES;
    uint64_t bytes = ARCHIVE_HEADER_BYTES + reel_load(tail, ARCHIVE_END_LENGTH_BYTES, false);
    if (bytes > input->length)
        return false;
    reel_input view = *input;
    view.resident = NULL;
    reel_input_consume(&view, input->length - (size_t)bytes);
    /* Its offset first, so that each of many joined archives does not hash the last one's end. */
    reel_cursor payload =
        reel_cursor_over(view.data + ARCHIVE_HEADER_BYTES, view.length - ARCHIVE_HEADER_BYTES);
    archive_record record;
    return archive->start + reel_take_varint(&payload) == view.offset &&
           reel_archive_peek(&(archive_walker){.input = &view}, &record, NULL) == REEL_OK &&
           record.finding == ARCHIVE_FOUND && record.header.kind == ARCHIVE_END &&
           ARCHIVE_HEADER_BYTES + record.header.length == bytes &&
           reel_archive_take_place(&record, end);
}

/* Moves from a segment of `archive` to its end record, or else to the next archive's segment. */
static bool skim_archive(archive_walker *walker, archive_identity archive, archive_record *record,
                         archive_place *place) {
    for (bool is_first = true; skim(walker, record, place); is_first = false) {
        archive_identity segment = reel_archive_identify(walker->input, place);
        if (record->header.kind == ARCHIVE_END ||
            (!is_first && !reel_archive_continues(&archive, &segment)))
            return true;
        archive = segment;
        reel_archive_pass(walker, record);
    }
    return false;
}

bool reel_archive_find_end(const reel_input *input, const archive_identity *archive,
                           archive_place *end) {
    reel_input view = *input;
    archive_record record;
    return ends_the_input(input, archive, end) ||
           (skim_archive(&(archive_walker){.input = &view, .skims = true}, *archive, &record,
                         end) &&
            record.header.kind == ARCHIVE_END && archive->start + end->offset == view.offset);
}

reel_status reel_archive_find_joined(const reel_input *input, const archive_identity *archive,
                                     reel_offsets *starts, reel_error *error) {
    reel_input view = *input;
    archive_walker walker = {.input = &view, .skims = true};
    archive_record record;
    archive_place place;
    if (ends_the_input(input, archive, &place))
        return REEL_OK;
    for (bool more = skim(&walker, &record, &place); more;) {
        if (record.header.kind == ARCHIVE_END) {
            reel_archive_pass(&walker, &record);
            more = skim(&walker, &record, &place);
            continue;
        }
        if (view.data != input->data && !REEL_PUSH(*starts, (size_t)(view.data - input->data)))
            return reel_fail_memory(error);
        more = skim_archive(&walker, *archive, &record, &place);
    }
    return REEL_OK;
}

bool reel_archive_plan_jumps(reel_cursor index, const archive_place *end, int64_t from_ns,
                             int64_t to_ns, archive_jumps *jumps) {
    archive_jump open = {0};   /* over the unwanted spans since the last wanted one */
    archive_jump usable = {0}; /* the part of it that ends at a segment */
    uint64_t earliest = 0;
    while (reel_cursor_left(&index)) {
        uint64_t size = reel_take_varint(&index);
        uint64_t samples = reel_take_varint(&index);
        earliest += (uint64_t)reel_take_signed(&index);
        uint64_t latest = earliest + reel_take_varint(&index);
        if (size / 2 > end->offset - open.to)
            (void)reel_cursor_fail(&index);
        if (size % 2)
            usable = open;
        open.to += size / 2;
        open.samples += samples;
        if ((int64_t)latest < from_ns || (int64_t)earliest >= to_ns)
            continue;
        if (usable.to > usable.from && !REEL_PUSH(*jumps, usable))
            return false;
        usable = open = (archive_jump){open.to, open.to, 0};
    }
    if (index.failed || open.to != end->offset)
        jumps->count = 0;
    else if (open.to > open.from)
        return REEL_PUSH(*jumps, open);
    return true;
}
