#include "reader/cursor/cursor.h"

#include "reader/cursor/adapter.h"
#include "reader/cursor/follow.h"
#include "reader/identity/fingerprint.h"
#include "reader/plan/merge.h"

struct reel_batch_cursor {
    reel_stage stage;
    reel_follower follower;
    reel_adapter adapter;
    reel_fingerprinter fingerprinter;
    uint32_t last_capture;                    /* plus one: that of the latest batch */
    uint64_t magnitudes[2][REEL_MAX_METRICS]; /* of the whole's metrics, and of captures' own */
    bool is_cancelled;
};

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
static reel_status check_magnitudes(reel_batch_cursor *cursor, const reel_batch *batch,
                                    reel_error *error) {
    const reel_info *infos[] = {reel_cursor_whole(cursor), batch->capture_info};
    const int64_t *const *values[] = {batch->values, batch->capture_values};
    for (size_t view = 0; view < (values[1] == values[0] ? 1U : 2U); view++)
        for (uint32_t i = 0; i < infos[view]->metric_count; i++)
            if (!add_magnitudes(&cursor->magnitudes[view][i], values[view][i], batch->count))
                return reel_fail(error, REEL_ERROR_LIMIT, "the sum of %s passes the limit of 2^62",
                                 infos[view]->metrics[i].name);
    return REEL_OK;
}

static uint32_t place_of_row(const reel_batch_cursor *cursor, const reel_rows *rows, size_t row) {
    return reel_place_of(&cursor->follower.tallies,
                         rows->captures && row < rows->count ? rows->captures[row] : 0);
}

static size_t end_of_run(const reel_rows *rows, size_t first) {
    size_t most = rows->count - first < REEL_BATCH_ROWS ? rows->count : first + REEL_BATCH_ROWS;
    size_t end = rows->captures ? first : most;
    while (end < most && rows->captures[end] == rows->captures[first])
        end++;
    return end;
}

static void skip_unwanted_rows(const reel_batch_cursor *cursor, reel_reading *reading) {
    const reel_rows *rows = reading->rows;
    while (reading->next_row < rows->count &&
           place_of_row(cursor, rows, reading->next_row) == REEL_UNWANTED)
        reading->next_row = end_of_run(rows, reading->next_row);
}

/* Refuses the first rows of a capture that the whole was not made for. */
static reel_status check_late_capture(const reel_batch_cursor *cursor, const reel_info *capture,
                                      reel_error *error) {
    const reel_follower *follower = &cursor->follower;
    if (follower->tallies.plan->request->use == REEL_USE_STORE ||
        capture->flags & REEL_CAPTURE_ALTERNATIVE ||
        reel_fits_the_whole(reel_cursor_whole(cursor), capture))
        return REEL_OK;
    return reel_fail_at(
        error, REEL_ERROR_UNSUPPORTED, follower->reading->source->input->offset,
        "a joined profile has other columns, metrics or another interval than the first, which "
        "a stream reveals too late; read it from a plain file");
}

/* Whether the threads of the source at hand could meet those of another capture. */
static bool may_meet_other_captures(const reel_follower *follower) {
    const reel_tallies *tallies = &follower->tallies;
    if (tallies->captures.count > 1 || tallies->places.count > 1)
        return true;
    return !follower->reading->source->captures_are_known &&
           (follower->input->kind->outline ||
            tallies->plan->request->options.flags & REEL_READ_ALTERNATIVES);
}

