#include "reader/core/units.h"

#include "reader/core/look.h"
#include "reader/core/roster.h"

enum {
    MOST_THREADS = 256,
    READINGS_A_THREAD = 2,
    /* A thread that runs out of these sleeps for longer than it takes to read one. */
    SMALL_READINGS_A_THREAD = 6,
    SMALL_INPUT_BYTES = 1 << 17,
    READING_BYTES = 24 << 20,    /* about the most that one holds: its tables and its backlog */
    MOST_CAPTURE_TESTS = 1 << 26 /* in planning; past this, every stretch is read */
};

static uint64_t readings_that_fit(const reel_reader *reader) {
    uint64_t memory = reader->options.max_memory;
    return (memory ? memory : REEL_DEFAULT_MAX_MEMORY) / READING_BYTES;
}

static bool are_inputs_small(const reel_reader *reader) {
    for (size_t i = 0; i < reader->inputs.count; i++) {
        const reel_path *file = reader->inputs.items[i].file;
        if (!file->is_file || file->length > SMALL_INPUT_BYTES)
            return false;
    }
    return true;
}

size_t reel_count_workers(const reel_reader *reader, size_t tasks) {
    uint64_t limits[] = {reader->options.threads, tasks,
                         readings_that_fit(reader) / READINGS_A_THREAD};
    uint64_t threads = MOST_THREADS;
    for (size_t i = 0; i < REEL_COUNT(limits); i++)
        threads = limits[i] < threads ? limits[i] : threads;
    return threads ? (size_t)threads - 1 : 0;
}

size_t reel_count_readings(const reel_reader *reader, size_t tasks) {
    size_t threads = reel_count_workers(reader, tasks) + 1;
    if (threads == 1)
        return 1;
    size_t many = threads * SMALL_READINGS_A_THREAD;
    return many <= readings_that_fit(reader) && are_inputs_small(reader)
               ? many
               : threads * READINGS_A_THREAD;
}

typedef struct {
    reel_reader *reader;
    size_t capture_tests;
} planner;

static bool is_capture_needed(const reel_reader *reader, uint32_t place, reel_time_range times) {
    const reel_request *request = &reader->request;
    if (!place || place == REEL_UNWANTED)
        return false;
    const reel_info *capture = reader->captures.items[place - 1];
    const reel_tally *tally = &reader->tallies.items[place - 1];
    if (!(capture->flags & REEL_CAPTURE_COUNTED))
        return true;
    if (request->from_ns >= request->to_ns)
        return false;
    int64_t earliest =
        times.earliest > tally->times.earliest ? times.earliest : tally->times.earliest;
    int64_t latest = times.latest < tally->times.latest ? times.latest : tally->times.latest;
    if (!tally->is_settled || !(capture->columns & REEL_COLUMN_TIMES) || !capture->samples ||
        __builtin_add_overflow(earliest, capture->shift_ns, &earliest) ||
        __builtin_add_overflow(latest, capture->shift_ns, &latest))
        return true;
    return latest >= request->from_ns && earliest < request->to_ns;
}

static bool is_stretch_needed(planner *plan, const reel_part *part, const reel_stretch *stretch) {
    for (uint64_t number = stretch->first_capture;
         number <= stretch->last_capture && number < part->places.count; number++)
        if (++plan->capture_tests > MOST_CAPTURE_TESTS ||
            is_capture_needed(plan->reader, part->places.items[number], stretch->times))
            return true;
    return stretch->first_capture > stretch->last_capture ||
           stretch->last_capture >= part->places.count;
}

static bool is_part_needed(planner *plan, const reel_part *part) {
    reel_stretch all = {.times = REEL_ANY_TIME, .last_capture = part->places.count - 1};
    return is_stretch_needed(plan, part, &all);
}

static reel_unit unit_for_part(const reel_reader *reader, size_t input, size_t index) {
    const reel_reader_input *owner = &reader->inputs.items[input];
    const reel_part *part = &reader->parts.items[index];
    bool is_last = index + 1 == owner->first_part + owner->part_count;
    return (reel_unit){.input = input,
                       .part = index,
                       .offset = index == owner->first_part ? 0 : part->offset,
                       .stop_offset = is_last || !owner->can_seek ? UINT64_MAX : part[1].offset,
                       .captures_are_known = part->is_settled,
                       .shift_ns = reel_first_shift_ns(reader, part)};
}

/* One unit for each run of stretches that can be started, up to the last of them that is needed. */
static bool plan_part(planner *plan, size_t input, size_t index) {
    reel_reader *reader = plan->reader;
    const reel_part *part = &reader->parts.items[index];
    const reel_unit whole = unit_for_part(reader, input, index);
    if (!part->stretch_count || !part->is_settled)
        return !is_part_needed(plan, part) || REEL_PUSH(reader->units, whole);
    const reel_stretch *stretches = reader->stretches.items + part->first_stretch;
    reel_unit unit = whole;
    bool is_listed = false;
    for (size_t i = 0; i < part->stretch_count; i++) {
        if (i && stretches[i].can_start) {
            unit.offset = stretches[i].start;
            unit.starts_inside = true;
            is_listed = false;
        }
        if (!is_stretch_needed(plan, part, &stretches[i]))
            continue;
        if (!is_listed && !REEL_PUSH(reader->units, unit))
            return false;
        is_listed = true;
        reader->units.items[reader->units.count - 1].stop_offset =
            i + 1 < part->stretch_count ? stretches[i].end : whole.stop_offset;
    }
    return true;
}

