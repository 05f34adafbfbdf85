#include "convert/arrow/stacks.h"

#include "format/model/rows.h"

static reel_status pass_rows(reel_stack_adder *adder, reel_rows *rows, reel_error *error) {
    const reel_profile *profile = &adder->profile;
    const reel_info *whole = &adder->whole.info;
    const reel_collector *next = adder->next;
    REEL_TRY(reel_rows_init(rows, whole->metric_count, REEL_BATCH_ROWS, error));
    for (size_t row = 0; row < profile->rows.count;) {
        for (rows->count = 0; rows->count < REEL_BATCH_ROWS && row < profile->rows.count; row++) {
            const reel_profile_key *key = &profile->rows.items[row];
            size_t at = rows->count++;
            rows->stacks[at] = key->stack;
            rows->threads[at] = key->thread;
            rows->states[at] = (uint8_t)key->state;
            rows->labels[at] = key->labels;
            for (uint32_t metric = 0; metric < whole->metric_count; metric++)
                rows->values[metric][at] = reel_profile_value(profile, row, metric);
        }
        reel_batch batch = reel_rows_batch(rows, whole->metric);
        batch.capture = adder->capture;
        batch.capture_info = &adder->capture_info.info;
        REEL_TRY(next->samples(next->self, &profile->tables, &batch, error));
    }
    return next->retire(next->self, &profile->tables, error);
}

static reel_status end_capture(reel_stack_adder *adder, reel_error *error) {
    if (!adder->is_adding)
        return REEL_OK;
    reel_rows rows = {0};
    reel_status status = pass_rows(adder, &rows, error);
    reel_rows_free(&rows);
    adder->frameless_samples += adder->profile.frameless_samples;
    reel_profile_free(&adder->profile);
    adder->profile = (reel_profile){0};
    adder->is_adding = false;
    return status;
}

static reel_status start_capture(reel_stack_adder *adder, reel_error *error) {
    reel_profile_shape shape = {.columns = adder->next->needs, .detail = REEL_BY_LINE};
    adder->is_adding = true;
    REEL_TRY(reel_profile_init(&adder->profile, &shape, &adder->context, error));
    return reel_profile_begin(&adder->profile, &adder->whole.info, error);
}

static reel_status adder_begin(void *self, const reel_info *info, reel_error *error) {
    reel_stack_adder *adder = self;
    reel_info whole = *info;
    whole.capture_count = 0; /* it is copied again for each of them */
    REEL_TRY(reel_metadata_copy(&adder->whole, &whole, error));
    return adder->next->begin(adder->next->self, info, error);
}

static reel_status adder_samples(void *self, const reel_tables *tables, const reel_batch *batch,
                                 reel_error *error) {
    reel_stack_adder *adder = self;
    if (batch->capture != adder->capture && batch->count)
        REEL_TRY(end_capture(adder, error));
    if (!adder->is_adding && batch->count) {
        adder->capture = batch->capture;
        REEL_TRY(start_capture(adder, error));
    }
    if (!adder->is_adding || batch->capture != adder->capture)
        return REEL_OK;
    REEL_TRY(reel_metadata_copy(&adder->capture_info, batch->capture_info, error));
    return reel_profile_samples(&adder->profile, tables, batch, error);
}

static reel_status adder_retire(void *self, const reel_tables *tables, reel_error *error) {
    reel_stack_adder *adder = self;
    return adder->is_adding ? reel_profile_retire(&adder->profile, tables, error) : REEL_OK;
}

static reel_status adder_finish(void *self, const reel_info *info, reel_error *error) {
    reel_stack_adder *adder = self;
    REEL_TRY(end_capture(adder, error));
    return adder->next->finish(adder->next->self, info, error);
}

static void adder_destroy(void *self) {
    reel_stack_adder *adder = self;
    reel_profile_free(&adder->profile);
    reel_metadata_free(&adder->whole);
    reel_metadata_free(&adder->capture_info);
}

reel_collector reel_add_up_stacks(reel_stack_adder *adder, const reel_collector *next,
                                  uint64_t max_memory) {
    adder->next = next;
    adder->context.max_memory = max_memory;
    return (reel_collector){.size = sizeof(reel_collector),
                            .self = adder,
                            .needs = next->needs,
                            .begin = adder_begin,
                            .samples = adder_samples,
                            .retire = adder_retire,
                            .finish = adder_finish,
                            .destroy = adder_destroy,
                            .flags = REEL_COLLECTOR_ADDS_UP};
}