static reel_status make_batch(reel_batch_cursor *cursor, const reel_run_of_rows *run,
                              reel_delivery *delivery, reel_error *error) {
    reel_tally *tally = &cursor->follower.tallies.items.items[run->capture];
    if (tally->is_late && run->count) {
        tally->is_late = false;
        REEL_TRY(check_late_capture(cursor, run->info, error));
    }
    if (!cursor->adapter.has_live_ids)
        cursor->adapter.parts_threads = may_meet_other_captures(&cursor->follower);
    REEL_TRY(reel_adapt(&cursor->adapter, reel_cursor_whole(cursor), run, &delivery->tables,
                        &delivery->batch, error));
    uint64_t before = cursor->magnitudes[0][0];
    REEL_TRY(check_magnitudes(cursor, &delivery->batch, error));
    tally->delivered += cursor->magnitudes[0][0] - before;
    cursor->last_capture = run->capture + 1;
    if (cursor->follower.prefetch.demand.needs_ids && !run->info->id &&
        !reel_add_fingerprint(&cursor->fingerprinter, delivery->tables, &delivery->batch,
                              &tally->fingerprint))
        return reel_fail_memory(error);
    return REEL_OK;
}

/* Takes the next wanted rows that wait. With none, there is still a batch, to tell a collector that
 * time passes or that ids end, unless it has not met any capture yet. */
static reel_status take_batch(reel_batch_cursor *cursor, reel_delivery *delivery,
                              reel_error *error) {
    reel_reading *reading = cursor->follower.reading;
    const reel_source *source = reading->source;
    skip_unwanted_rows(cursor, reading);
    reel_run_of_rows run = {
        .rows = reading->rows, .first = reading->next_row, .tables = &source->tables};
    uint32_t place = place_of_row(cursor, run.rows, run.first);
    reading->next_row = end_of_run(run.rows, run.first);
    run.count = reading->next_row - run.first;
    if (run.count && !place)
        return reel_fail_at(error, REEL_ERROR_DAMAGED, source->input->offset,
                            "samples belong to a capture that was never described");
    if (!run.count && (!place || place == REEL_UNWANTED))
        place = cursor->last_capture;
    skip_unwanted_rows(cursor, reading);
    bool is_last = reading->next_row == run.rows->count;
    reading->rows = is_last ? NULL : reading->rows;
    if (!place)
        return REEL_OK;
    run.capture = place - 1;
    run.info = cursor->follower.tallies.captures.items[run.capture];
    delivery->retires = is_last && source->retiring && reading->status == REEL_OK;
    return make_batch(cursor, &run, delivery, error);
}

static void note_progress(reel_batch_cursor *cursor) {
    const reel_follower *follower = &cursor->follower;
    const reel_source *source = follower->reading->source;
    const reel_path *file = follower->input->file;
    uint64_t bytes = source->position && !source->input->inner
                         ? source->position
                         : reel_input_raw(source->input)->offset;
    follower->feedback->done.samples = cursor->magnitudes[0][0];
    follower->feedback->done.bytes = follower->input->bytes_before +
                                     (file->is_file && bytes > file->length ? file->length : bytes);
}

bool reel_cursor_poll_stop(reel_batch_cursor *cursor) {
    reel_feedback *feedback = cursor->follower.feedback;
    bool reads_on = feedback->ends_on_stop && cursor->follower.tallies.plan->catalog->has_pipes;
    return cursor->is_cancelled |= reel_poll_stop(feedback) && !reads_on;
}

static reel_status end_reading(reel_follower *follower, reel_error *error) {
    const reel_demand demand = follower->prefetch.demand;
    reel_tallies *tallies = &follower->tallies;
    uint64_t skipped = 0;
    reel_prefetch_stop(&follower->prefetch);
    REEL_TRY(reel_tallies_finish(tallies, &demand, &skipped, error));
    if (skipped)
        reel_add_statistic(&follower->statistics, "skipped_samples", skipped);
    reel_end_warnings(follower->feedback);
    return reel_report_events(&tallies->chooser, tallies->captures.count, follower->feedback,
                              error);
}