static bool plan_input(planner *plan, size_t index) {
    reel_reader *reader = plan->reader;
    const reel_reader_input *input = &reader->inputs.items[index];
    if (input->is_ruled_out)
        return true;
    if (index >= reader->looked_at)
        return REEL_PUSH(reader->units,
                         (reel_unit){.input = index, .part = SIZE_MAX, .stop_offset = UINT64_MAX});
    if (!input->kind)
        return true;
    /* More captures may turn up in it than the look has seen. */
    bool is_needed = input->kind->outline ? input->source || input->is_damaged
                                          : (reader->options.flags & REEL_READ_ALTERNATIVES) != 0;
    for (size_t part = input->first_part; part < input->first_part + input->part_count; part++) {
        if (input->can_seek && !plan_part(plan, index, part))
            return false;
        is_needed =
            is_needed || (!input->can_seek && is_part_needed(plan, &reader->parts.items[part]));
    }
    return !is_needed || REEL_PUSH(reader->units, unit_for_part(reader, index, input->first_part));
}

/* For a unit whose input's format is known, and which may start inside it. */
static reel_status open_within(const reel_reader *reader, const reel_unit *unit,
                               reel_reading *reading) {
    const reel_reader_input *input = &reader->inputs.items[unit->input];
    reel_error *error = &reading->error;
    reel_input *bytes = input->bytes
                            ? reel_input_open_range(input->bytes, 0, input->bytes->length, error)
                            : reel_input_open_as(input->file->path, reader->options.flags, error);
    reading->source =
        bytes ? reel_source_create(bytes, input->name, &reader->source_options, true, error) : NULL;
    if (!reading->source)
        return error->code;
    reading->source->kind = input->kind;
    reading->source->starts_inside = unit->starts_inside;
    return reel_input_seek(bytes, unit->offset, error);
}

static void open_unit(const reel_reader *reader, const reel_unit *unit, reel_reading *reading) {
    const reel_reader_input *input = &reader->inputs.items[unit->input];
    if (input->bytes || unit->offset)
        reading->status = open_within(reader, unit, reading);
    else
        reel_open_input(reader, input, NULL, true, reading);
    reel_reading_open(reading);
}

static void instruct(const reel_reader *reader, const reel_unit *unit, reel_reading *reading) {
    reading->source->stop_offset = unit->stop_offset;
    reading->source->captures_are_known = unit->captures_are_known;
    reel_reading_request(reading, &reader->request, unit->shift_ns);
}

static reel_reading *reading_of(const reel_reader *reader, size_t unit) {
    return &reader->readings.items[unit % reader->readings.count];
}

static void decode_ahead(void *context, size_t task, const reel_pool *pool) {
    const reel_reader *reader = context;
    const reel_unit *unit = &reader->units.items[task];
    reel_reading *reading = reading_of(reader, task);
    if (unit->is_open_already) /* a pipe, perhaps, which only the caller may wait for */
        return;
    open_unit(reader, unit, reading);
    if (!reading->is_open)
        return;
    instruct(reader, unit, reading);
    reel_reading_run_ahead(reading, &reader->request, pool);
}

reel_status reel_start_units(reel_reader *reader, reel_error *error) {
    planner plan = {.reader = reader};
    for (size_t input = 0; input < reader->inputs.count; input++)
        if (!plan_input(&plan, input))
            return reel_fail_memory(error);
    size_t count = reader->units.count;
    for (size_t i = 0; i < count; i++)
        reader->units.items[i].is_open_already =
            reader->inputs.items[reader->units.items[i].input].source;
    if (!REEL_EXTEND(reader->readings, reel_count_readings(reader, count)))
        return reel_fail_memory(error);
    size_t workers = reel_count_workers(reader, count);
    reader->source_options.threads = workers ? 1 : reader->options.threads;
    reader->pool = reel_pool_start(workers, reader->readings.count, count, decode_ahead, reader);
    return REEL_OK;
}

bool reel_take_unit(reel_reader *reader) {
    for (; reader->next_unit < reader->units.count; reel_reading_end(reader->reading)) {
        size_t task = reader->next_unit++;
        const reel_unit *unit = &reader->units.items[task];
        reel_reader_input *input = &reader->inputs.items[unit->input];
        reel_reading *reading = reader->reading = reading_of(reader, task);
        bool was_begun = reel_pool_take(reader->pool, task);
        if (unit->input + 1 == reader->abandoned_input)
            continue;
        reader->unit = *unit;
        if (unit->is_open_already) {
            reading->source = input->source;
            reading->is_open = true;
            input->source = NULL;
        } else if (was_begun) {
            return true;
        } else {
            open_unit(reader, unit, reading);
        }
        if (reading->is_open)
            instruct(reader, unit, reading);
        return true;
    }
    reader->reading = NULL;
    return false;
}

void reel_stop_units(reel_reader *reader) {
    reel_pool_stop(reader->pool);
    reader->pool = NULL;
    reader->reading = NULL;
    for (; reader->readings.count; reader->readings.count--) {
        reel_reading *reading = &reader->readings.items[reader->readings.count - 1];
        reel_reading_end(reading);
        reel_backlog_free(&reading->backlog);
    }
}
