#include "convert/tree/profile.h"

#include "format/model/slots.h"

enum {
    LEAST_SLOTS = 16,
    SPARE = 256, /* stacks, so that their rows need not be extended for each */
    ROWS_BEFORE_COARSER_SLOTS = 1 << 18
};

reel_status reel_profile_init(reel_profile *profile, const reel_profile_shape *shape,
                              const reel_output_context *context, reel_error *error) {
    profile->shape = *shape;
    profile->shape.columns |= REEL_COLUMN_STACKS;
    profile->context = context;
    profile->tables.max_memory = context->max_memory;
    profile->reducer.detail = shape->detail;
    profile->slot_ns = REEL_FIRST_SLOT_NS;
    profile->max_slots = REEL_MOST_SLOTS;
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
    free(profile->stack_rows.items);
    free(profile->earlier_rows.items);
    free(profile->recent.items);
}

reel_status reel_profile_begin(void *self, const reel_info *info, reel_error *error) {
    reel_profile *profile = self;
    profile->shape.columns &= info->columns | REEL_COLUMN_STACKS;
    if (__builtin_add_overflow(info->start_ns, profile->shape.origin_ns, &profile->origin_ns) ||
        profile->origin_ns > REEL_MAX_MAGNITUDE)
        profile->origin_ns = REEL_MAX_MAGNITUDE;
    return reel_metadata_copy(&profile->metadata, info, error);
}

static reel_slot *probe(reel_profile *profile, const reel_profile_key *key, uint32_t *hash) {
    return reel_set_probe(profile->rows.items, &profile->rows.index, key, sizeof *key, hash);
}

/* Sets `*found` to the row with this key plus one, if there is one. */
static bool search_rows(reel_profile *profile, const reel_profile_key *key, uint32_t *found) {
    uint32_t *unindexed = &profile->stack_rows.items[key->stack].unindexed;
    if (*unindexed && memcmp(&profile->rows.items[*unindexed - 1], key, sizeof *key) == 0)
        return (*found = *unindexed);
    uint32_t hash = 0;
    for (; *unindexed; *unindexed = profile->earlier_rows.items[*unindexed - 1]) {
        reel_slot *slot = probe(profile, &profile->rows.items[*unindexed - 1], &hash);
        if (!slot)
            return false;
        reel_index_fill(&profile->rows.index, slot, hash, *unindexed - 1);
    }
    const reel_slot *slot = probe(profile, key, &hash);
    *found = slot ? slot->id_plus_one : 0;
    return slot;
}

/* The row with this key plus one, or 0 when memory runs out. A new row has no values yet.
 * Most keys have a later slot or thread than all others of their stack, and need no search. */
static inline uint32_t find_row(reel_profile *profile, const reel_profile_key *key) {
    reel_stack_rows *own = &profile->stack_rows.items[key->stack];
    uint32_t found = 0;
    if (key->slot >= own->slot_count || key->thread > own->last_thread) {
        own->slot_count = key->slot < own->slot_count ? own->slot_count : key->slot + 1U;
        own->last_thread = key->thread < own->last_thread ? own->last_thread : key->thread;
    } else if (!search_rows(profile, key, &found) || found) {
        return found;
    }
    size_t row = profile->rows.count;
    if (!REEL_RESERVE(profile->earlier_rows, row + 1) || !REEL_PUSH(profile->rows, *key))
        return 0;
    profile->earlier_rows.items[row] = own->unindexed;
    return own->unindexed = (uint32_t)row + 1;
}

/* Joins the rows of neighbouring slots. Rows only move down, so it works in place. */
static bool join_slots(reel_profile *profile, unsigned doublings) {
    size_t metrics = profile->metadata.info.metric_count;
    size_t count = profile->rows.count;
    REEL_SET_CLEAR(profile->rows);
    for (size_t row = 0; row < count; row++)
        profile->stack_rows.items[profile->rows.items[row].stack] = (reel_stack_rows){0};
    for (size_t row = 0; row < count; row++) {
        reel_profile_key key = profile->rows.items[row];
        key.slot = (uint16_t)((uint64_t)key.slot >> doublings);
        size_t before = profile->rows.count;
        size_t joined = find_row(profile, &key);
        if (!joined--)
            return false;
        int64_t *sums = &profile->values.items[joined * metrics];
        for (size_t m = 0; m < metrics; m++)
            sums[m] = (joined < before ? sums[m] : 0) + profile->values.items[row * metrics + m];
    }
    profile->values.count = profile->rows.count * metrics;
    memset(profile->recent.items, 0, profile->recent.count * sizeof *profile->recent.items);
    return true;
}

/* Makes a time's slot the one at hand, after widening the slots if it would be past the last.
 * In a long capture every stack turns up in every slot. Fewer slots then keep memory flat. */