static reel_status pull(reel_batch_cursor *cursor, reel_delivery *delivery, reel_error *error) {
    reel_follower *follower = &cursor->follower;
    /* What came from a pipe cannot be read again, so it is delivered even after a stop. */
    bool has_pipes = follower->tallies.plan->catalog->has_pipes;
    while (!delivery->tables || (cursor->is_cancelled && !has_pipes)) {
        if (cursor->is_cancelled && !(has_pipes && follower->reading && follower->reading->rows))
            return reel_fail(error, REEL_ERROR_CANCELLED, "cancelled");
        REEL_TRY(reel_await_rows(follower, error));
        if (!follower->reading)
            return end_reading(follower, error);
        REEL_TRY(
            reel_prefix_error(error, take_batch(cursor, delivery, error), follower->input->name));
        cursor->is_cancelled |= follower->reading->status == REEL_ERROR_CANCELLED;
        note_progress(cursor);
        (void)reel_cursor_poll_stop(cursor);
    }
    return REEL_OK;
}

static reel_status cursor_next(reel_stage *stage, reel_delivery *delivery, reel_error *error) {
    reel_batch_cursor *cursor = (reel_batch_cursor *)stage;
    reel_status status = pull(cursor, delivery, error);
    if (status != REEL_OK) {
        cursor->follower.reading = NULL;
        reel_prefetch_stop(&cursor->follower.prefetch);
    }
    return status;
}

static reel_status cursor_describe(reel_stage *stage, const reel_info **whole, bool is_final,
                                   reel_error *error) {
    (void)is_final, (void)error;
    *whole = reel_cursor_whole((reel_batch_cursor *)stage);
    return REEL_OK;
}

static reel_status cursor_start(reel_stage *stage, reel_demand *demand, reel_error *error) {
    reel_batch_cursor *cursor = (reel_batch_cursor *)stage;
    const reel_info *whole = reel_cursor_whole(cursor);
    demand->needs |= demand->needs_ids ? REEL_FINGERPRINT_COLUMNS : 0;
    for (uint32_t i = 0; demand->needs_ids && i < whole->capture_count; i++)
        demand->only_counts &= whole->captures[i]->id != 0;
    if (demand->only_counts)
        demand->from_ns = demand->to_ns = 0;
    cursor->adapter.needs = demand->needs | (reel_has_range(demand) ? REEL_COLUMN_TIMES : 0U);
    return reel_prefetch_start(&cursor->follower.prefetch, demand, error);
}

static reel_status cursor_retire(reel_stage *stage, reel_error *error) {
    (void)error;
    reel_adapter_retire(&((reel_batch_cursor *)stage)->adapter);
    reel_fingerprinter_forget(&((reel_batch_cursor *)stage)->fingerprinter);
    return REEL_OK;
}

static void cursor_destroy(reel_stage *stage) {
    reel_batch_cursor *cursor = (reel_batch_cursor *)stage;
    reel_follower_free(&cursor->follower);
    reel_adapter_free(&cursor->adapter);
    reel_fingerprinter_free(&cursor->fingerprinter);
}

reel_batch_cursor *reel_add_cursor(reel_stages *stages, const reel_plan *plan,
                                   reel_open_sources *open_sources, reel_feedback *feedback,
                                   reel_error *error) {
    static const reel_stage_kind kind = {sizeof(reel_batch_cursor),
                                         cursor_describe,
                                         cursor_start,
                                         cursor_next,
                                         cursor_retire,
                                         cursor_destroy};
    reel_batch_cursor *cursor = reel_stages_add(stages, &kind, error);
    if (!cursor)
        return NULL;
    reel_follower *follower = &cursor->follower;
    follower->feedback = feedback;
    follower->prefetch.plan = plan;
    follower->prefetch.open_sources = open_sources;
    return reel_tallies_init(&follower->tallies, plan, feedback, error) == REEL_OK ? cursor : NULL;
}

const reel_info *reel_cursor_whole(const reel_batch_cursor *cursor) {
    return &cursor->follower.tallies.whole.info;
}

const reel_statistics *reel_cursor_statistics(const reel_batch_cursor *cursor) {
    return &cursor->follower.statistics;
}

bool reel_cursor_met_loss(const reel_batch_cursor *cursor) {
    return cursor->follower.met_loss;
}

bool reel_cursor_met_alternatives(const reel_batch_cursor *cursor) {
    return cursor->follower.tallies.has_alternatives;
}
