#include "reader/core/look.h"

#include "format/base/text.h"
#include "format/model/whole.h"
#include "reader/core/merge.h"
#include "reader/core/roster.h"
#include "reader/core/units.h"
#include "reader/detect/formats.h"

typedef struct {
    reel_reader *reader;
    reel_reader_input *input; /* the one being outlined */
    size_t first;             /* the input of task 0 */
    reel_reading *readings;   /* by task, modulo `window` */
    size_t window;
} look_state;

void reel_open_input(const reel_reader *reader, const reel_reader_input *input, reel_input *given,
                     bool is_for_samples, reel_reading *reading) {
    reel_error *error = &reading->error;
    reel_input *bytes =
        given ? given : reel_input_open_as(input->file->path, reader->options.flags, error);
    if (bytes && bytes->is_stream) {
        bytes->keep_waiting = reel_reader_may_read_on;
        bytes->ends_on_stop = reader->hints.ends_on_stop;
        bytes->context = (void *)reader;
    }
    reading->source = bytes ? reel_source_create(bytes, input->name, &reader->source_options,
                                                 is_for_samples, error)
                            : NULL;
    reading->status =
        reading->source ? reel_detect_format(reading->source, error) : reel_failure_of(error);
}

reel_status reel_hear_source(reel_reader *reader, reel_source *source, reel_error *error) {
    reel_buffer *warnings = source->warnings;
    if (warnings->failed)
        return reel_fail_memory(error);
    for (size_t at = 0; at < warnings->length; at += strlen(warnings->data + at) + 1)
        reel_warn_of_input(reader, source->name, false, warnings->data + at);
    warnings->length = 0;
    for (size_t i = 0; i < source->counted.count; i++)
        reel_add_statistic(&reader->statistics, source->counted.items[i].name,
                           source->counted.items[i].value);
    source->counted.count = 0;
    reader->flags |= source->incomplete && source->statistics ? REEL_READER_INCOMPLETE : 0;
    return REEL_OK;
}

reel_status reel_judge_input(reel_reader *reader, const reel_reader_input *input,
                             const reel_reading *reading, bool *is_skipped, reel_error *error) {
    const reel_source *source = reading->source;
    reel_status status = reading->is_open ? REEL_OK : reading->status;
    bool has_others = reader->inputs.count > 1;
    bool is_torn = has_others && source && source->is_torn;
    bool is_lost =
        is_torn || (status == REEL_ERROR_DAMAGED && has_others &&
                    (reader->options.flags & REEL_READ_SALVAGE || (source && source->incomplete)));
    *is_skipped = is_lost || (status == REEL_ERROR_FORMAT && input->file->from_directory) ||
                  (has_others && reading->is_open && reading->is_empty);
    if (*is_skipped) {
        const char *cause =
            is_torn ? "it is unfinished or damaged before its first sample" : "it is empty";
        reel_warn_of_input(reader, input->name, true,
                           status == REEL_OK ? cause : reading->error.message);
        reader->flags |= is_lost ? REEL_READER_INCOMPLETE : 0;
        return REEL_OK;
    }
    if (status != REEL_OK)
        *error = reading->error;
    return status == REEL_ERROR_ARGUMENT ? status : reel_prefix_error(error, status, input->name);
}

static bool takes_mtime(const reel_reader *reader) {
    return reader->options.start && !reader->given_start_ns;
}

/* Whether the source that looks at an input is also the one that reads it. */
static bool opens_once(const reel_reader *reader, const reel_reader_input *input) {
    return !input->file->is_file || (reader->inputs.count == 1 && !takes_mtime(reader));
}

/* All of an input that has an outline is needed at once, which takes a copy of a pipe's bytes. */
static reel_status make_seekable(const reel_reader *reader, reel_input *input, reel_error *error) {
    if (reel_input_can_seek(input) || (input->is_stream && !reader->hints.stores_pipes))
        return REEL_OK;
    const reel_input *raw = reel_input_raw(input);
    uint64_t limit =
        reader->options.max_memory ? reader->options.max_memory : REEL_DEFAULT_MAX_MEMORY;
    uint64_t stored = raw->is_stream ? 0 : 4 * reel_input_size(raw);
    return reel_input_whole(input, limit > UINT64_MAX - stored ? limit : limit + stored, error);
}

static void open_for_look(const reel_reader *reader, const reel_reader_input *input,
                          reel_input *given, reel_reading *reading) {
    reel_open_input(reader, input, given, opens_once(reader, input), reading);
    reel_source *source = reading->source;
    if (source && reading->status == REEL_OK && source->kind->outline) {
        reading->status = make_seekable(reader, source->input, &reading->error);
        if (reading->status == REEL_ERROR_DAMAGED && input->file->is_file) {
            /* Its compression is damaged, which reading it in order will report in its place. */
            reel_reading_end(reading);
            reel_open_input(reader, input, NULL, opens_once(reader, input), reading);
        } else if (reel_input_can_seek(source->input) &&
                   (!source->input->is_stream || reader->hints.stores_pipes)) {
            return;
        }
    }
    reel_reading_open(reading);
}

