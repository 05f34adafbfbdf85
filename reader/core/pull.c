/* Pulling batches from an open reader, and the replay loop on top of that. */
#include "format/model/collector.h"
#include "reader/core/hints.h"
#include "reader/core/state.h"

#define DEFAULT_TABLE_BYTES (UINT64_C(8) << 20)

/* Leaves the current input at a source with rows still to give, or passes the last input. */
static reel_status advance(reel_reader *reader, reel_error *error) {
    reel_reader_input *input = &reader->inputs.items[reader->current];
    reel_source *done = input->source;
    if (done && done->ended) {
        input->source = NULL;
        reader->part_started = false;
        bool joined = done->joined;
        if (joined) {
            reader->is_merged = true;
            reader->is_unforeseen = !done->input->ended || done->input->is_stream;
            input->source = reel_source_open(done->input, done->kind, done->name, &reader->options,
                                             &reader->statistics, error);
            done->input = NULL;
        }
        const char *name = done->name;
        reel_source_close(done);
        if (joined)
            return input->source ? REEL_OK : reel_prefix_error(error, error->code, name);
        reader->bytes_before += input->bytes;
        if (++reader->current == reader->inputs.count)
            return REEL_OK;
        input++;
    }
    if (!input->source)
        input->source = reel_reader_open_source(reader, input->path, error);
    return input->source ? REEL_OK : error->code;
}

static reel_status prepare(reel_reader *reader, reel_source *source, reel_error *error) {
    if (!reader->part_started) {
        reader->part_started = true;
        reader->kept_table_bytes = reel_tables_bytes(&source->tables);
        source->needs = reader->needs;
        source->precision = !(reader->needs & REEL_COLUMN_TIMES) ? REEL_TIMES_BY_RANGE
                            : reader->time_resolution.step_ns    ? REEL_TIMES_BY_STEP
                                                                 : REEL_TIMES_EXACT;
        source->grid = (reel_time_grid){.resolution = reader->time_resolution,
                                        .origin_ns = reader->metadata.info.start_ns};
        if (reader->from_ns != INT64_MIN || reader->to_ns != INT64_MAX)
            source->needs |= REEL_COLUMN_TIMES;
        if (!(reader->metadata.info.columns & REEL_COLUMN_TIMES))
            source->needs &= ~(uint32_t)REEL_COLUMN_TIMES;
        source->from_ns = reader->from_ns;
        source->to_ns = reader->to_ns;
        (void)reel_apply_options(&source->metadata.info, &reader->options);
        if (reader->is_unforeseen)
            REEL_TRY(reel_check_late_part(&reader->metadata.info, source, error));
        reader->is_unforeseen = false;
        REEL_TRY(reel_adapter_start(&reader->adapter, &reader->metadata.info, source, error));
    }
    if (source->retiring && source->kind->retire) {
        REEL_TRY(source->kind->retire(source, error));
        reader->kept_table_bytes = reel_tables_bytes(&source->tables);
    }
    source->retiring = false;
    source->rows.count = 0;
    return REEL_OK;
}

static reel_status read_rows(reel_reader *reader, reel_source *source, reel_error *error) {
    REEL_TRY(prepare(reader, source, error));
    reel_status status = source->kind->next(source, error);
    REEL_TRY(reel_tables_check(&source->tables, error));
    REEL_TRY(reel_metadata_check(&source->metadata, error));
    if (status == REEL_ERROR_DAMAGED && reader->options.flags & REEL_READ_SALVAGE) {
        reel_source_warn(source, "%s; what came before is kept, and the rest is lost",
                         error->message);
        source->ended = source->incomplete = true;
        source->joined = false;
    } else if (status == REEL_ERROR_CANCELLED) {
        reader->is_cancelled = true;
    } else if (status != REEL_OK) {
        return status;
    }
    size_t bytes = reel_tables_bytes(&source->tables);
    uint64_t budget =
        reader->options.table_bytes ? reader->options.table_bytes : DEFAULT_TABLE_BYTES;
    if (source->ended || (source->kind->retire && !source->kind->retires_itself &&
                          bytes >= reader->kept_table_bytes + budget))
        source->retiring = true;
    return reel_check_memory(bytes, reader->options.max_memory, error);
}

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

