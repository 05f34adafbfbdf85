#include "format/model/rows.h"

#include <stdlib.h>

reel_status reel_rows_init(reel_rows *rows, uint32_t metric_count, size_t capacity,
                           reel_error *error) {
    size_t row_bytes = (metric_count + 1) * sizeof(int64_t) + 3 * sizeof(uint32_t) + 1;
    *rows = (reel_rows){.times = calloc(capacity, row_bytes),
                        .capacity = capacity,
                        .metric_count = metric_count,
                        .first_metric_count = metric_count};
    if (!rows->times)
        return reel_fail_memory(error);
    int64_t *next = rows->times + capacity;
    for (size_t row = 0; row < capacity && row < REEL_BATCH_ROWS && metric_count; row++)
        next[row] = 1;
    for (uint32_t metric = 0; metric < metric_count; metric++, next += capacity)
        rows->values[metric] = next;
    rows->stacks = (uint32_t *)next;
    rows->threads = rows->stacks + capacity;
    rows->labels = rows->threads + capacity;
    rows->states = (uint8_t *)(rows->labels + capacity);
    return REEL_OK;
}

reel_status reel_rows_widen(reel_rows *rows, uint32_t metric_count, reel_error *error) {
    if (!rows->captures && !(rows->captures = calloc(rows->capacity, sizeof *rows->captures)))
        return reel_fail_memory(error);
    for (; rows->metric_count < metric_count; rows->metric_count++)
        if (!(rows->values[rows->metric_count] = calloc(rows->capacity, sizeof(int64_t))))
            return reel_fail_memory(error);
    return REEL_OK;
}

void reel_rows_free(reel_rows *rows) {
    for (uint32_t metric = rows->first_metric_count; metric < rows->metric_count; metric++)
        free(rows->values[metric]);
    free(rows->captures);
    free(rows->times);
    *rows = (reel_rows){0};
}

reel_batch reel_rows_batch(const reel_rows *rows, uint32_t metric) {
    return (reel_batch){.count = rows->count,
                        .stacks = rows->stacks,
                        .counts = rows->values[0],
                        .weights = rows->values[metric],
                        .values = (const int64_t *const *)rows->values,
                        .threads = rows->threads,
                        .states = rows->states,
                        .times = rows->times,
                        .labels = rows->labels,
                        .capture_values = (const int64_t *const *)rows->values};
}
