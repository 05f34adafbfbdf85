/* The source for .reel archives: the order of their records, and what to do when it breaks. */
#include <inttypes.h>
#include <stdio.h>

#include "format/archive/info.h"
#include "reader/sources/reel/chunk/chunk.h"
#include "reader/sources/reel/outline.h"
#include "reader/sources/table.h"

typedef struct {
    archive_walker walker;
    archive_record record; /* the one at the window */
    archive_chunk_reader chunks;
    archive_identity identity;
    uint64_t first_offset; /* in the input, of the record that gave the identity */
    uint64_t samples;      /* in the archive before the window */
    archive_place end;
    reel_cursor index; /* of `end`, until the jumps are planned; `at` is NULL without one */
    archive_jumps jumps;
    size_t next_jump;
    uint64_t damage_offset;
    char damage[160]; /* its cause, until the next intact segment tells how much was lost */
    bool is_identified, in_segment, has_tables, is_closed;
} archive_state;

static int archive_sniff(reel_string start) {
    size_t known = start.length < ARCHIVE_KIND_AT ? start.length : ARCHIVE_KIND_AT;
    if (memcmp(start.data, ARCHIVE_MARKER, known) == 0)
        return known == ARCHIVE_KIND_AT ? 100 : 5;
    /* Any intact header gives away an archive whose start is damaged. */
    return reel_archive_find_header((const uint8_t *)start.data, start.length, true) ? 90 : 0;
}

/* Damage at the window fails the reading, or with salvage is kept for report_damage. */
static reel_status note_damage(reel_source *source, const char *cause, reel_error *error) {
    archive_state *state = source->state;
    if (!(source->options->flags & REEL_READ_SALVAGE))
        return reel_fail_at(error, REEL_ERROR_DAMAGED, source->input->offset,
                            "the archive is damaged: %.150s; --salvage keeps all that checks out",
                            cause);
    if (!state->damage[0]) {
        state->damage_offset = source->input->offset;
        (void)snprintf(state->damage, sizeof state->damage, "%.150s", cause);
    }
    source->incomplete = true;
    return REEL_OK;
}

/* `next` is the archive's next intact landmark, which is at the window, or NULL if it has none. */
static void report_damage(reel_source *source, const archive_place *next) {
    archive_state *state = source->state;
    if (!state->damage[0])
        return;
    char loss[64] = "any samples there are";
    uint64_t lost = next ? next->samples - state->samples : UINT64_MAX;
    if (lost <= INT64_MAX) {
        (void)snprintf(loss, sizeof loss, "%" PRIu64 " samples are", lost);
        reel_source_count(source, "damaged_samples", lost);
    }
    reel_source_warn(
        source, "byte %" PRIu64 ": damaged: %s; %" PRIu64 " bytes are skipped and %s lost",
        state->damage_offset, state->damage, source->input->offset - state->damage_offset, loss);
    state->damage[0] = '\0';
}

/* Deals with the failure of the record at the window, whose cause is in `error`. */
static reel_status recover(reel_source *source, reel_status status, reel_error *error) {
    archive_state *state = source->state;
    if (status == REEL_ERROR_NEWER || status == REEL_ERROR_LIMIT)
        return reel_fail_at(error, status, source->input->offset, "%s", error->message);
    if (status != REEL_ERROR_DAMAGED)
        return status;
    REEL_TRY(note_damage(source, error->message, error));
    reel_archive_abandon(&state->walker, &state->record);
    state->in_segment = false;
    return REEL_OK;
}

static reel_status damaged(reel_error *error, const char *cause) {
    return reel_fail(error, REEL_ERROR_DAMAGED, "%s", cause);
}

/* Takes the source's metadata from a record. An end record may not change the rows' shape. */
static reel_status take_metadata(reel_source *source, const archive_place *place, bool is_final,
                                 reel_error *error) {
    archive_state *state = source->state;
    const reel_info *known = &source->metadata.info;
    reel_metadata metadata = {0};
    reel_status status = reel_archive_take_info(place->fields, &metadata, &state->index, error);
    if (status == REEL_OK && is_final &&
        (!reel_archive_same_metrics(&metadata.info, known) ||
         metadata.info.columns != known->columns))
        status = damaged(error, "the end record has other columns or metrics than the segments");
    metadata.info.format = source->kind->about.key;
    if (status == REEL_OK)
        status = reel_metadata_copy(&source->metadata, &metadata.info, error);
    reel_metadata_free(&metadata);
    return status;
}

