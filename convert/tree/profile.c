#include "convert/tree/profile.h"

#include "convert/tree/combine.h"
#include "convert/tree/overloads.h"

enum {
    LEAST_SLOTS = 16,
    SPARE_STACKS = 256, /* so that `stack_rows` need not be extended for each new one */
    ROWS_BEFORE_COARSER_SLOTS = 1 << 18,
    GROUP_COLUMN = 1 << 30 /* beside REEL_COLUMN_*: the capture, or the caller's group */
};

reel_status reel_profile_init(reel_profile *profile, const reel_profile_shape *shape,
                              const reel_output_context *context, reel_error *error) {
    profile->shape = *shape;
    profile->shape.columns |= REEL_COLUMN_STACKS;
    profile->context = context;
    profile->weight_factor = 1;
    profile->picking.how = reel_aggregate_of(context->filters, NULL);
    profile->tables.max_memory = context->max_memory;
    profile->reducer.detail = shape->detail;
    profile->slot_ns = REEL_FIRST_SLOT_NS;
    profile->max_slots = REEL_MOST_SLOTS;
    profile->remap.to = &profile->tables;
    profile->remap.map_frame = shape->map_frame ? shape->map_frame : reel_reduce_frame;
    profile->remap.context = shape->map_frame ? (void *)profile : &profile->reducer;
    return reel_tables_reset(&profile->tables, error);
}

void reel_profile_free(reel_profile *profile) {
    reel_reducer_free(&profile->reducer);
    reel_metadata_free(&profile->metadata);
    reel_tables_free(&profile->tables);
    reel_remap_free(&profile->remap);
    REEL_SET_FREE(profile->rows);
    free(profile->values.items);
    REEL_SET_FREE(profile->picking.tags);
    free(profile->picking.row_tags.items);
    free(profile->picking.classes.items);
    free(profile->picking.is_picked.items);
    free(profile->finder.stack_rows.items);
    free(profile->finder.older_unindexed.items);
    free(profile->finder.last_seen.items);
}

reel_status reel_profile_begin(reel_profile *profile, const reel_info *info, reel_error *error) {
    profile->shape.columns &= info->columns | REEL_COLUMN_STACKS;
    /* Time slots begin where a cut does, so that a short part of a long capture gets them all. */
    profile->cut_ns = info->span_count && info->spans->from_ns > 0 ? info->spans->from_ns : 0;
    if (__builtin_add_overflow(info->start_ns, profile->cut_ns, &profile->origin_ns) ||
        profile->origin_ns > REEL_MAX_MAGNITUDE)
        profile->origin_ns = REEL_MAX_MAGNITUDE;
    return reel_metadata_copy(&profile->metadata, info, error);
}

static reel_slot *probe(reel_profile *profile, const reel_profile_key *key, uint32_t *hash) {
    return reel_set_probe(profile->rows.items, &profile->rows.index, key, sizeof *key, hash);
}

/* Sets `*found` to the row with this key plus one, or to 0. False when memory runs out. */
static bool search_rows(reel_profile *profile, const reel_profile_key *key, uint32_t *found) {
    uint32_t *unindexed = &profile->finder.stack_rows.items[key->stack].newest_unindexed;
    if (*unindexed && memcmp(&profile->rows.items[*unindexed - 1], key, sizeof *key) == 0) {
        *found = *unindexed;
        return true;
    }
    uint32_t hash = 0;
    while (*unindexed) {
        uint32_t row = *unindexed - 1;
        reel_slot *free_slot = probe(profile, &profile->rows.items[row], &hash);
        if (!free_slot)
            return false;
        reel_index_fill(&profile->rows.index, free_slot, hash, row);
        *unindexed = profile->finder.older_unindexed.items[row];
    }
    const reel_slot *slot = probe(profile, key, &hash);
    if (!slot)
        return false;
    *found = slot->id_plus_one;
    return true;
}

/* Raises a stack's highest values to the key's, and says whether any of them rose. */
static inline bool raise_highest(reel_stack_rows *own, const reel_profile_key *key) {
    if (key->slot < own->slot_end && key->thread <= own->highest_thread &&
        key->group <= own->highest_group)
        return false;
    if (key->slot >= own->slot_end)
        own->slot_end = key->slot + 1U;
    if (key->thread > own->highest_thread)
        own->highest_thread = key->thread;
    if (key->group > own->highest_group)
        own->highest_group = key->group;
    return true;
}

