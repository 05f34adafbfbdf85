#include "convert/tree/profile.h"

/* It doubles as needed, and so passes through whole milliseconds. */
#define FIRST_SLOT_NS 125000

enum {
    MOST_SLOTS = 256,
    LEAST_SLOTS = 16,
    ROWS_BEFORE_COARSER_SLOTS = 1 << 18
};

reel_status reel_profile_init(reel_profile *profile, const reel_profile_shape *shape,
                              const reel_output_context *context, reel_error *error) {
    profile->shape = *shape;
    profile->shape.columns |= REEL_COLUMN_STACKS;
    profile->context = context;
    profile->tables.max_memory = context->max_memory;
    profile->reducer.detail = shape->detail;
    profile->slot_ns = FIRST_SLOT_NS;
    profile->max_slots = MOST_SLOTS;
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
    if (__builtin_add_overflow(info->start_ns, profile->shape.origin_ns, &profile->origin_ns) ||
        profile->origin_ns > REEL_MAX_MAGNITUDE)
        profile->origin_ns = REEL_MAX_MAGNITUDE;
    return reel_metadata_copy(&profile->metadata, info, error);
}

/* The values of the row with this key, or NULL when memory runs out. */
static int64_t *find_row(reel_profile *profile, reel_profile_key key) {
    size_t metrics = profile->metadata.info.metric_count;
    if (!REEL_EXTEND(profile->last_rows, profile->tables.stacks.count))
        return NULL;
    uint32_t *last = &profile->last_rows.items[key.stack];
    bool is_first = !profile->rows.count || profile->rows.items[*last].stack != key.stack;
    /* With stacks alone, a stack that has no last row has none at all, and needs no index. */
    if (is_first && profile->shape.columns == REEL_COLUMN_STACKS) {
        *last = (uint32_t)profile->rows.count;
        if (!REEL_PUSH(profile->rows, key))
            return NULL;
    } else if (!REEL_INTERN(profile->rows, &key, last)) {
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

/* In a long capture every stack turns up in every slot. Fewer slots then keep memory flat. */
static reel_status fit_times(reel_profile *profile, const reel_batch *batch, reel_error *error) {
    int64_t latest = profile->origin_ns;
    for (size_t i = 0; i < batch->count; i++)
        latest = batch->times[i] > latest ? batch->times[i] : latest;
    bool is_crowded =
        profile->rows.count > ROWS_BEFORE_COARSER_SLOTS && profile->max_slots > LEAST_SLOTS;
    uint16_t slots = is_crowded ? profile->max_slots / 2 : profile->max_slots;
    unsigned doublings = 0;
    for (; (latest - profile->origin_ns) / profile->slot_ns >= slots; doublings++)
        profile->slot_ns *= 2;
    if (!doublings)
        return REEL_OK;
    profile->max_slots = slots;
    return widen_slots(profile, doublings, error);
}

static inline int64_t *values_of(reel_profile *profile, reel_profile_key key, size_t metrics) {
    if (key.stack < profile->last_rows.count) {
        uint32_t last = profile->last_rows.items[key.stack];
        const reel_profile_key *known = &profile->rows.items[last];
        if (known->stack == key.stack && known->thread == key.thread &&
            known->labels == key.labels && known->slot == key.slot && known->state == key.state)
            return &profile->values.items[last * metrics];
    }
    return find_row(profile, key);
}

/* Sets the slot of a row, and returns where the run of rows that share all of its key ends. */
static inline size_t place_in_time(const reel_profile *profile, const reel_batch *batch, size_t row,
                                   uint32_t columns, uint16_t *slot) {
    int64_t elapsed = batch->times[row] - profile->origin_ns;
    uint64_t width = (uint64_t)profile->slot_ns;
    if ((uint64_t)elapsed - *slot * width >= width)
        *slot = (uint16_t)(elapsed > 0 ? elapsed / profile->slot_ns : 0);
    uint64_t slot_start = (uint64_t)profile->origin_ns + *slot * width;
    size_t end = row + 1;
    while (end < batch->count && batch->stacks[end] == batch->stacks[row] &&
           (uint64_t)batch->times[end] - slot_start < width &&
           (!(columns & REEL_COLUMN_THREADS) || batch->threads[end] == batch->threads[row]) &&
           (!(columns & REEL_COLUMN_STATES) || batch->states[end] == batch->states[row]) &&
           (!(columns & REEL_COLUMN_LABELS) || batch->labels[end] == batch->labels[row]))
        end++;
    return end;
}

__attribute__((always_inline)) static inline bool
add_rows(reel_profile *profile, const reel_batch *batch, uint32_t columns, size_t metrics) {
    reel_remap *remap = &profile->remap;
    uint16_t slot = 0;
    for (size_t row = 0, end = 0; row < batch->count; row = end) {
        /* Without times, the source has already folded such runs. */
        end = columns & REEL_COLUMN_TIMES ? place_in_time(profile, batch, row, columns, &slot)
                                          : row + 1;
        reel_profile_key key = {.stack = reel_remap_stack(remap, batch->stacks[row]), .slot = slot};
        if (REEL_UNLIKELY(!key.stack)) {
            for (size_t i = row; i < end; i++)
                profile->frameless_samples += batch->counts[i];
            continue;
        }
        if (columns & REEL_COLUMN_THREADS)
            key.thread = reel_remap_thread(remap, batch->threads[row]);
        if (columns & REEL_COLUMN_STATES)
            key.state = batch->states[row];
        if (columns & REEL_COLUMN_LABELS)
            key.labels = reel_remap_labels(remap, batch->labels[row]);
        int64_t *sums = values_of(profile, key, metrics);
        if (!sums)
            return false;
        for (size_t m = 0; m < metrics; m++) {
            int64_t sum = batch->values[m][row];
            for (size_t i = row + 1; i < end; i++)
                sum += batch->values[m][i];
            sums[m] += sum;
        }
    }
    return true;
}

/* The common shapes get loops of their own, with no tests for what they lack. */
static bool add_batch(reel_profile *profile, const reel_batch *batch) {
    enum {
        FOR_PAGES = REEL_COLUMN_THREADS | REEL_COLUMN_STATES | REEL_COLUMN_TIMES
    };
    uint32_t columns = profile->shape.columns & ~(uint32_t)REEL_COLUMN_STACKS;
    size_t metrics = profile->metadata.info.metric_count;
    switch (metrics == 1 ? columns : UINT32_MAX) {
    case 0:
        return add_rows(profile, batch, 0, 1);
    case REEL_COLUMN_THREADS:
        return add_rows(profile, batch, REEL_COLUMN_THREADS, 1);
    case REEL_COLUMN_STATES:
        return add_rows(profile, batch, REEL_COLUMN_STATES, 1);
    case FOR_PAGES:
        return add_rows(profile, batch, FOR_PAGES, 1);
    default:
        return add_rows(profile, batch, columns, metrics);
    }
}

reel_status reel_profile_samples(void *self, const reel_tables *tables, const reel_batch *batch,
                                 reel_error *error) {
    reel_profile *profile = self;
    REEL_TRY(reel_remap_attach(&profile->remap, tables, error));
    if (profile->shape.columns & REEL_COLUMN_TIMES)
        REEL_TRY(fit_times(profile, batch, error));
    if (!add_batch(profile, batch))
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
