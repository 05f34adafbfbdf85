#include "reader/sources/gecko/samples.h"

reel_status reel_gecko_start_samples(gecko_samples *samples, gecko_file *file,
                                     const gecko_thread *thread, uint32_t cpu_decimals,
                                     reel_error *error) {
    const gecko_tables *tables = &thread->tables;
    const reel_column *columns = tables->columns;
    samples->has_deltas = !columns[GECKO_SAMPLE_TIME].key;
    gecko_column times = samples->has_deltas ? GECKO_SAMPLE_TIME_DELTA : GECKO_SAMPLE_TIME;
    if (!columns[GECKO_SAMPLE_STACK].key || !columns[times].key)
        return reel_gecko_refuse_table(file, "samples", error);
    REEL_TRY(reel_column_match(&columns[times], &columns[GECKO_SAMPLE_STACK], error));
    REEL_TRY(reel_column_match(&columns[GECKO_SAMPLE_WEIGHT], &columns[GECKO_SAMPLE_STACK], error));
    samples->thread = thread;
    samples->taken = 0;
    samples->count = columns[GECKO_SAMPLE_STACK].count;
    samples->has_weights = columns[GECKO_SAMPLE_WEIGHT].count;
    samples->has_cpu = columns[GECKO_SAMPLE_CPU].count;
    samples->time_ns = 0;
    samples->cpu_ns = REEL_JSON_NULL;
    reel_gecko_open_column(&samples->stacks, file, tables, GECKO_SAMPLE_STACK, 0);
    reel_gecko_open_column(&samples->times, file, tables, times, GECKO_MILLISECONDS);
    reel_gecko_open_column(&samples->weights, file, tables, GECKO_SAMPLE_WEIGHT, 0);
    reel_gecko_open_column(&samples->cpu_times, file, tables, GECKO_SAMPLE_CPU, cpu_decimals);
    return REEL_OK;
}

reel_status reel_gecko_take_sample(gecko_samples *samples, reel_error *error) {
    samples->stack = reel_column_next(&samples->stacks);
    int64_t time = reel_column_next(&samples->times);
    if (!samples->has_weights || !reel_column_next_exact(&samples->weights, &samples->weight))
        samples->weight = (reel_json_number){1, 0};
    if (samples->has_cpu)
        samples->cpu_ns = reel_column_next(&samples->cpu_times);
    if (REEL_UNLIKELY(samples->times.columns->failure.code != REEL_OK))
        return reel_columns_check(samples->times.columns, error);
    if (time != REEL_JSON_NULL && samples->has_deltas)
        time += samples->time_ns;
    if (time < -REEL_MAX_MAGNITUDE || time > REEL_MAX_MAGNITUDE)
        return reel_column_fail(&samples->times.column, samples->taken, error,
                                "has no time, or one that passes the limit of 2^62 nanoseconds");
    samples->time_ns = time;
    samples->taken++;
    return REEL_OK;
}