static bool enter_slot(reel_profile *profile, int64_t time_ns) {
    int64_t elapsed_ns = time_ns > profile->origin_ns ? time_ns - profile->origin_ns : 0;
    bool is_crowded =
        profile->rows.count > ROWS_BEFORE_COARSER_SLOTS && profile->max_slots > LEAST_SLOTS;
    uint16_t slots = is_crowded ? profile->max_slots / 2 : profile->max_slots;
    unsigned doublings = 0;
    for (; elapsed_ns / profile->slot_ns >= slots; doublings++)
        profile->slot_ns *= 2;
    profile->slot = (uint16_t)(elapsed_ns / profile->slot_ns);
    if (!doublings)
        return true;
    profile->max_slots = slots;
    return join_slots(profile, doublings);
}

static inline uint64_t slot_start_ns(const reel_profile *profile) {
    return (uint64_t)profile->origin_ns + profile->slot * (uint64_t)profile->slot_ns;
}

/* The profile's row plus one for a row of the batch, or 0 if it has no frames or memory ran out. */
__attribute__((noinline)) static uint32_t place_row(reel_profile *profile, const reel_batch *batch,
                                                    size_t row) {
    reel_remap *remap = &profile->remap;
    uint32_t columns = profile->shape.columns;
    reel_profile_key key = {.stack = reel_remap_stack(remap, batch->stacks[row]),
                            .slot = profile->slot};
    if (!key.stack) {
        profile->frameless_samples += batch->counts[row];
        return 0;
    }
    if (columns & REEL_COLUMN_THREADS)
        key.thread = reel_remap_thread(remap, batch->threads[row]);
    if (columns & REEL_COLUMN_STATES)
        key.state = batch->states[row];
    if (columns & REEL_COLUMN_LABELS)
        key.labels = reel_remap_labels(remap, batch->labels[row]);
    uint32_t found = key.stack < profile->stack_rows.count ||
                             REEL_EXTEND(profile->stack_rows, profile->tables.stacks.count + SPARE)
                         ? find_row(profile, &key)
                         : 0;
    size_t values = found * (size_t)profile->metadata.info.metric_count;
    if (!found || !REEL_RESERVE(profile->values, values))
        return reel_tables_fail(&profile->tables, REEL_TABLES_NO_MEMORY);
    while (profile->values.count < values)
        profile->values.items[profile->values.count++] = 0;
    return found;
}

/* A source's stack remembers its last row, and beside it the other parts of that row's key. */
static inline size_t recent_words(uint32_t columns) {
    return columns & REEL_COLUMN_LABELS                           ? 4
           : columns & REEL_COLUMN_TIMES                          ? 3
           : columns & (REEL_COLUMN_THREADS | REEL_COLUMN_STATES) ? 2
                                                                  : 1;
}

_Static_assert(REEL_MAX_THREADS < 1U << 24, "a thread and a state share one word");

__attribute__((always_inline)) static inline bool
add_rows(reel_profile *profile, const reel_batch *given, uint32_t columns, size_t metrics) {
    const reel_batch batch = *given;
    const int64_t *first_values = batch.values[0];
    size_t words = recent_words(columns);
    uint32_t *all_recent = profile->recent.items;
    uint64_t slot_start = slot_start_ns(profile);
    for (size_t row = 0; row < batch.count; row++) {
        if (columns & REEL_COLUMN_TIMES &&
            REEL_UNLIKELY((uint64_t)batch.times[row] - slot_start >= (uint64_t)profile->slot_ns)) {
            if (!enter_slot(profile, batch.times[row]))
                return false;
            slot_start = slot_start_ns(profile);
        }
        uint32_t who = (columns & REEL_COLUMN_THREADS ? batch.threads[row] << 8 : 0) |
                       (columns & REEL_COLUMN_STATES ? batch.states[row] : 0);
        uint32_t *recent = all_recent + batch.stacks[row] * words;
        if (REEL_UNLIKELY(!recent[0] || (words > 1 && recent[1] != who) ||
                          (words > 2 && recent[2] != profile->slot) ||
                          (words > 3 && recent[3] != batch.labels[row]))) {
            uint32_t parts[] = {place_row(profile, given, row), who, profile->slot,
                                words > 3 ? batch.labels[row] : 0};
            memcpy(recent, parts, words * sizeof *parts);
            if (!parts[0])
                continue;
        }
        int64_t *sums = &profile->values.items[(recent[0] - 1) * metrics];
        sums[0] += first_values[row];
        for (size_t m = 1; m < metrics; m++)
            sums[m] += batch.values[m][row];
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
    if (!REEL_EXTEND(profile->recent,
                     tables->stacks.count * recent_words(profile->shape.columns)) ||
        !add_batch(profile, batch))
        return reel_fail_memory(error);
    REEL_TRY(reel_tables_check(&profile->tables, error));
    return reel_check_memory(
        (uint64_t)reel_tables_bytes(&profile->tables) + REEL_SET_BYTES(profile->rows) +
            profile->rows.count * sizeof(uint32_t) + profile->values.count * sizeof(int64_t),
        profile->context->max_memory, error);
}

reel_status reel_profile_retire(void *self, const reel_tables *tables, reel_error *error) {
    (void)tables, (void)error;
    reel_profile *profile = self;
    reel_remap_forget(&profile->remap);
    profile->recent.count = 0;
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
