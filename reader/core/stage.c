#include "reader/core/stage.h"

#include <stdlib.h>

#include "format/model/collector.h"

reel_status reel_pull(reel_stage *stage, reel_delivery *delivery, reel_error *error) {
    *delivery = (reel_delivery){0};
    if (stage->has_retired && stage->kind->retire)
        REEL_TRY(stage->kind->retire(stage, error));
    if (!stage->has_ended)
        REEL_TRY(stage->kind->next(stage, delivery, error));
    stage->has_retired = delivery->retires;
    stage->has_ended = !delivery->tables;
    return REEL_OK;
}

reel_status reel_stage_tables_start(reel_stage_tables *own, uint32_t columns, uint64_t max_memory,
                                    reel_error *error) {
    own->columns = columns;
    own->tables.max_memory = max_memory;
    own->remap.to = &own->tables;
    REEL_TRY(reel_tables_reset(&own->tables, error));
    return reel_rows_init(&own->rows, 0, REEL_BATCH_ROWS, error);
}

reel_status reel_stage_tables_carry(reel_stage_tables *own, reel_delivery *delivery,
                                    reel_error *error) {
    reel_remap *remap = &own->remap;
    reel_rows *rows = &own->rows;
    reel_batch *batch = &delivery->batch;
    REEL_TRY(reel_remap_attach(remap, delivery->tables, error));
    for (size_t row = 0; own->columns & REEL_COLUMN_STACKS && row < batch->count; row++)
        rows->stacks[row] = reel_remap_stack(remap, batch->stacks[row]);
    for (size_t row = 0; own->columns & REEL_COLUMN_THREADS && row < batch->count; row++)
        rows->threads[row] = reel_remap_thread(remap, batch->threads[row]);
    for (size_t row = 0; own->columns & REEL_COLUMN_LABELS && row < batch->count; row++)
        rows->labels[row] = reel_remap_labels(remap, batch->labels[row]);
    batch->stacks = rows->stacks;
    batch->threads = rows->threads;
    batch->labels = rows->labels;
    delivery->tables = &own->tables;
    REEL_TRY(reel_tables_check(&own->tables, error));
    return reel_check_memory(reel_tables_bytes(&own->tables), own->tables.max_memory, error);
}

reel_status reel_stage_tables_retire(reel_stage_tables *own, reel_error *error) {
    reel_remap_forget(&own->remap);
    return reel_tables_reset(&own->tables, error);
}

void reel_stage_tables_free(reel_stage_tables *own) {
    reel_tables_free(&own->tables);
    reel_remap_free(&own->remap);
    reel_rows_free(&own->rows);
}

void *reel_stages_add(reel_stages *stages, const reel_stage_kind *kind, reel_error *error) {
    reel_stage *stage = calloc(1, kind->size);
    if (!stage) {
        (void)reel_fail_memory(error);
        return NULL;
    }
    *stage = (reel_stage){.kind = kind, .before = stages->last};
    *(stages->last ? &stages->last->after : &stages->first) = stage;
    return stages->last = stage;
}

reel_status reel_stages_describe(reel_stages *stages, const reel_info **whole, bool is_final,
                                 reel_error *error) {
    for (reel_stage *stage = stages->first; stage; stage = stage->after)
        if (stage->kind->describe)
            REEL_TRY(stage->kind->describe(stage, whole, is_final, error));
    return REEL_OK;
}

reel_status reel_stages_next(reel_stages *stages, reel_delivery *delivery, reel_error *error) {
    if (!stages->last)
        return reel_fail(error, REEL_ERROR_ARGUMENT, "the reader has already failed");
    if (!stages->has_started) {
        stages->has_started = true;
        reel_demand demand = stages->demand;
        for (reel_stage *stage = stages->last; stage; stage = stage->before)
            if (stage->kind->start)
                REEL_TRY(stage->kind->start(stage, &demand, error));
    }
    return reel_pull(stages->last, delivery, error);
}

reel_status reel_stages_replay(reel_stages *stages, const reel_collector *given,
                               reel_error *error) {
    reel_collector collector;
    const reel_info *whole = NULL;
    REEL_TRY(reel_collector_adopt(&collector, given, error));
    if (stages->has_started)
        return reel_fail(error, REEL_ERROR_ARGUMENT, "a reader replays once; open another");
    stages->demand.needs = collector.needs;
    stages->demand.resolution = collector.time_resolution;
    stages->demand.adds_up = collector.flags & REEL_COLLECTOR_ADDS_UP;
    stages->demand.only_counts = collector.flags & REEL_COLLECTOR_LISTS_CAPTURES;
    stages->demand.needs_ids = collector.flags & REEL_COLLECTOR_NEEDS_IDS;
    REEL_TRY(reel_stages_describe(stages, &whole, false, error));
    REEL_TRY(collector.begin(collector.self, whole, error));
    for (;;) {
        reel_delivery delivery = {0};
        REEL_TRY(reel_stages_next(stages, &delivery, error));
        if (!delivery.tables)
            break;
        if (delivery.batch.capture_info)
            REEL_TRY(collector.samples(collector.self, delivery.tables, &delivery.batch, error));
        if (delivery.retires)
            REEL_TRY(collector.retire(collector.self, delivery.tables, error));
    }
    REEL_TRY(reel_stages_describe(stages, &whole, true, error));
    return collector.finish(collector.self, whole, error);
}

void reel_stages_free(reel_stages *stages) {
    while (stages->last) {
        reel_stage *stage = stages->last;
        stages->last = stage->before;
        if (stage->kind->destroy)
            stage->kind->destroy(stage);
        free(stage);
    }
    stages->first = NULL;
}
