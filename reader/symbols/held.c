#include "reader/symbols/held.h"

#include <string.h>

struct reel_held_batch {
    reel_batch batch;
    const int64_t *values[REEL_MAX_METRICS], *capture_values[REEL_MAX_METRICS];
    int64_t columns[]; /* the widest first */
};

static const void *copy_column(char **room, const void *column, size_t bytes) {
    *room += bytes;
    return memcpy(*room - bytes, column, bytes);
}

#define COPY(column) copy_column(&room, batch->column, batch->count * sizeof *batch->column)

bool reel_hold(reel_held *held, const reel_batch *batch, uint32_t metric_count) {
    uint32_t own_count =
        batch->capture_values == batch->values ? 0 : batch->capture_info->metric_count;
    size_t row_bytes = (1 + metric_count + own_count) * sizeof(int64_t) + 3 * sizeof(uint32_t) + 1;
    size_t bytes = sizeof(reel_held_batch) + batch->count * row_bytes;
    reel_held_batch *copy =
        REEL_RESERVE(held->batches, held->batches.count + 1) ? malloc(bytes) : NULL;
    if (!copy)
        return false;
    char *room = (char *)copy->columns;
    copy->batch = *batch;
    for (uint32_t i = 0; i < metric_count; i++)
        copy->values[i] = COPY(values[i]);
    for (uint32_t i = 0; i < own_count; i++)
        copy->capture_values[i] = COPY(capture_values[i]);
    copy->batch.values = copy->values;
    copy->batch.capture_values = own_count ? copy->capture_values : copy->values;
    copy->batch.times = COPY(times);
    copy->batch.stacks = COPY(stacks);
    copy->batch.threads = COPY(threads);
    copy->batch.labels = COPY(labels);
    copy->batch.states = COPY(states);
    held->batches.items[held->batches.count++] = copy;
    held->bytes += bytes;
    return true;
}

reel_batch reel_first_held(const reel_held *held, const reel_info *whole) {
    reel_batch batch = held->batches.items[held->taken]->batch;
    batch.counts = batch.values[0];
    batch.weights = batch.values[whole->metric];
    batch.capture_info = whole->captures[batch.capture];
    return batch;
}

void reel_held_clear(reel_held *held) {
    for (size_t i = 0; i < held->batches.count; i++)
        free(held->batches.items[i]);
    free((void *)held->batches.items);
    *held = (reel_held){0};
}