/* Takes the metadata from the first segment, or from the end if that is already in the window. */
static reel_status identify(reel_source *source, reel_error *error) {
    archive_state *state = source->state;
    archive_place place;
    if (!reel_archive_take_place(&state->record, &place))
        return damaged(error, "a record is malformed");
    REEL_TRY(take_metadata(source, &place, false, error));
    state->identity = reel_archive_identify(source->input, &place);
    state->first_offset = source->input->offset;
    state->is_identified = true;
    state->index.at = NULL;
    if (!source->input->ended || state->record.header.kind != ARCHIVE_SEGMENT ||
        !reel_archive_find_end(source->input, &state->identity, &state->end))
        return REEL_OK;
    reel_status status = take_metadata(source, &state->end, true, error);
    if (status != REEL_OK)
        state->index.at = NULL;
    return status == REEL_ERROR_DAMAGED ? REEL_OK : status; /* it is reported in its place */
}

/* Checks that nothing is missing before the segment or end record at the window. */
static reel_status arrive(reel_source *source, const archive_place *place, reel_error *error) {
    archive_state *state = source->state;
    uint64_t start = source->input->offset - place->offset;
    if (start != state->identity.start || place->samples != state->samples ||
        (place->offset && !state->in_segment))
        REEL_TRY(note_damage(source, "records before this one are missing or out of place", error));
    report_damage(source, place);
    state->identity.start = start;
    state->samples = place->samples;
    return REEL_OK;
}

static void end_archive(reel_source *source) {
    const archive_state *state = source->state;
    bool is_cut = state->record.finding == ARCHIVE_CUT;
    if (!state->damage[0] && (is_cut || !state->is_closed)) {
        reel_source_warn(source,
                         "byte %" PRIu64 ": unfinished archive: it was cut short or is still being "
                         "written; the %" PRId64 " samples up to its last whole chunk are kept",
                         source->input->offset, (int64_t)state->samples);
        source->incomplete = true;
    }
    report_damage(source, NULL);
    source->ended = true;
}

static reel_status read_segment(reel_source *source, const archive_place *place,
                                reel_error *error) {
    archive_state *state = source->state;
    archive_identity segment = reel_archive_identify(source->input, place);
    bool is_first = source->input->offset == state->first_offset;
    if (state->is_closed || !(is_first || reel_archive_continues(&state->identity, &segment))) {
        end_archive(source);
        source->joined = true;
        return REEL_OK;
    }
    if (state->has_tables) {
        source->retiring = true; /* and come back to this record */
        return REEL_OK;
    }
    REEL_TRY(arrive(source, place, error));
    state->identity = segment;
    state->in_segment = true;
    reel_source_count(source, "segments", 1);
    reel_archive_pass(&state->walker, &state->record);
    return REEL_OK;
}

static reel_status read_end(reel_source *source, const archive_place *place, reel_error *error) {
    archive_state *state = source->state;
    bool is_ours = !state->is_closed && place->offset >= state->identity.last_offset;
    reel_status status = is_ours ? take_metadata(source, place, true, error)
                                 : damaged(error, "an end record has no segment before it");
    state->index.at = NULL;
    if (status != REEL_OK)
        return recover(source, status, error);
    REEL_TRY(arrive(source, place, error));
    state->is_closed = true;
    state->in_segment = false;
    reel_archive_pass(&state->walker, &state->record);
    return REEL_OK;
}

static reel_status read_rows(reel_source *source, reel_error *error) {
    archive_state *state = source->state;
    archive_chunk_reader *chunks = &state->chunks;
    reel_status status = reel_archive_read_rows(chunks, error);
    if (chunks->rows_left)
        return REEL_OK;
    state->samples += status == REEL_OK ? chunks->samples : chunks->samples_read;
    if (status != REEL_OK)
        return recover(source, status, error);
    if (chunks->is_unwanted)
        reel_source_count(source, "skipped_samples", chunks->samples);
    reel_source_count(source, "chunks", 1);
    reel_archive_pass(&state->walker, &state->record);
    return REEL_OK;
}

