/* Pulling batches from an open reader, and the replay loop on top of that. */
#include "format/model/collector.h"
#include "reader/core/follow.h"
#include "reader/core/roster.h"
#include "reader/core/units.h"

/* Adds the column's magnitudes to `*sum`. False once that passes the limit. */
static bool add_magnitudes(uint64_t *sum, const int64_t *values, size_t count) {
    uint64_t bits = 0;
    uint64_t total = 0;
    for (size_t row = 0; row < count; row++) {
        bits |= (uint64_t)values[row];
        total += (uint64_t)values[row];
    }
    if (bits < REEL_MAX_MAGNITUDE / REEL_BATCH_ROWS)
        return (*sum += total) <= REEL_MAX_MAGNITUDE;
    for (size_t row = 0; row < count && *sum <= REEL_MAX_MAGNITUDE; row++)
        *sum += values[row] < 0 ? -(uint64_t)values[row] : (uint64_t)values[row];
    return *sum <= REEL_MAX_MAGNITUDE;
}

/* Checked here once, so that no collector's arithmetic can overflow. A capture's own metrics are
 * summed by their number, as an archive stores them. */
static reel_status check_magnitudes(reel_reader *reader, reel_error *error) {
    const reel_batch *batch = &reader->batch;
    const reel_info *infos[] = {&reader->whole.info, batch->capture_info};
    const int64_t *const *values[] = {batch->values, batch->capture_values};
    for (size_t view = 0; view < (values[1] == values[0] ? 1U : 2U); view++)
        for (uint32_t i = 0; i < infos[view]->metric_count; i++)
            if (!add_magnitudes(&reader->magnitudes[view][i], values[view][i], batch->count))
                return reel_fail(error, REEL_ERROR_LIMIT, "the sum of %s passes the limit of 2^62",
                                 infos[view]->metrics[i].name);
    return REEL_OK;
}

static uint32_t place_of_row(const reel_reader *reader, const reel_rows *rows, size_t row) {
    return reel_place_of_capture(&reader->parts.items[reader->unit.part],
                                 rows->captures && row < rows->count ? rows->captures[row] : 0);
}

static size_t end_of_run(const reel_rows *rows, size_t first) {
    size_t most = rows->count - first < REEL_BATCH_ROWS ? rows->count : first + REEL_BATCH_ROWS;
    size_t end = rows->captures ? first : most;
    while (end < most && rows->captures[end] == rows->captures[first])
        end++;
    return end;
}

static void skip_unwanted_rows(const reel_reader *reader, reel_reading *reading) {
    const reel_rows *rows = reading->rows;
    while (reading->next_row < rows->count &&
           place_of_row(reader, rows, reading->next_row) == REEL_UNWANTED)
        reading->next_row = end_of_run(rows, reading->next_row);
}

static reel_status make_batch(reel_reader *reader, const reel_run_of_rows *run,
                              const reel_tables **tables, reel_error *error) {
    reel_tally *tally = &reader->tallies.items[run->capture];
    if (tally->is_late && run->count)
        REEL_TRY(reel_check_late_capture(reader, run->capture, error));
    REEL_TRY(reel_adapt(&reader->adapter, &reader->whole.info, run, tables, &reader->batch, error));
    uint64_t before = reader->magnitudes[0][0];
    REEL_TRY(check_magnitudes(reader, error));
    tally->delivered += reader->magnitudes[0][0] - before;
    reader->last_capture = run->capture + 1;
    return REEL_OK;
}

/* Takes the next wanted rows that wait. With none, there is still a batch, to tell a collector that
 * time passes or that ids end, unless it has not met any capture yet. */
static reel_status take_batch(reel_reader *reader, const reel_tables **tables, reel_error *error) {
    reel_reading *reading = reader->reading;
    const reel_source *source = reading->source;
    skip_unwanted_rows(reader, reading);
    reel_run_of_rows run = {
        .rows = reading->rows, .first = reading->next_row, .tables = &source->tables};
    uint32_t place = place_of_row(reader, run.rows, run.first);
    reading->next_row = end_of_run(run.rows, run.first);
    run.count = reading->next_row - run.first;
    if (run.count && !place)
        return reel_fail_at(error, REEL_ERROR_DAMAGED, source->input->offset,
                            "samples belong to a capture that was never described");
    if (!run.count && (!place || place == REEL_UNWANTED))
        place = reader->last_capture;
    skip_unwanted_rows(reader, reading);
    bool is_last = reading->next_row == run.rows->count;
    reading->rows = is_last ? NULL : reading->rows;
    if (place) {
        run.capture = place - 1;
        run.info = reader->captures.items[run.capture];
        REEL_TRY(make_batch(reader, &run, tables, error));
    }
    if (is_last && source->retiring && reading->status == REEL_OK) {
        reader->flags |= place ? REEL_READER_RETIRING : 0;
        reel_adapter_retire(&reader->adapter);
    }
    return REEL_OK;
}

