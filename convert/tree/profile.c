#include "convert/tree/profile.h"

/* It doubles as needed, and so passes through whole milliseconds. */
#define FIRST_SLOT_NS 125000

reel_status reel_profile_init(reel_profile *profile, const reel_profile_shape *shape,
                              const reel_output_context *context, reel_error *error) {
    profile->shape = *shape;
    profile->shape.columns |= REEL_COLUMN_STACKS;
    profile->context = context;
    profile->reducer.detail = shape->detail;
    profile->slot_ns = FIRST_SLOT_NS;
    profile->remap.to = &profile->tables;
    profile->remap.map_frame = shape->map_frame ? shape->map_frame : reel_reduce_frame;
    profile->remap.context = profile;
    return reel_tables_reset(&profile->tables, error);
}

void reel_profile_free(reel_profile *profile) {
    reel_reducer_free(&profile->reducer);
    reel_metadata_free(&profile->metadata);
    reel_tables_free(&profile->tables);
    reel_remap_free(&profile->remap);
    REEL_SET_FREE(profile->rows);
    free(profile->values.items);
    free(profile->last_rows.items);
}

reel_status reel_profile_begin(void *self, const reel_info *info, reel_error *error) {
    reel_profile *profile = self;
    profile->shape.columns &= info->columns | REEL_COLUMN_STACKS;
    return reel_metadata_copy(&profile->metadata, info, error);
}

/* The values of the row with this key, or NULL when memory runs out. */
static int64_t *find_row(reel_profile *profile, const reel_profile_key *key) {
    size_t metrics = profile->metadata.info.metric_count;
    if (!REEL_EXTEND(profile->last_rows, profile->tables.stacks.count))
        return NULL;
    uint32_t *last = &profile->last_rows.items[key->stack];
    bool is_first = !profile->rows.count || profile->rows.items[*last].stack != key->stack;
    /* With stacks alone, a stack that has no last row has none at all, and needs no index. */
    if (is_first && profile->shape.columns == REEL_COLUMN_STACKS) {
        *last = (uint32_t)profile->rows.count;
        if (!REEL_PUSH(profile->rows, *key))
            return NULL;
    } else if (!REEL_INTERN(profile->rows, key, last)) {
        return NULL;
    }
    if (!REEL_EXTEND(profile->values, profile->rows.count * metrics))
        return NULL;
    return &profile->values.items[*last * metrics];
}

/* Doubles the slots' width, joining each pair. Rows only move down, so it works in place. */
static reel_status widen_slots(reel_profile *profile, unsigned doublings, reel_error *error) {
    size_t metrics = profile->metadata.info.metric_count;
    size_t count = profile->rows.count;
    REEL_SET_CLEAR(profile->rows);
    for (size_t row = 0; row < count; row++) {
        reel_profile_key key = profile->rows.items[row];
        key.slot = (uint16_t)((uint64_t)key.slot >> doublings);
        size_t before = profile->rows.count;
        uint32_t *joined = &profile->last_rows.items[key.stack];
        if (!REEL_INTERN(profile->rows, &key, joined))
            return reel_fail_memory(error);
        int64_t *sums = &profile->values.items[*joined * metrics];
        for (size_t m = 0; m < metrics; m++)
            sums[m] = (*joined < before ? sums[m] : 0) + profile->values.items[row * metrics + m];
    }
    profile->values.count = profile->rows.count * metrics;
    return REEL_OK;
}

static reel_status fit_times(reel_profile *profile, const reel_batch *batch, reel_error *error) {
    int64_t start = profile->metadata.info.start_ns;
    int64_t latest = start;
    for (size_t i = 0; i < batch->count; i++)
        latest = batch->times[i] > latest ? batch->times[i] : latest;
    unsigned doublings = 0;
    for (; (latest - start) / profile->slot_ns >= profile->shape.max_slots; doublings++)
        profile->slot_ns *= 2;
    return doublings ? widen_slots(profile, doublings, error) : REEL_OK;
}

