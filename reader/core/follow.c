#include "reader/core/follow.h"

#include "format/model/whole.h"
#include "reader/core/look.h"
#include "reader/core/merge.h"
#include "reader/core/roster.h"
#include "reader/core/units.h"

static reel_reader_input *current_input(const reel_reader *reader) {
    return &reader->inputs.items[reader->unit.input];
}

static reel_status admit(reel_reader *reader, uint32_t number, const reel_info *info,
                         reel_error *error) {
    return reel_admit_capture(reader, current_input(reader), reader->unit.part, number, info,
                              REEL_ANY_TIME, error);
}

static bool are_alike(const reel_info *a, const reel_info *b) {
    bool alike = a->columns == b->columns && a->metric_count == b->metric_count &&
                 a->metric == b->metric && a->mode == b->mode && !reel_capture_is_empty(b) &&
                 a->interval_ns == b->interval_ns &&
                 reel_metric_seconds(a, 0) == reel_metric_seconds(b, 0);
    for (uint32_t i = 0; alike && i < a->metric_count; i++)
        alike = reel_same_metric(&a->metrics[i], &b->metrics[i]) &&
                a->metrics[i].decimals == b->metrics[i].decimals &&
                a->metrics[i].flags == b->metrics[i].flags;
    return alike;
}

reel_status reel_check_late_capture(reel_reader *reader, uint32_t index, reel_error *error) {
    const reel_info *capture = reader->captures.items[index];
    reader->tallies.items[index].is_late = false;
    if (reader->hints.ignores_the_whole || capture->flags & REEL_CAPTURE_ALTERNATIVE ||
        reel_fits_the_whole(&reader->whole.info, capture))
        return REEL_OK;
    return reel_fail_at(
        error, REEL_ERROR_UNSUPPORTED, reader->reading->source->input->offset,
        "a joined profile has other columns, metrics or another interval than the first, which "
        "a stream reveals too late; read it from a plain file");
}

/* Whether the threads of the source at hand could meet those of another capture. */
static bool has_company(const reel_reader *reader) {
    const reel_part *part = &reader->parts.items[reader->unit.part];
    if (reader->captures.count > 1 || part->places.count > 1)
        return true;
    return !part->is_settled && (reader->reading->source->kind->outline ||
                                 reader->options.flags & REEL_READ_ALTERNATIVES);
}

/* For a source that has just been opened, in a part that is new if the unit names none. */
static reel_status meet_source(reel_reader *reader, uint64_t offset, reel_error *error) {
    reel_source *source = reader->reading->source;
    size_t known = reader->captures.count;
    if (reader->unit.part == SIZE_MAX) {
        REEL_TRY(reel_add_part(reader, current_input(reader), offset, error));
        reader->unit.part = reader->parts.count - 1;
    }
    if (!reader->parts.items[reader->unit.part].is_settled)
        REEL_TRY(admit(reader, 0, &source->metadata.info, error));
    if (reader->hints.assumes_alike &&
        (source->kind->outline ||
         (reader->captures.count > known &&
          !are_alike(reader->captures.items[0], reader->captures.items[known]))))
        return reel_fail(error, REEL_ERROR_UNSUPPORTED, "it is unlike the first input");
    reader->adapter.parts_threads = has_company(reader);
    return REEL_OK;
}

static reel_status start_unit(reel_reader *reader, reel_error *error) {
    reel_reading *reading = reader->reading;
    const reel_reader_input *input = current_input(reader);
    bool is_skipped = false;
    if (reading->source && !reading->is_open)
        REEL_TRY(reel_hear_source(reader, reading->source, error));
    if (reader->unit.part == SIZE_MAX || !reading->is_open)
        REEL_TRY(reel_judge_input(reader, input, reading, &is_skipped, error));
    if (reading->source && !is_skipped)
        return reel_prefix_error(error, meet_source(reader, 0, error), input->name);
    reel_reading_end(reading);
    reader->reading = NULL;
    return REEL_OK;
}

static size_t find_part(const reel_reader *reader, uint64_t offset) {
    const reel_reader_input *input = current_input(reader);
    size_t end = input->first_part + input->part_count;
    size_t part = reader->next_part > input->first_part ? reader->next_part : input->first_part;
    while (part < end && reader->parts.items[part].offset < offset)
        part++;
    return part < end && reader->parts.items[part].offset == offset ? part : SIZE_MAX;
}