/* The row with this key plus one, or 0 when memory runs out. A new row has no values yet. */
static inline uint32_t find_or_add_row(reel_profile *profile, const reel_profile_key *key) {
    reel_row_finder *finder = &profile->finder;
    reel_stack_rows *own = &finder->stack_rows.items[key->stack];
    if (!raise_highest(own, key)) {
        uint32_t found = 0;
        if (!search_rows(profile, key, &found) || found)
            return found;
    }
    size_t row = profile->rows.count;
    if (!REEL_RESERVE(finder->older_unindexed, row + 1) || !REEL_PUSH(profile->rows, *key))
        return 0;
    finder->older_unindexed.items[row] = own->newest_unindexed;
    own->newest_unindexed = (uint32_t)row + 1;
    return own->newest_unindexed;
}

/* Joins the rows of neighbouring slots. Rows only move down, so it works in place. */
static bool join_slots(reel_profile *profile, unsigned doublings) {
    reel_row_finder *finder = &profile->finder;
    size_t metrics = profile->metadata.info.metric_count;
    size_t count = profile->rows.count;
    REEL_SET_CLEAR(profile->rows);
    for (size_t row = 0; row < count; row++)
        finder->stack_rows.items[profile->rows.items[row].stack] = (reel_stack_rows){0};
    for (size_t row = 0; row < count; row++) {
        reel_profile_key key = profile->rows.items[row];
        key.slot = (uint16_t)((uint64_t)key.slot >> doublings);
        size_t rows_before = profile->rows.count;
        size_t joined_plus_one = find_or_add_row(profile, &key);
        if (!joined_plus_one)
            return false;
        bool is_new = joined_plus_one > rows_before;
        int64_t *sums = &profile->values.items[(joined_plus_one - 1) * metrics];
        for (size_t m = 0; m < metrics; m++)
            sums[m] = (is_new ? 0 : sums[m]) + profile->values.items[row * metrics + m];
    }
    profile->values.count = profile->rows.count * metrics;
    memset(finder->last_seen.items, 0, finder->last_seen.count * sizeof *finder->last_seen.items);
    return true;
}

/* Makes a time's slot the current one, after widening the slots if it would be past the last.
 * In a long capture every stack turns up in every slot. Fewer slots then keep memory flat. */
static bool enter_slot(reel_profile *profile, int64_t time_ns) {
    int64_t elapsed_ns = time_ns > profile->origin_ns ? time_ns - profile->origin_ns : 0;
    bool is_crowded =
        profile->rows.count > ROWS_BEFORE_COARSER_SLOTS && profile->max_slots > LEAST_SLOTS;
    uint16_t slots = is_crowded ? profile->max_slots / 2 : profile->max_slots;
    unsigned doublings = 0;
    for (; elapsed_ns / profile->slot_ns >= slots; doublings++)
        profile->slot_ns *= 2;
    profile->current_slot = (uint16_t)(elapsed_ns / profile->slot_ns);
    if (!doublings)
        return true;
    profile->max_slots = slots;
    return join_slots(profile, doublings);
}

static inline uint64_t slot_start_ns(const reel_profile *profile) {
    return (uint64_t)profile->origin_ns + profile->current_slot * (uint64_t)profile->slot_ns;
}

/* The profile's row plus one for a row of the batch, or 0 if it has no frames or memory ran out. */
__attribute__((noinline)) static uint32_t place_row(reel_profile *profile, const reel_batch *batch,
                                                    size_t row, uint32_t group) {
    reel_remap *remap = &profile->remap;
    uint32_t columns = profile->shape.columns;
    reel_profile_key key = {.stack = reel_remap_stack(remap, batch->stacks[row]),
                            .slot = profile->current_slot,
                            .group = group};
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
    bool has_room =
        key.stack < profile->finder.stack_rows.count ||
        REEL_EXTEND(profile->finder.stack_rows, profile->tables.stacks.count + SPARE_STACKS);
    uint32_t row_plus_one = has_room ? find_or_add_row(profile, &key) : 0;
    size_t values_end = row_plus_one * (size_t)profile->metadata.info.metric_count;
    if (!row_plus_one || !REEL_RESERVE(profile->values, values_end))
        return reel_tables_fail(&profile->tables, REEL_TABLES_NO_MEMORY);
    while (profile->values.count < values_end)
        profile->values.items[profile->values.count++] = 0;
    return row_plus_one;
}