static inline bool add_rows(reel_profile *profile, const reel_batch *batch, uint64_t columns,
                            size_t metrics) {
    reel_remap *remap = &profile->remap;
    int64_t start = profile->metadata.info.start_ns;
    int64_t slot_start = 0;
    reel_profile_key key = {0};
    for (size_t i = 0; i < batch->count; i++) {
        key.stack = reel_remap_stack(remap, batch->stacks[i]);
        if (REEL_UNLIKELY(!key.stack)) {
            profile->frameless_samples += batch->counts[i];
            continue;
        }
        if (columns & REEL_COLUMN_THREADS)
            key.thread = reel_remap_thread(remap, batch->threads[i]);
        if (columns & REEL_COLUMN_STATES)
            key.state = batch->states[i];
        if (columns & REEL_COLUMN_LABELS)
            key.labels = reel_remap_labels(remap, batch->labels[i]);
        int64_t elapsed = columns & REEL_COLUMN_TIMES ? batch->times[i] - start : 0;
        if (columns & REEL_COLUMN_TIMES &&
            (uint64_t)elapsed - (uint64_t)slot_start >= (uint64_t)profile->slot_ns) {
            key.slot = (uint16_t)(elapsed > 0 ? elapsed / profile->slot_ns : 0);
            slot_start = key.slot * profile->slot_ns;
        }
        int64_t *sums = NULL;
        if (key.stack < profile->last_rows.count) {
            uint32_t last = profile->last_rows.items[key.stack];
            const reel_profile_key *known = &profile->rows.items[last];
            if (known->stack == key.stack && known->thread == key.thread &&
                known->labels == key.labels && known->slot == key.slot && known->state == key.state)
                sums = &profile->values.items[last * metrics];
        }
        if (!sums) {
            reel_profile_key copy = key; /* so that `key` can stay in registers */
            sums = find_row(profile, &copy);
        }
        if (!sums)
            return false;
        for (size_t m = 0; m < metrics; m++)
            sums[m] += batch->values[m][i];
    }
    return true;
}

reel_status reel_profile_samples(void *self, const reel_tables *tables, const reel_batch *batch,
                                 reel_error *error) {
    reel_profile *profile = self;
    uint64_t columns = profile->shape.columns;
    size_t metrics = profile->metadata.info.metric_count;
    REEL_TRY(reel_remap_attach(&profile->remap, tables, error));
    if (columns & REEL_COLUMN_TIMES)
        REEL_TRY(fit_times(profile, batch, error));
    /* The commonest shape gets a loop of its own. */
    if (columns == REEL_COLUMN_STACKS && metrics == 1
            ? !add_rows(profile, batch, REEL_COLUMN_STACKS, 1)
            : !add_rows(profile, batch, columns, metrics))
        return reel_fail_memory(error);
    REEL_TRY(reel_tables_check(&profile->tables, error));
    return reel_check_memory((uint64_t)reel_tables_bytes(&profile->tables) +
                                 REEL_SET_BYTES(profile->rows) +
                                 profile->values.count * sizeof(int64_t),
                             profile->context->max_memory, error);
}

reel_status reel_profile_retire(void *self, const reel_tables *tables, reel_error *error) {
    (void)tables, (void)error;
    reel_remap_forget(&((reel_profile *)self)->remap);
    return REEL_OK;
}

reel_status reel_profile_finish(void *self, const reel_info *info, reel_error *error) {
    reel_profile *profile = self;
    REEL_TRY(reel_metadata_copy(&profile->metadata, info, error));
    for (size_t row = 0; row < profile->rows.count; row++) {
        profile->samples += reel_profile_value(profile, row, 0);
        profile->weight += reel_profile_weight(profile, row);
    }
    reel_remap_free(&profile->remap);
    return REEL_OK;
}