static void report_progress(reel_reader *reader) {
    const reel_source *source = reader->reading->source;
    reader->progress.samples = reader->magnitudes[0][0];
    reader->progress.bytes =
        reader->inputs.items[reader->unit.input].bytes_before +
        (source->position && !source->input->inner ? source->position
                                                   : reel_input_raw(source->input)->offset);
    bool reads_on = reader->hints.ends_on_stop && reader->flags & REEL_READER_STREAM;
    if (reel_reader_poll_stop(reader) && !reads_on)
        reader->is_cancelled = true;
}

static reel_status pull(reel_reader *reader, const reel_tables **tables, reel_error *error) {
    while (!*tables) {
        /* What came from a pipe cannot be read again, so it is delivered even after a stop. */
        bool is_stream = reader->flags & REEL_READER_STREAM;
        if (reader->is_cancelled && !(is_stream && reader->reading && reader->reading->rows))
            return reel_fail(error, REEL_ERROR_CANCELLED, "cancelled");
        REEL_TRY(reel_await_rows(reader, error));
        if (reader->has_ended)
            return REEL_OK;
        REEL_TRY(reel_prefix_error(error, take_batch(reader, tables, error),
                                   reader->reading->source->name));
        reader->is_cancelled |= reader->reading->status == REEL_ERROR_CANCELLED;
        report_progress(reader);
        if (reader->is_cancelled && !is_stream)
            *tables = NULL;
    }
    return REEL_OK;
}

static reel_status start_reading(reel_reader *reader, uint32_t needs, reel_error *error) {
    reel_request *request = &reader->request;
    request->needs = needs ? needs | REEL_COLUMN_STACKS : REEL_ALL_COLUMNS;
    request->origin_ns = reader->whole.info.start_ns;
    reader->adapter.needs = request->needs;
    if (request->from_ns != INT64_MIN || request->to_ns != INT64_MAX)
        reader->adapter.needs |= REEL_COLUMN_TIMES;
    return reel_start_units(reader, error);
}

reel_status reel_reader_next(reel_reader *reader, uint32_t needs, const reel_tables **tables,
                             const reel_batch **batch, reel_error *error) {
    reel_error unwanted;
    *tables = NULL;
    *batch = NULL;
    if (reader->failed)
        return reel_fail(error, REEL_ERROR_ARGUMENT, "the reader has already failed");
    if (needs & ~(uint32_t)REEL_ALL_COLUMNS)
        return reel_fail(error, REEL_ERROR_NEWER,
                         "a column that is asked for needs a newer stackreel");
    error = error ? error : &unwanted;
    reader->flags &= ~(uint32_t)REEL_READER_RETIRING;
    reel_status status = reader->request.needs ? REEL_OK : start_reading(reader, needs, error);
    if (status == REEL_OK)
        status = pull(reader, tables, error);
    reader->failed = status != REEL_OK;
    if (reader->failed) {
        reel_stop_units(reader);
        *tables = NULL;
    }
    *batch = *tables ? &reader->batch : NULL;
    return status;
}

static reel_status replay(reel_reader *reader, const reel_collector *given, reel_error *error) {
    reel_collector collector;
    REEL_TRY(reel_collector_adopt(&collector, given, error));
    if (reader->request.needs)
        return reel_fail(error, REEL_ERROR_ARGUMENT, "a reader replays once; open another");
    reader->request.resolution = collector.time_resolution;
    reader->request.adds_up = collector.flags & REEL_COLLECTOR_ADDS_UP;
    if (collector.flags & REEL_COLLECTOR_LISTS_CAPTURES)
        reel_reader_prefer_times(reader, 0, 0);
    REEL_TRY(collector.begin(collector.self, &reader->whole.info, error));
    for (;;) {
        const reel_tables *tables = NULL;
        const reel_batch *batch = NULL;
        REEL_TRY(reel_reader_next(reader, collector.needs, &tables, &batch, error));
        if (!batch)
            return collector.finish(collector.self, &reader->whole.info, error);
        REEL_TRY(collector.samples(collector.self, tables, batch, error));
        if (reader->flags & REEL_READER_RETIRING)
            REEL_TRY(collector.retire(collector.self, tables, error));
    }
}

reel_status reel_replay(reel_reader *reader, const reel_collector *collector, reel_error *error) {
    reel_error reason = {0};
    reel_status status = replay(reader, collector, &reason);
    if (status != REEL_OK && reason.code != status)
        (void)reel_fail(&reason, status, "the collector failed, and did not say why");
    if (status != REEL_OK && error)
        *error = reason;
    return status;
}

const reel_info *reel_reader_info(const reel_reader *reader) {
    return &reader->whole.info;
}

void reel_reader_prefer_times(reel_reader *reader, int64_t from_ns, int64_t to_ns) {
    if (reader->request.needs)
        return; /* other threads may be reading the request */
    reader->request.from_ns = from_ns;
    reader->request.to_ns = to_ns;
}

uint32_t reel_reader_flags(const reel_reader *reader) {
    return reader->flags;
}

const char *reel_reader_statistic(const reel_reader *reader, size_t index, uint64_t *value) {
    if (index >= reader->statistics.count)
        return NULL;
    *value = reader->statistics.items[index].value;
    return reader->statistics.items[index].name;
}