static reel_status read_record(reel_source *source, reel_error *error) {
    archive_state *state = source->state;
    uint8_t kind = state->record.header.kind;
    archive_place place;
    reel_status status = REEL_OK;
    if (state->record.finding == ARCHIVE_BROKEN) {
        status = damaged(error, state->record.payload.end ? "a record fails its checksum"
                                                          : "no intact record starts here");
    } else if (kind == ARCHIVE_SEGMENT || kind == ARCHIVE_END) {
        if (!state->is_identified)
            status = identify(source, error);
        else if (!reel_archive_take_place(&state->record, &place))
            status = damaged(error, "a record is malformed");
        else
            return (kind == ARCHIVE_END ? read_end : read_segment)(source, &place, error);
    } else if (kind == ARCHIVE_CHUNK) {
        state->has_tables |= state->in_segment;
        status = state->in_segment
                     ? reel_archive_open_chunk(&state->chunks, state->record.payload, error)
                     : damaged(error, "a chunk has no segment before it");
    } else if (ARCHIVE_IS_SKIPPABLE(kind)) {
        reel_archive_pass(&state->walker, &state->record);
    } else {
        status = reel_archive_fail_newer(error, "record kind", kind);
    }
    return status == REEL_OK ? REEL_OK : recover(source, status, error);
}

static reel_status archive_open(reel_source *source, reel_error *error) {
    archive_state *state = source->state;
    state->walker.input = source->input;
    reel_archive_reset_chunks(&state->chunks, source);
    while (!state->is_identified) {
        REEL_TRY(reel_archive_peek(&state->walker, &state->record, error));
        archive_finding finding = state->record.finding;
        if (finding == ARCHIVE_ENDED || finding == ARCHIVE_CUT)
            break;
        if (finding != ARCHIVE_WAITING)
            REEL_TRY(read_record(source, error));
    }
    return REEL_OK;
}

/* Passes over what the index shows to be outside the wanted times. */
static reel_status jump(reel_source *source, reel_error *error) {
    archive_state *state = source->state;
    if (state->index.at && source->metadata.info.columns & REEL_COLUMN_TIMES &&
        (source->from_ns > INT64_MIN || source->to_ns < INT64_MAX) &&
        !reel_archive_plan_jumps(state->index, &state->end, source->from_ns, source->to_ns,
                                 &state->jumps))
        return reel_fail_memory(error);
    state->index.at = NULL;
    uint64_t offset = source->input->offset - state->identity.start;
    for (; state->next_jump < state->jumps.count; state->next_jump++) {
        const archive_jump *next = &state->jumps.items[state->next_jump];
        if (next->from > offset)
            break;
        if (next->from < offset || state->damage[0] || state->walker.searching ||
            next->to - offset > source->input->length)
            continue;
        reel_input_consume(source->input, (size_t)(next->to - offset));
        reel_source_count(source, "skipped_samples", next->samples);
        state->samples += next->samples;
        state->in_segment = true;
    }
    return REEL_OK;
}

static reel_status archive_next(reel_source *source, reel_error *error) {
    archive_state *state = source->state;
    while (!state->chunks.rows_left) {
        REEL_TRY(jump(source, error));
        REEL_TRY(reel_archive_peek(&state->walker, &state->record, error));
        archive_finding finding = state->record.finding;
        if (finding == ARCHIVE_ENDED || finding == ARCHIVE_CUT)
            end_archive(source);
        else if (finding != ARCHIVE_WAITING)
            REEL_TRY(read_record(source, error));
        if (finding == ARCHIVE_WAITING || source->ended || source->retiring)
            return REEL_OK;
    }
    return read_rows(source, error);
}

static reel_status archive_retire(reel_source *source, reel_error *error) {
    archive_state *state = source->state;
    state->has_tables = false;
    reel_archive_reset_chunks(&state->chunks, source);
    return reel_source_reset_tables(source, error);
}

static reel_status archive_find_joined(reel_source *source, reel_offsets *starts,
                                       reel_error *error) {
    const archive_state *state = source->state;
    return state->is_identified
               ? reel_archive_find_joined(source->input, &state->identity, starts, error)
               : REEL_OK;
}

static void archive_close(reel_source *source) {
    archive_state *state = source->state;
    reel_archive_chunk_reader_free(&state->chunks);
    free(state->jumps.items);
}

const reel_source_kind reel_archive_source = {.about = {"reel", "stackreel's own archives"},
                                              .state_size = sizeof(archive_state),
                                              .sniff = archive_sniff,
                                              .open = archive_open,
                                              .next = archive_next,
                                              .retire = archive_retire,
                                              .find_joined = archive_find_joined,
                                              .close = archive_close,
                                              .retires_itself = true};
