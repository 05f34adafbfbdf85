#include "convert/outputs/info/census.h"

#include "format/model/metadata.h"

reel_status reel_census_begin(reel_census *census, const reel_info *info, reel_error *error) {
    census->metric_count = info->metric_count;
    census->earliest_ns = INT64_MAX;
    census->latest_ns = INT64_MIN;
    census->remap.to = &census->tables;
    census->tables.max_memory = census->labels.tables.max_memory = census->context->max_memory;
    REEL_TRY(reel_tables_reset(&census->labels.tables, error));
    return reel_tables_reset(&census->tables, error);
}

static void note_times(reel_census *census, const reel_batch *batch) {
    int64_t earliest_ns = census->earliest_ns;
    int64_t latest_ns = census->latest_ns;
    for (size_t row = 0; row < batch->count; row++) {
        earliest_ns = batch->times[row] < earliest_ns ? batch->times[row] : earliest_ns;
        latest_ns = batch->times[row] > latest_ns ? batch->times[row] : latest_ns;
    }
    census->earliest_ns = earliest_ns;
    census->latest_ns = latest_ns;
}

static bool count_threads(reel_census *census, const reel_batch *batch) {
    for (size_t row = 0; row < batch->count; row++) {
        size_t thread = reel_remap_thread(&census->remap, batch->threads[row]);
        if (!REEL_EXTEND(census->thread_samples, thread + 1))
            return false;
        census->thread_samples.items[thread] += batch->counts[row];
    }
    return true;
}

static reel_status check(const reel_census *census, reel_error *error) {
    REEL_TRY(reel_tables_check(&census->tables, error));
    REEL_TRY(reel_tables_check(&census->labels.tables, error));
    return reel_check_memory((uint64_t)reel_tables_bytes(&census->tables) +
                                 reel_label_counts_bytes(&census->labels),
                             census->context->max_memory, error);
}

reel_status reel_census_samples(reel_census *census, const reel_tables *tables,
                                const reel_batch *batch, reel_error *error) {
    if (!batch->count)
        return REEL_OK;
    uint32_t columns = batch->capture_info->columns;
    REEL_TRY(reel_remap_attach(&census->remap, tables, error));
    for (uint32_t metric = 0; metric < census->metric_count; metric++)
        for (size_t row = 0; row < batch->count; row++)
            census->totals[metric] += batch->values[metric][row];
    if (columns & REEL_COLUMN_TIMES)
        note_times(census, batch);
    if ((columns & REEL_COLUMN_THREADS && !count_threads(census, batch)) ||
        (columns & REEL_COLUMN_LABELS && !reel_count_labels(&census->labels, tables, batch)))
        return reel_fail_memory(error);
    return check(census, error);
}

reel_status reel_census_retire(reel_census *census, const reel_tables *tables, reel_error *error) {
    reel_remap_forget(&census->remap);
    return reel_retire_labels(&census->labels, tables) ? check(census, error)
                                                       : reel_fail_memory(error);
}

static int busiest_first(const void *context, uint32_t a, uint32_t b) {
    const reel_census *census = context;
    int order = REEL_ORDER(census->thread_samples.items[b], census->thread_samples.items[a]);
    return order ? order
                 : REEL_ORDER(census->tables.threads.items[a].tid,
                              census->tables.threads.items[b].tid);
}

reel_status reel_census_finish(reel_census *census, const reel_info *info, reel_error *error) {
    census->info = info;
    for (uint32_t thread = 0; thread < census->thread_samples.count; thread++)
        if ((thread || census->thread_samples.items[0]) && !REEL_PUSH(census->threads, thread))
            return reel_fail_memory(error);
    if (!reel_sort_ids(census->threads.items, census->threads.count, busiest_first, census) ||
        !reel_sort_labels(&census->labels))
        return reel_fail_memory(error);
    return reel_watch_names(&(reel_name_watch){0}, &census->tables, error);
}

void reel_census_free(reel_census *census) {
    reel_tables_free(&census->tables);
    reel_remap_free(&census->remap);
    reel_label_counts_free(&census->labels);
    free(census->thread_samples.items);
    free(census->threads.items);
}

bool reel_census_seconds(const reel_census *census, double *seconds) {
    uint32_t metric = reel_seconds_metric(census->info);
    double unit_seconds = reel_metric_seconds(census->info, metric);
    *seconds = (double)census->totals[metric] * unit_seconds;
    return unit_seconds > 0;
}

const char *reel_clock_name(uint32_t clock) {
    return clock == REEL_CLOCK_MONOTONIC ? "monotonic" : clock == REEL_CLOCK_UNIX ? "unix" : NULL;
}