/* Goes on to the profile that is joined to the one that ended, with the same input. */
static reel_status follow_joined(reel_reader *reader, reel_error *error) {
    reel_reading *reading = reader->reading;
    reel_source *done = reading->source;
    const reel_source_kind *kind = done->kind;
    uint64_t offset = done->input->offset;
    reel_source *next = reel_source_create(done->input, done->name, done->options, true, error);
    done->input = NULL;
    reel_reading_end(reading);
    if (!next)
        return error->code;
    next->kind = kind;
    reading->source = next;
    reel_reading_open(reading);
    if (!reading->is_open) {
        *error = reading->error;
        return reading->status;
    }
    reader->unit.stop_offset = UINT64_MAX;
    reader->unit.part = find_part(reader, offset);
    reader->next_part = reader->unit.part == SIZE_MAX ? reader->next_part : reader->unit.part;
    REEL_TRY(meet_source(reader, offset, error));
    const reel_part *part = &reader->parts.items[reader->unit.part];
    next->captures_are_known = part->is_settled;
    reel_reading_request(reading, &reader->request, reel_first_shift_ns(reader, part));
    return REEL_OK;
}

static reel_status leave_source(reel_reader *reader, reel_error *error) {
    const reel_source *source = reader->reading->source;
    /* Damage has taken it past its end, so it also reads what was planned for later units. */
    bool has_arrived = source->input->offset == reader->unit.stop_offset;
    if (!has_arrived)
        reader->abandoned_input = reader->unit.input + 1;
    if (source->joined && !has_arrived)
        return follow_joined(reader, error);
    reel_reading_end(reader->reading);
    reader->reading = NULL;
    return REEL_OK;
}

/* Takes in all that the source has told with its latest rows. */
static reel_status catch_up(reel_reader *reader, reel_error *error) {
    reel_source *source = reader->reading->source;
    REEL_TRY(reel_hear_source(reader, source, error));
    for (size_t i = 0; i < source->descriptions.count; i++) {
        const reel_description *described = &source->descriptions.items[i];
        REEL_TRY(admit(reader, described->number, described->info, error));
    }
    reel_source_drop_descriptions(source);
    const reel_part *part = &reader->parts.items[reader->unit.part];
    uint32_t place = reel_place_of_capture(part, 0);
    if (place && place != REEL_UNWANTED)
        reader->tallies.items[place - 1].skipped += source->skipped_samples;
    source->skipped_samples = 0;
    return source->ended && !part->is_settled ? admit(reader, 0, &source->metadata.info, error)
                                              : REEL_OK;
}

static reel_status end_reading(reel_reader *reader, reel_error *error) {
    reel_info *whole = &reader->whole.info;
    reader->has_ended = true;
    reel_stop_units(reader);
    reel_count_captures(reader);
    /* No time that was handed out depends on these, so they can follow what was learnt. */
    if (reel_is_assuming(reader) ||
        (reader->captures.count == 1 && !reader->captures.items[0]->shift_ns))
        REEL_TRY(reel_merge_clocks(whole, &reader->captures, error));
    reel_reader_end_warnings(reader);
    REEL_TRY(reel_report_stored_events(&reader->events, &reader->options, reader->captures.count,
                                       error));
    return reel_derive_facts(&reader->whole, (const reel_info *const *)reader->captures.items,
                             reader->captures.count, error);
}

/* One move towards rows that wait. */
static reel_status advance(reel_reader *reader, reel_error *error) {
    reel_reading *reading = reader->reading;
    if (reading->status != REEL_OK) {
        *error = reading->error;
        return reading->status;
    }
    if (reading->source->ended && reading->source->retiring)
        return leave_source(reader, error);
    reel_reading_step(reading);
    return catch_up(reader, error);
}

reel_status reel_await_rows(reel_reader *reader, reel_error *error) {
    while (!reader->has_ended && !(reader->reading && reader->reading->rows)) {
        bool is_new = !reader->reading;
        if (is_new && !reel_take_unit(reader))
            return end_reading(reader, error);
        if (is_new)
            REEL_TRY(start_unit(reader, error));
        const char *name = current_input(reader)->name;
        if (reader->reading)
            REEL_TRY(reel_prefix_error(error, (is_new ? catch_up : advance)(reader, error), name));
    }
    return REEL_OK;
}
