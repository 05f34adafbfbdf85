#include "reader/sources/reel/walker.h"

const uint8_t *reel_archive_find_header(const uint8_t *bytes, size_t length, bool any_kind) {
    for (size_t at = 0; at + ARCHIVE_HEADER_BYTES <= length; at++) {
        const uint8_t *found =
            memchr(bytes + at, ARCHIVE_MARKER[0], length - ARCHIVE_HEADER_BYTES + 1 - at);
        archive_header header;
        if (!found || (reel_archive_take_header(found, &header) &&
                       (any_kind || header.kind == ARCHIVE_SEGMENT || header.kind == ARCHIVE_END)))
            return found;
        at = (size_t)(found - bytes);
    }
    return NULL;
}

/* Consumes the window up to a landmark, in pieces so that mapped pages are given back. */
static bool skip_to_landmark(reel_input *input) {
    while (input->length >= ARCHIVE_HEADER_BYTES) {
        size_t piece = input->length < 1 << 20 ? input->length : 1 << 20;
        const uint8_t *found = reel_archive_find_header(input->data, piece, false);
        reel_input_consume(input, found ? (size_t)(found - input->data)
                                        : piece - ARCHIVE_HEADER_BYTES + 1);
        if (found)
            return true;
    }
    if (input->ended)
        reel_input_consume(input, input->length);
    return false;
}

/* Judges the window as if nothing followed it. */
static archive_finding examine(const archive_walker *walker, archive_record *record) {
    const reel_input *input = walker->input;
    const archive_header *header = &record->header;
    *record = (archive_record){0};
    if (!input->length)
        return ARCHIVE_ENDED;
    if (input->length < ARCHIVE_HEADER_BYTES) {
        size_t known = input->length < ARCHIVE_KIND_AT ? input->length : ARCHIVE_KIND_AT;
        return memcmp(input->data, ARCHIVE_MARKER, known) == 0 ? ARCHIVE_CUT : ARCHIVE_BROKEN;
    }
    if (!reel_archive_take_header(input->data, &record->header))
        return ARCHIVE_BROKEN;
    const uint8_t *payload = input->data + ARCHIVE_HEADER_BYTES;
    if (header->length > input->length - ARCHIVE_HEADER_BYTES)
        return ARCHIVE_CUT;
    record->payload = reel_cursor_over(payload, header->length);
    uint64_t seed = ARCHIVE_IS_CHAINED(header->kind) ? walker->chain : 0;
    return (header->kind == ARCHIVE_CHUNK && walker->skims) ||
                   reel_archive_is_intact(header, payload, seed)
               ? ARCHIVE_FOUND
               : ARCHIVE_BROKEN;
}

reel_status reel_archive_peek(archive_walker *walker, archive_record *record, reel_error *error) {
    reel_input *input = walker->input;
    for (;;) {
        bool is_placed = !walker->searching || skip_to_landmark(input);
        archive_finding finding = is_placed ? examine(walker, record) : ARCHIVE_ENDED;
        if (finding == ARCHIVE_FOUND) {
            walker->searching = false;
        } else if (finding != ARCHIVE_BROKEN && !input->ended) {
            REEL_TRY(reel_input_more(input, error));
            if (!input->stalled)
                continue;
            finding = ARCHIVE_WAITING;
        } else if (finding != ARCHIVE_ENDED && walker->searching) {
            reel_archive_abandon(walker, record);
            continue;
        } else if (finding == ARCHIVE_CUT &&
                   reel_archive_find_header(input->data + 1, input->length - 1, false)) {
            finding = ARCHIVE_BROKEN; /* it was cut, and then another archive was appended */
        }
        record->finding = finding;
        return REEL_OK;
    }
}

void reel_archive_pass(archive_walker *walker, const archive_record *record) {
    if (!ARCHIVE_IS_SKIPPABLE(record->header.kind))
        walker->chain = record->header.checksum;
    reel_input_consume(walker->input, ARCHIVE_HEADER_BYTES + record->header.length);
}

/* A record that lost bytes overlaps the next, so the search starts inside it. That is done only
 * one level deep, or crafted records within records would take quadratic time to sum. */
void reel_archive_abandon(archive_walker *walker, const archive_record *record) {
    reel_input *input = walker->input;
    size_t summed = record->payload.end ? ARCHIVE_HEADER_BYTES + record->header.length : 0;
    bool is_nested = summed && input->offset < walker->suspect_end;
    if (summed && !is_nested)
        walker->suspect_end = input->offset + summed;
    reel_input_consume(input, is_nested ? summed : 1);
    walker->searching = true;
}

bool reel_archive_take_place(const archive_record *record, archive_place *place) {
    reel_cursor *fields = &place->fields;
    *fields = record->payload;
    if (record->header.kind == ARCHIVE_END) {
        if (record->header.length < ARCHIVE_END_LENGTH_BYTES)
            return false;
        fields->end -= ARCHIVE_END_LENGTH_BYTES;
        if (reel_load(fields->end, ARCHIVE_END_LENGTH_BYTES, false) != record->header.length)
            return false;
    }
    place->offset = reel_take_varint(fields);
    place->samples = reel_take_varint(fields);
    return !fields->failed;
}