/* Checked here once, so that no collector's arithmetic can overflow. */
static reel_status check_magnitudes(reel_reader *reader, reel_error *error) {
    const reel_batch *batch = &reader->batch;
    const reel_info *info = &reader->metadata.info;
    for (uint32_t i = 0; i < info->metric_count; i++)
        if (!add_magnitudes(&reader->magnitudes[i], batch->values[i], batch->count))
            return reel_fail(error, REEL_ERROR_LIMIT, "the sum of %s passes the limit of 2^62",
                             info->metrics[i].name);
    uint64_t bits = (uint64_t)info->start_ns + REEL_MAX_MAGNITUDE;
    size_t timed = reader->needs & REEL_COLUMN_TIMES ? batch->count : 0;
    for (size_t row = 0; row < timed; row++)
        bits |= (uint64_t)batch->times[row] + REEL_MAX_MAGNITUDE;
    if (bits > INT64_MAX)
        return reel_fail(error, REEL_ERROR_LIMIT, "a time passes the limit of 2^62 nanoseconds");
    return REEL_OK;
}

static reel_status pull_from(reel_reader *reader, reel_source *source, const reel_tables **tables,
                             reel_error *error) {
    REEL_TRY(read_rows(reader, source, error));
    if (source->ended && !reader->is_merged) {
        REEL_TRY(reel_metadata_copy(&reader->metadata, &source->metadata.info, error));
        (void)reel_apply_options(&reader->metadata.info, &reader->options);
    }
    REEL_TRY(reel_adapt(&reader->adapter, &reader->metadata.info, source, tables, &reader->batch,
                        error));
    REEL_TRY(check_magnitudes(reader, error));
    reader->flags |= source->retiring ? REEL_READER_RETIRING : 0;
    reader->flags |= source->incomplete ? REEL_READER_INCOMPLETE : 0;
    reader->progress.samples = reader->magnitudes[0];
    reader->progress.bytes = reader->bytes_before + (source->position && !source->input->inner
                                                         ? source->position
                                                         : reel_input_raw(source->input)->offset);
    if (reader->options.progress &&
        !reader->options.progress(reader->options.user, &reader->progress))
        reader->is_cancelled = true;
    return REEL_OK;
}

static reel_status pull(reel_reader *reader, const reel_tables **tables, const reel_batch **batch,
                        reel_error *error) {
    if (reader->is_cancelled)
        return reel_fail(error, REEL_ERROR_CANCELLED, "cancelled");
    if (reader->current < reader->inputs.count)
        REEL_TRY(advance(reader, error));
    if (reader->current == reader->inputs.count)
        return REEL_OK;
    reel_source *source = reader->inputs.items[reader->current].source;
    REEL_TRY(reel_prefix_error(error, pull_from(reader, source, tables, error), source->name));
    /* What came from a pipe cannot be read again, so it is delivered even now. */
    if (reader->is_cancelled && !(reader->flags & REEL_READER_STREAM))
        return reel_fail(error, REEL_ERROR_CANCELLED, "cancelled");
    *batch = &reader->batch;
    return REEL_OK;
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
    if (!reader->needs)
        reader->needs = needs ? needs | REEL_COLUMN_STACKS : REEL_ALL_COLUMNS;
    reader->flags &= ~(uint32_t)REEL_READER_RETIRING;
    reel_status status = pull(reader, tables, batch, error ? error : &unwanted);
    reader->failed = status != REEL_OK;
    return status;
}

static reel_status replay(reel_reader *reader, const reel_collector *given, reel_error *error) {
    reel_collector collector;
    REEL_TRY(reel_collector_adopt(&collector, given, error));
    if (reader->needs)
        return reel_fail(error, REEL_ERROR_ARGUMENT, "a reader replays once; open another");
    reader->time_resolution = collector.time_resolution;
    REEL_TRY(collector.begin(collector.self, &reader->metadata.info, error));
    for (;;) {
        const reel_tables *tables = NULL;
        const reel_batch *batch = NULL;
        REEL_TRY(reel_reader_next(reader, collector.needs, &tables, &batch, error));
        if (!batch)
            return collector.finish(collector.self, &reader->metadata.info, error);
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
    return &reader->metadata.info;
}

void reel_reader_prefer_times(reel_reader *reader, int64_t from_ns, int64_t to_ns) {
    reader->from_ns = from_ns;
    reader->to_ns = to_ns;
}

uint64_t reel_reader_skipped_samples(const reel_reader *reader) {
    for (size_t i = 0; i < reader->statistics.count; i++)
        if (strcmp(reader->statistics.items[i].name, "skipped_samples") == 0)
            return reader->statistics.items[i].value;
    return 0;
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
