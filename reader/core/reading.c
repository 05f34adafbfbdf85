#include "reader/core/reading.h"

#define DEFAULT_TABLE_BYTES (UINT64_C(8) << 20)

/* These bound a run ahead to a fraction of a second, since nobody can stop its owner meanwhile. */
enum {
    MOST_STEPS_AHEAD = 2048,
    MOST_BYTES_AHEAD = 1 << 26
};

static int64_t unshift(int64_t bound, int64_t shift_ns) {
    int64_t own = 0;
    if (bound == INT64_MIN || bound == INT64_MAX)
        return bound;
    return !__builtin_sub_overflow(bound, shift_ns, &own) ? own
           : shift_ns < 0                                 ? INT64_MAX
                                                          : INT64_MIN;
}

void reel_reading_open(reel_reading *reading) {
    if (reading->status == REEL_OK)
        reading->status = reel_source_open(reading->source, &reading->error);
    reading->is_open = reading->status == REEL_OK;
    reading->is_empty = reading->is_open && reading->source->ended;
}

void reel_reading_request(reel_reading *reading, const reel_request *request, int64_t shift_ns) {
    reel_source *source = reading->source;
    reading->kept_table_bytes = reel_tables_bytes(&source->tables);
    source->needs = request->needs;
    source->precision = !(request->needs & REEL_COLUMN_TIMES) ? REEL_TIMES_BY_RANGE
                        : request->resolution.step_ns         ? REEL_TIMES_BY_STEP
                                                              : REEL_TIMES_EXACT;
    source->grid = (reel_time_grid){.resolution = request->resolution,
                                    .origin_ns = unshift(request->origin_ns, shift_ns)};
    source->from_ns = unshift(request->from_ns, shift_ns);
    source->to_ns = unshift(request->to_ns, shift_ns);
    if (request->from_ns != INT64_MIN || request->to_ns != INT64_MAX)
        source->needs |= REEL_COLUMN_TIMES;
    if (!source->kind->outline && !(source->metadata.info.columns & REEL_COLUMN_TIMES))
        source->needs &= ~(uint32_t)REEL_COLUMN_TIMES;
}

static reel_status read_rows(reel_reading *reading, reel_error *error) {
    reel_source *source = reading->source;
    const reel_reader_options *options = source->options;
    source->rows.count = 0;
    if (source->retiring && source->kind->retire) {
        REEL_TRY(source->kind->retire(source, error));
        reading->kept_table_bytes = reel_tables_bytes(&source->tables);
    }
    source->retiring = false;
    reel_status status = source->ended ? REEL_OK : source->kind->next(source, error);
    REEL_TRY(reel_tables_check(&source->tables, error));
    REEL_TRY(reel_metadata_check(&source->metadata, error));
    if (status == REEL_ERROR_DAMAGED && options->flags & REEL_READ_SALVAGE) {
        reel_source_warn(source, "%s; what came before is kept, and the rest is lost",
                         error->message);
        source->ended = source->incomplete = true;
        source->joined = false;
    } else if (status == REEL_ERROR_CANCELLED && reel_input_raw(source->input)->ends_on_stop) {
        source->ended = true;
        source->joined = false;
    } else if (status != REEL_OK) {
        return status;
    }
    size_t bytes = reel_tables_bytes(&source->tables);
    uint64_t budget = options->table_bytes ? options->table_bytes : DEFAULT_TABLE_BYTES;
    if (source->ended || (source->kind->retire && !source->kind->retires_itself &&
                          bytes >= reading->kept_table_bytes + budget))
        source->retiring = true;
    return reel_check_memory(bytes, options->max_memory, error);
}

void reel_reading_step(reel_reading *reading) {
    reading->status = read_rows(reading, &reading->error);
    /* What came from a pipe cannot be read again, so it is delivered even after a stop. */
    bool has_rows = reading->status == REEL_OK || reading->status == REEL_ERROR_CANCELLED;
    reading->rows = has_rows ? &reading->source->rows : NULL;
    reading->next_row = 0;
}

void reel_reading_run_ahead(reel_reading *reading, const reel_request *request,
                            const reel_pool *pool) {
    reel_source *source = reading->source;
    uint64_t first_offset = source->input->offset;
    reel_reading_step(reading);
    if (!reading->rows || source->retiring)
        return;
    reel_backlog *backlog = &reading->backlog;
    reel_backlog_start(backlog, source->needs,
                       request->adds_up && !(source->needs & REEL_COLUMN_TIMES));
    for (unsigned steps = 1; reading->rows; steps++) {
        if (!reel_backlog_add(backlog, reading->rows, &source->tables)) {
            reading->status = reel_fail_memory(&reading->error);
            reading->rows = NULL;
            return;
        }
        if (source->retiring || reel_backlog_is_full(backlog) || steps == MOST_STEPS_AHEAD ||
            source->input->offset - first_offset > MOST_BYTES_AHEAD || reel_pool_is_stopping(pool))
            break;
        reel_reading_step(reading);
    }
    reading->rows = &backlog->rows;
}

void reel_reading_end(reel_reading *reading) {
    reel_source_close(reading->source);
    reading->source = NULL;
    reading->status = REEL_OK;
    reading->is_open = false;
    reading->rows = NULL;
}
