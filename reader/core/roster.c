#include "reader/core/roster.h"

#include "format/base/text.h"
#include "format/model/whole.h"
#include "reader/core/merge.h"

reel_status reel_add_part(reel_reader *reader, reel_reader_input *input, uint64_t offset,
                          reel_error *error) {
    if (!input->part_count)
        input->first_part = reader->parts.count;
    /* Those that turn up during the reading come after other inputs' parts, and are not sought. */
    input->part_count += input->first_part + input->part_count == reader->parts.count;
    reel_part part = {.offset = offset, .first_stretch = reader->stretches.count};
    return REEL_PUSH(reader->parts, part) ? REEL_OK : reel_fail_memory(error);
}

static void apply_options(reel_info *info, const reel_reader_options *options) {
    if (options->interval_ns) {
        info->interval_ns = options->interval_ns;
        info->attempts_per_second = 0;
        info->known &= ~(uint32_t)REEL_KNOWN_RATE;
    }
    for (uint32_t i = 0; options->metric && i < info->metric_count; i++)
        if (strcmp(info->metrics[i].name, options->metric) == 0)
            info->metric = i;
}

/* How long after its start a capture ended, as far as that is known. */
static int64_t length_ns(const reel_info *info, reel_time_range times) {
    if (info->span_count && info->spans[info->span_count - 1].to_ns < REEL_MAX_MAGNITUDE)
        return info->spans[info->span_count - 1].to_ns;
    if (info->known & REEL_KNOWN_DURATION && info->duration_seconds < 1e9)
        return (int64_t)(info->duration_seconds * 1e9);
    int64_t length = 0;
    bool is_bounded = info->columns & REEL_COLUMN_TIMES && times.latest != INT64_MAX &&
                      !__builtin_sub_overflow(times.latest, info->start_ns, &length);
    return is_bounded && length > 0 ? length : 0;
}

static reel_status give_wall_clock(const reel_reader *reader, const reel_reader_input *input,
                                   reel_info *info, reel_time_range times, reel_error *error) {
    /* A start in the first years of that clock is a placeholder. */
    if (!info->unix_start_ns && info->clock == REEL_CLOCK_UNIX &&
        info->start_ns > INT64_C(100000000000000000))
        info->unix_start_ns = info->start_ns;
    if (info->unix_start_ns || !reader->options.start)
        return REEL_OK;
    if (!reader->given_start_ns && !input->file->is_file)
        return reel_fail(error, REEL_ERROR_UNSUPPORTED,
                         "--start mtime needs a named file; give a date and time instead");
    info->unix_start_ns = reader->given_start_ns
                              ? reader->given_start_ns
                              : input->file->modified_ns - length_ns(info, times);
    return REEL_OK;
}

/* Leaves `*info` pointing into the reader's scratch, if the path has any properties. */
static reel_status add_folder_properties(reel_reader *reader, const reel_reader_input *input,
                                         reel_info *info, reel_error *error) {
    reel_metadata *scratch = &reader->scratch;
    reel_string path = reel_text(input->file->path);
    if (!(reader->options.flags & REEL_READ_RECURSIVE) || !strchr(path.data, '='))
        return REEL_OK;
    REEL_TRY(reel_metadata_copy(scratch, info, error));
    for (reel_string key, value; reel_take_folder_property(&path, &key, &value);) {
        const char *own = reel_pair_value(info->properties, reel_metadata_keep(scratch, key));
        if (own && !reel_equals(value, own) && !reader->has_warned_of_folder) {
            reader->has_warned_of_folder = true;
            reel_warn(
                reel_reader_warn, reader,
                "%s: its own %.*s=%s is replaced by its folder's; so it is wherever they differ",
                input->name, (int)key.length, key.data, own);
        }
        reel_metadata_set(scratch, key, value);
    }
    *info = scratch->info;
    return reel_metadata_check(scratch, error);
}

static bool is_wanted(reel_reader *reader, const reel_info *info) {
    const reel_reader_options *options = &reader->options;
    uint64_t number = reader->captures_seen++;
    if (number < options->first_capture ||
        (options->capture_count && number - options->first_capture >= options->capture_count))
        return false;
    return !reader->hints.wants || reader->hints.wants(reader->hints.context, info);
}

static reel_status add_capture(reel_reader *reader, reel_info *info, reel_time_range times,
                               reel_error *error) {
    if (reader->is_derived)
        REEL_TRY(reel_place_late_capture(&reader->whole.info, info, error));
    if (!REEL_PUSH(reader->tallies, (reel_tally){.times = times, .is_late = reader->is_derived}))
        return reel_fail_memory(error);
    REEL_TRY(reel_captures_set(&reader->captures, reader->tallies.count - 1, info, error));
    reel_list_captures(&reader->whole.info, &reader->captures);
    return REEL_OK;
}