/* The words of a stack's entry in `last_seen`. Its ids are the source's. */
enum {
    SEEN_ROW_PLUS_ONE,
    SEEN_THREAD_AND_STATE,
    SEEN_SLOT,
    SEEN_LABELS,
    SEEN_GROUP
};

_Static_assert(REEL_MAX_THREADS < 1U << 24, "a thread and a state share one word");

/* Entries end with the last word that the columns need, so that more of them fit in the cache. */
static inline size_t last_seen_words(uint32_t columns) {
    if (columns & GROUP_COLUMN)
        return SEEN_GROUP + 1;
    if (columns & REEL_COLUMN_LABELS)
        return SEEN_LABELS + 1;
    if (columns & REEL_COLUMN_TIMES)
        return SEEN_SLOT + 1;
    if (columns & (REEL_COLUMN_THREADS | REEL_COLUMN_STATES))
        return SEEN_THREAD_AND_STATE + 1;
    return SEEN_ROW_PLUS_ONE + 1;
}

__attribute__((always_inline)) static inline bool add_rows(reel_profile *profile,
                                                           const reel_batch *given,
                                                           const uint32_t *groups, uint32_t columns,
                                                           size_t metrics) {
    const reel_batch batch = *given; /* a copy, which the compiler knows that no sum overwrites */
    const int64_t *counts = batch.values[0];
    size_t words = last_seen_words(columns);
    uint32_t *last_seen = profile->finder.last_seen.items;
    uint64_t slot_start = slot_start_ns(profile);
    for (size_t row = 0; row < batch.count; row++) {
        if (columns & REEL_COLUMN_TIMES &&
            REEL_UNLIKELY((uint64_t)batch.times[row] - slot_start >= (uint64_t)profile->slot_ns)) {
            if (!enter_slot(profile, batch.times[row]))
                return false;
            slot_start = slot_start_ns(profile);
        }
        uint32_t thread_and_state = (columns & REEL_COLUMN_THREADS ? batch.threads[row] << 8 : 0) |
                                    (columns & REEL_COLUMN_STATES ? batch.states[row] : 0);
        uint32_t labels = columns & REEL_COLUMN_LABELS ? batch.labels[row] : 0;
        uint32_t group = !(columns & GROUP_COLUMN) ? 0 : groups ? groups[row] : batch.capture;
        uint32_t *seen = last_seen + batch.stacks[row] * words;
        if (REEL_UNLIKELY(!seen[SEEN_ROW_PLUS_ONE] ||
                          (words > SEEN_THREAD_AND_STATE &&
                           seen[SEEN_THREAD_AND_STATE] != thread_and_state) ||
                          (words > SEEN_SLOT && seen[SEEN_SLOT] != profile->current_slot) ||
                          (words > SEEN_LABELS && seen[SEEN_LABELS] != labels) ||
                          (words > SEEN_GROUP && seen[SEEN_GROUP] != group))) {
            uint32_t row_plus_one = place_row(profile, given, row, group);
            uint32_t entry[] = {[SEEN_ROW_PLUS_ONE] = row_plus_one,
                                [SEEN_THREAD_AND_STATE] = thread_and_state,
                                [SEEN_SLOT] = profile->current_slot,
                                [SEEN_LABELS] = labels,
                                [SEEN_GROUP] = group};
            memcpy(seen, entry, words * sizeof *entry);
            if (!row_plus_one)
                continue;
        }
        int64_t *sums = &profile->values.items[(seen[SEEN_ROW_PLUS_ONE] - 1) * metrics];
        sums[0] += counts[row];
        for (size_t m = 1; m < metrics; m++)
            sums[m] += batch.values[m][row];
    }
    return true;
}

static uint32_t columns_beside_stack(const reel_profile *profile) {
    const reel_profile_shape *shape = &profile->shape;
    return (shape->columns & ~(uint32_t)REEL_COLUMN_STACKS) |
           (shape->by_capture || shape->by_group || reel_picks_a_capture(profile->picking.how)
                ? GROUP_COLUMN
                : 0);
}