/* Waiting for a pipe takes the user's callback, and so the caller's thread. */
static bool can_look_ahead(const reel_reader_input *input) {
    return input->file->is_file && !input->is_ruled_out;
}

static void look_ahead(void *context, size_t task, const reel_pool *pool) {
    (void)pool;
    const look_state *look = context;
    const reel_reader_input *input = &look->reader->inputs.items[look->first + task];
    if (can_look_ahead(input))
        open_for_look(look->reader, input, NULL, &look->readings[task % look->window]);
}

static reel_status hear_part(void *self, uint64_t offset, reel_error *error) {
    const look_state *look = self;
    return reel_add_part(look->reader, look->input, offset, error);
}

static reel_status hear_stretch(void *self, const reel_stretch *stretch, reel_error *error) {
    reel_reader *reader = ((look_state *)self)->reader;
    if (!REEL_PUSH(reader->stretches, *stretch))
        return reel_fail_memory(error);
    reader->parts.items[reader->parts.count - 1].stretch_count++;
    return REEL_OK;
}

static reel_status hear_capture(void *self, uint32_t number, const reel_info *info,
                                reel_time_range times, reel_error *error) {
    const look_state *look = self;
    return reel_admit_capture(look->reader, look->input, look->reader->parts.count - 1, number,
                              info, times, error);
}

static void hear_settled(void *self) {
    reel_reader *reader = ((look_state *)self)->reader;
    reel_part *part = &reader->parts.items[reader->parts.count - 1];
    part->is_settled = true;
    for (size_t i = 0; i < part->places.count; i++)
        if (part->places.items[i] && part->places.items[i] != REEL_UNWANTED)
            reader->tallies.items[part->places.items[i] - 1].is_settled = true;
}

static void hear_damage(void *self) {
    ((look_state *)self)->input->is_damaged = true;
}

/* Leaves the source open instead, if it has no outline to give. */
static reel_status take_outline(look_state *look, reel_reading *reading, reel_error *error) {
    reel_reader_input *input = look->input;
    reel_source *source = reading->source;
    reel_outliner outliner = {look,         hear_part,    hear_stretch,
                              hear_capture, hear_settled, hear_damage};
    REEL_TRY(source->kind->outline(source, &outliner, error));
    if (!input->part_count) {
        REEL_TRY(reel_input_seek(source->input, 0, error));
        reel_reading_open(reading);
        return REEL_OK;
    }
    input->can_seek = !source->input->decoder && !input->is_damaged;
    /* One that is not in memory, and cannot be opened again, is read from its start in one go. */
    if (!input->file->is_file && source->input->file_size) {
        input->can_seek = false;
        REEL_TRY(reel_input_seek(source->input, 0, error));
        input->source = source;
        reading->source = NULL;
        return reel_source_open(source, error);
    }
    if (!input->file->is_file) {
        REEL_TRY(reel_input_seek(source->input, 0, error));
        input->bytes = source->input;
        input->can_seek = !input->is_damaged;
        source->input = NULL;
    }
    return REEL_OK;
}

/* The time of a file's last change is its end, so the start takes its length. */
static reel_time_range find_times(const reel_reader *reader, reel_reading *reading) {
    const reel_source *source = reading->source;
    const reel_info *info = &source->metadata.info;
    if (!takes_mtime(reader) || source->statistics || info->unix_start_ns ||
        info->known & REEL_KNOWN_DURATION || !(info->columns & REEL_COLUMN_TIMES))
        return REEL_ANY_TIME;
    reel_time_range times = {INT64_MIN, info->start_ns};
    while (!source->ended && reading->status == REEL_OK) {
        reel_reading_step(reading);
        for (size_t row = 0; reading->rows && row < reading->rows->count; row++)
            if (reading->rows->times[row] > times.latest)
                times.latest = reading->rows->times[row];
    }
    return times;
}

static reel_status take_open_source(reel_reader *reader, reel_reader_input *input,
                                    reel_reading *reading, reel_error *error) {
    reel_source *source = reading->source;
    reel_time_range times = find_times(reader, reading);
    REEL_TRY(reel_add_part(reader, input, 0, error));
    REEL_TRY(reel_admit_capture(reader, input, input->first_part, 0, &source->metadata.info, times,
                                error));
    if (source->statistics) {
        input->source = source;
        reading->source = NULL;
    }
    return REEL_OK;
}

static reel_status take_look(look_state *look, reel_reading *reading, reel_error *error) {
    reel_reader *reader = look->reader;
    reel_reader_input *input = look->input;
    reel_source *source = reading->source;
    if (source && reel_input_raw(source->input)->is_stream)
        reader->flags |= REEL_READER_STREAM;
    if (source && reading->status == REEL_OK && !reading->is_open)
        REEL_TRY(reel_prefix_error(error, take_outline(look, reading, error), input->name));
    /* A file that was outlined is opened again, and will say it all then. */
    if (source && (!input->part_count || !input->file->is_file))
        REEL_TRY(reel_hear_source(reader, source, error));
    bool is_skipped = false;
    REEL_TRY(reel_judge_input(reader, input, reading, &is_skipped, error));
    if (is_skipped || !source)
        return REEL_OK;
    input->kind = source->kind;
    return reading->is_open
               ? reel_prefix_error(error, take_open_source(reader, input, reading, error),
                                   input->name)
               : REEL_OK;
}