static reel_status update_capture(reel_reader *reader, uint32_t index, reel_info *info,
                                  reel_error *error) {
    const reel_info *known = reader->captures.items[index];
    if (info->metric_count != known->metric_count || info->columns != known->columns)
        return reel_fail(error, REEL_ERROR_DAMAGED,
                         "a capture's columns or metrics changed while it was being read");
    info->shift_ns = known->shift_ns;
    return reel_captures_set(&reader->captures, index, info, error);
}

reel_status reel_admit_capture(reel_reader *reader, const reel_reader_input *input, size_t part,
                               uint32_t number, const reel_info *info, reel_time_range times,
                               reel_error *error) {
    reel_ids *places = &reader->parts.items[part].places;
    if (number >= REEL_MAX_CAPTURES || !REEL_EXTEND(*places, (size_t)number + 1))
        return reel_fail_memory(error);
    uint32_t *place = &places->items[number];
    if (*place == REEL_UNWANTED)
        return REEL_OK;
    reel_info own = *info;
    own.name = *own.name ? own.name : input->name;
    own.path = input->file->path;
    own.shift_ns = 0;
    if (*place && !own.unix_start_ns)
        own.unix_start_ns = reader->captures.items[*place - 1]->unix_start_ns;
    apply_options(&own, &reader->options);
    REEL_TRY(give_wall_clock(reader, input, &own, times, error));
    REEL_TRY(add_folder_properties(reader, input, &own, error));
    bool is_picked = reel_pick_stored_event(&reader->events, &reader->options, &own);
    if (*place)
        return update_capture(reader, *place - 1, &own, error);
    if (!reader->first_seen && !(reader->first_seen = reel_capture_copy(&own)))
        return reel_fail_memory(error);
    *place = REEL_UNWANTED;
    if (!is_wanted(reader, &own) || !is_picked)
        return REEL_OK;
    REEL_TRY(add_capture(reader, &own, times, error));
    *place = (uint32_t)reader->captures.count;
    return REEL_OK;
}

reel_status reel_drop_other_metrics(reel_reader *reader, bool *dropped_any, reel_error *error) {
    reel_captures *captures = &reader->captures;
    const reel_info *whole = &reader->whole.info;
    uint32_t *new_places = reel_calloc(captures->count, sizeof *new_places);
    if (!new_places)
        return reel_fail_memory(error);
    reel_metric_gate gate;
    reel_metric_gate_open(&gate, whole, reader->options.metric);
    size_t kept = 0;
    for (size_t i = 0; i < captures->count; i++) {
        new_places[i] = REEL_UNWANTED;
        if (!reel_metric_gate_admits(&gate, captures->items[i], whole)) {
            free(captures->items[i]);
            continue;
        }
        captures->items[kept] = captures->items[i];
        reader->tallies.items[kept] = reader->tallies.items[i];
        new_places[i] = (uint32_t)++kept;
    }
    *dropped_any = kept < captures->count;
    captures->count = reader->tallies.count = kept;
    for (size_t i = 0; i < reader->parts.count; i++) {
        reel_ids *places = &reader->parts.items[i].places;
        for (uint32_t *place = places->items; place && place < places->items + places->count;
             place++)
            *place = *place && *place != REEL_UNWANTED ? new_places[*place - 1] : *place;
    }
    free(new_places);
    reel_metric_gate_warn(&gate, whole, reel_reader_warn, reader);
    return REEL_OK;
}

void reel_count_captures(reel_reader *reader) {
    const reel_request *request = &reader->request;
    bool may_have_skipped = request->from_ns != INT64_MIN || request->to_ns != INT64_MAX;
    uint64_t skipped = 0;
    for (size_t i = 0; i < reader->captures.count; i++) {
        reel_info *capture = reader->captures.items[i];
        const reel_tally *tally = &reader->tallies.items[i];
        uint64_t found = tally->delivered + tally->skipped;
        bool declared_holds = capture->flags & REEL_CAPTURE_COUNTED && may_have_skipped &&
                              (tally->is_settled || request->from_ns >= request->to_ns) &&
                              (!found || !(reader->flags & REEL_READER_INCOMPLETE));
        capture->samples = declared_holds ? capture->samples : found;
        capture->flags |= REEL_CAPTURE_COUNTED;
        skipped += capture->samples - tally->delivered;
    }
    if (skipped)
        reel_add_statistic(&reader->statistics, "skipped_samples", skipped);
}