/* The common shapes get loops of their own, with no tests for what they lack. */
static bool add_batch(reel_profile *profile, const reel_batch *batch, const uint32_t *groups) {
    enum {
        FOR_PAGES = REEL_COLUMN_THREADS | REEL_COLUMN_STATES | REEL_COLUMN_TIMES | GROUP_COLUMN
    };
    uint32_t columns = columns_beside_stack(profile);
    size_t metrics = profile->metadata.info.metric_count;
    switch (metrics == 1 ? columns : UINT32_MAX) {
    case 0:
        return add_rows(profile, batch, NULL, 0, 1);
    case REEL_COLUMN_THREADS:
        return add_rows(profile, batch, NULL, REEL_COLUMN_THREADS, 1);
    case REEL_COLUMN_STATES:
        return add_rows(profile, batch, NULL, REEL_COLUMN_STATES, 1);
    case FOR_PAGES:
        return add_rows(profile, batch, groups, FOR_PAGES, 1);
    default:
        return add_rows(profile, batch, groups, columns, metrics);
    }
}

static void add_negatives(reel_profile *profile, const reel_batch *batch) {
    for (size_t row = 0; profile->metadata.info.metric && row < batch->count; row++)
        if (batch->weights[row] < 0 && reel_remap_stack(&profile->remap, batch->stacks[row]))
            profile->negative_weight += batch->weights[row];
}

reel_status reel_profile_samples(reel_profile *profile, const reel_tables *tables,
                                 const reel_batch *batch, reel_error *error) {
    return reel_profile_grouped_samples(profile, tables, batch, NULL, error);
}

reel_status reel_profile_grouped_samples(reel_profile *profile, const reel_tables *tables,
                                         const reel_batch *batch, const uint32_t *groups,
                                         reel_error *error) {
    REEL_TRY(reel_watch_names(&profile->names, tables, error));
    REEL_TRY(reel_remap_attach(&profile->remap, tables, error));
    if (reel_picks_a_capture(profile->picking.how) && !reel_tag_rows(profile, batch, &groups))
        return reel_fail_memory(error);
    size_t words = last_seen_words(columns_beside_stack(profile));
    if (!REEL_EXTEND(profile->finder.last_seen, tables->stacks.count * words) ||
        !add_batch(profile, batch, groups))
        return reel_fail_memory(error);
    add_negatives(profile, batch);
    REEL_TRY(reel_tables_check(&profile->tables, error));
    return reel_check_memory(
        (uint64_t)reel_tables_bytes(&profile->tables) + REEL_SET_BYTES(profile->rows) +
            profile->rows.count * sizeof(uint32_t) + profile->values.count * sizeof(int64_t),
        profile->context->max_memory, error);
}

reel_status reel_profile_retire(reel_profile *profile, const reel_tables *tables,
                                reel_error *error) {
    (void)tables, (void)error;
    reel_remap_forget(&profile->remap);
    reel_forget_names(&profile->names);
    profile->finder.last_seen.count = 0;
    return REEL_OK;
}

reel_status reel_profile_finish(reel_profile *profile, const reel_info *info, reel_error *error) {
    REEL_TRY(reel_metadata_copy(&profile->metadata, info, error));
    if (reel_picks_a_capture(profile->picking.how) && !reel_pick_rows(profile))
        return reel_fail_memory(error);
    reel_average_rows(profile);
    for (size_t row = 0; row < profile->rows.count; row++) {
        profile->samples += reel_profile_value(profile, row, 0);
        profile->weight += reel_profile_weight(profile, row);
    }
    reel_remap_free(&profile->remap);
    if (profile->reducer.facts.count)
        reel_spell_out_overloads(&profile->tables);
    return reel_tables_check(&profile->tables, error);
}

static reel_status on_begin(void *self, const reel_info *info, reel_error *error) {
    return reel_profile_begin(self, info, error);
}

static reel_status on_samples(void *self, const reel_tables *tables, const reel_batch *batch,
                              reel_error *error) {
    return reel_profile_samples(self, tables, batch, error);
}

static reel_status on_retire(void *self, const reel_tables *tables, reel_error *error) {
    return reel_profile_retire(self, tables, error);
}

static reel_status on_finish(void *self, const reel_info *info, reel_error *error) {
    return reel_profile_finish(self, info, error);
}

reel_collector reel_profile_collector(reel_profile *profile) {
    return (reel_collector){.size = sizeof(reel_collector),
                            .self = profile,
                            .needs = profile->shape.columns,
                            .begin = on_begin,
                            .samples = on_samples,
                            .retire = on_retire,
                            .finish = on_finish,
                            .flags = REEL_COLLECTOR_ADDS_UP,
                            .time_resolution = {REEL_FIRST_SLOT_NS, REEL_MOST_SLOTS}};
}