/* Whether what has been seen is enough to assume the rest from. */
static bool can_assume(const reel_reader *reader, const reel_reader_input *input) {
    const reel_info *first = reader->captures.count ? reader->captures.items[0] : NULL;
    const char *metric = reader->options.metric;
    return first && !input->kind->outline && !reel_capture_is_empty(first) &&
           (!metric || strcmp(metric, first->metrics[first->metric].name) == 0);
}

static reel_status look_at_inputs(look_state *look, reel_input *given, reel_error *error) {
    reel_reader *reader = look->reader;
    reel_pool *pool = NULL;
    reel_status status = REEL_OK;
    for (size_t task = 0; status == REEL_OK && reader->looked_at < reader->inputs.count; task++) {
        size_t left = reader->inputs.count - reader->looked_at;
        if (!task && !reader->hints.assumes_alike)
            pool = reel_pool_start(reel_count_workers(reader, left), look->window, left, look_ahead,
                                   look);
        reel_reading *reading = &look->readings[task % look->window];
        look->input = &reader->inputs.items[reader->looked_at];
        bool is_done = reel_pool_take(pool, task) && can_look_ahead(look->input);
        /* Even if nothing is wanted, the whole takes its metrics from some capture. */
        bool is_needed = !look->input->is_ruled_out || !reader->first_seen;
        if (is_needed && !is_done)
            open_for_look(reader, look->input, given, reading);
        status = is_needed ? take_look(look, reading, error) : REEL_OK;
        reel_reading_end(reading);
        reader->looked_at++;
        if (status == REEL_OK && left > 1 && reel_reader_poll_stop(reader))
            status = reel_fail(error, REEL_ERROR_CANCELLED, "cancelled");
        /* The first capture decides whether it can assume the rest, or must look on with help. */
        if (reader->hints.assumes_alike && look->input->kind &&
            (reader->captures.count || look->input->kind->outline)) {
            if (!can_assume(reader, look->input))
                reel_reader_release_warnings(reader);
            break;
        }
    }
    reel_pool_stop(pool);
    return status;
}

static const char *name_of_inputs(const reel_reader *reader) {
    return reader->inputs.count > 1 ? "the merged inputs" : reader->inputs.items[0].name;
}

static reel_status derive_whole(reel_reader *reader, reel_error *error) {
    reel_metadata *whole = &reader->whole;
    reel_captures stand_in = {&reader->first_seen, 1, 1};
    const char *metric = reader->options.metric;
    for (bool again = true; again;) {
        const reel_captures *captures = reader->captures.count ? &reader->captures : &stand_in;
        reel_metadata_clear(whole);
        REEL_TRY(reel_prefix_error(
            error,
            reel_merge_metrics(whole, captures, captures == &stand_in ? NULL : metric, error),
            name_of_inputs(reader)));
        REEL_TRY(reel_merge_clocks(&whole->info, captures, error));
        again = false;
        if (reader->captures.count > 1 && !(reader->options.flags & REEL_READ_ALL_CAPTURES))
            REEL_TRY(reel_drop_other_metrics(reader, &again, error));
    }
    whole->info.format = reader->first_seen->format;
    REEL_TRY(reel_derive_facts(whole, (const reel_info *const *)reader->captures.items,
                               reader->captures.count, error));
    if (!reader->hints.keeps_captures_apart)
        reel_warn_of_differences(&whole->info, metric, reel_reader_warn, reader);
    reader->is_derived = true;
    return REEL_OK;
}

reel_status reel_look(reel_reader *reader, reel_input *given, reel_error *error) {
    look_state look = {.reader = reader,
                       .window = reel_count_readings(reader, reader->inputs.count)};
    look.readings = calloc(look.window, sizeof *look.readings);
    reel_status status = look.readings ? REEL_OK : reel_fail_memory(error);
    if (!look.readings)
        reel_input_close(given);
    reader->is_derived = false;
    for (bool goes_on = true; status == REEL_OK && goes_on;) {
        look.first = reader->looked_at;
        status = look_at_inputs(&look, given, error);
        goes_on = !reader->hints.assumes_alike && reel_is_assuming(reader);
    }
    for (size_t i = 0; look.readings && i < look.window; i++)
        reel_reading_end(&look.readings[i]);
    free(look.readings);
    if (status == REEL_OK && reader->first_seen)
        status = derive_whole(reader, error);
    if (status != REEL_OK || !reel_is_assuming(reader))
        reel_reader_release_warnings(reader);
    return status;
}
