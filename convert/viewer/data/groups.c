#include "convert/viewer/data/groups.h"

#include "convert/viewer/data/timeline.h"
#include "format/model/rows.h"

enum {
    ROWS_OF_A_SMALL_PAGE = 1 << 18,
    MOST_ROWS = 1 << 20,
    FEW_VALUES = 100,
    FEW_SLOTS = 32
};

/* In the profile, a row's group is its capture and this flag. */
#define WAS_IN_GC 0x80000000U

reel_status reel_add_page_samples(void *self, const reel_tables *tables, const reel_batch *batch,
                                  reel_error *error) {
    reel_profile *profile = self;
    if (!batch->was_in_gc)
        return reel_profile_samples(profile, tables, batch, error);
    uint32_t groups[REEL_BATCH_ROWS];
    for (size_t row = 0; row < batch->count; row++)
        groups[row] = batch->capture | (batch->was_in_gc[row] ? WAS_IN_GC : 0);
    return reel_profile_grouped_samples(profile, tables, batch, groups, error);
}

/* Copies the rows, with the id of its origin as each one's group. */
static bool copy_rows(reel_groups *groups, const reel_profile *profile) {
    if (!REEL_RESERVE(groups->rows, profile->rows.count + 1) ||
        !REEL_RESERVE(groups->values, profile->values.count + 1))
        return false;
    for (size_t i = 0; i < profile->values.count; i++)
        groups->values.items[i] = profile->values.items[i];
    reel_origin last = {0};
    uint32_t id = 0;
    for (size_t row = 0; row < profile->rows.count; row++) {
        const reel_profile_key *key = &profile->rows.items[row];
        reel_origin origin = {key->thread, key->labels, key->group & ~WAS_IN_GC};
        if ((!row || memcmp(&origin, &last, sizeof last) != 0) &&
            !REEL_INTERN(groups->facets.origins, &origin, &id))
            return false;
        last = origin;
        uint32_t state = key->state & ~REEL_PAGE_STATE_GC;
        state |= key->group & WAS_IN_GC ? REEL_PAGE_STATE_GC : 0;
        groups->rows.items[groups->rows.count++] = (reel_profile_key){
            .stack = key->stack, .slot = key->slot, .state = (uint16_t)state, .group = id};
    }
    return true;
}

/* Numbers the distinct combinations of values, and lists an origin for each. */
static bool find_groups(reel_groups *groups, uint32_t *group_of_origin) {
    const reel_facets *facets = &groups->facets;
    REEL_SET(uint64_t) splits = {0};
    bool fits = true;
    for (const reel_facet *facet = facets->items; facet < facets->items + facets->count; facet++) {
        REEL_SET_CLEAR(splits);
        for (size_t i = 0; fits && i < facets->origins.count; i++) {
            uint64_t split = (uint64_t)group_of_origin[i] << 32 | facet->of_origin[i];
            fits = REEL_INTERN(splits, &split, &group_of_origin[i]);
        }
    }
    REEL_SET_FREE(splits);
    groups->origins.count = 0;
    for (uint32_t i = 0; fits && i < facets->origins.count; i++)
        if (group_of_origin[i] == groups->origins.count)
            fits = REEL_PUSH(groups->origins, i);
    return fits;
}

/* Adds up the rows whose keys have become equal. Rows only move down, so it works in place. */
static bool join_rows(reel_groups *groups, size_t width) {
    size_t count = groups->rows.count;
    int64_t *values = groups->values.items;
    REEL_SET_CLEAR(groups->rows);
    for (size_t row = 0; row < count; row++) {
        reel_profile_key key = groups->rows.items[row];
        size_t known = groups->rows.count;
        uint32_t id = 0;
        if (!REEL_INTERN(groups->rows, &key, &id))
            return false;
        for (size_t m = 0; m < width; m++)
            values[id * width + m] =
                (id < known ? values[id * width + m] : 0) + values[row * width + m];
    }
    return true;
}

/* Moves the rows to the groups that the facets make now. */
static bool regroup(reel_groups *groups, size_t width) {
    reel_ids earlier = groups->origins;
    groups->origins = (reel_ids){0};
    uint32_t *group_of_origin = reel_calloc(groups->facets.origins.count, sizeof *group_of_origin);
    bool fits = group_of_origin && find_groups(groups, group_of_origin);
    for (size_t row = 0; fits && row < groups->rows.count; row++) {
        uint32_t *group = &groups->rows.items[row].group;
        *group = group_of_origin[earlier.count ? earlier.items[*group] : *group];
    }
    free(group_of_origin);
    free(earlier.items);
    return fits &&
           (groups->origins.count == groups->facets.origins.count || join_rows(groups, width));
}

static size_t facet_with_most_values(const reel_facets *facets) {
    size_t most = 0;
    for (size_t i = 1; i < facets->count; i++)
        most = facets->items[i].values.count > facets->items[most].values.count ? i : most;
    return most;
}

/* Gives up what costs much and is missed least first: long lists, then a fine timeline. */
static bool shrink(reel_groups *groups, reel_page_timeline *timeline, size_t width) {
    reel_facets *facets = &groups->facets;
    for (bool fits = true; fits;) {
        size_t rows = groups->rows.count;
        size_t largest = facet_with_most_values(facets);
        bool is_long = facets->count && facets->items[largest].values.count > FEW_VALUES;
        if (rows <= ROWS_OF_A_SMALL_PAGE)
            return true;
        if (!is_long && reel_count_slots(groups->rows.items, rows) > FEW_SLOTS) {
            reel_widen_slots(timeline, groups->rows.items, rows);
            fits = join_rows(groups, width);
        } else if (is_long || (facets->count && rows > MOST_ROWS)) {
            reel_drop_facet(facets, largest);
            fits = regroup(groups, width);
        } else {
            return true;
        }
    }
    return false;
}

reel_status reel_group_page(reel_page_content *content, reel_groups *groups, reel_error *error) {
    const reel_profile *profile = content->profile;
    const reel_info *info = &profile->metadata.info;
    reel_facets *facets = &groups->facets;
    if (!copy_rows(groups, profile))
        return reel_fail_memory(error);
    content->timeline = reel_place_in_time(profile, facets->origins.items, groups->rows.items);
    REEL_TRY(reel_find_facets(facets, profile, error));
    /* The profile itself keeps the rows of one capture's threads in bounds. */
    bool can_be_large = info->capture_count > 1 || profile->tables.labels.count > 1;
    if (!regroup(groups, info->metric_count) ||
        (can_be_large && !shrink(groups, &content->timeline, info->metric_count)) ||
        facets->left_out.failed)
        return reel_fail_memory(error);
    if (facets->left_out.length)
        reel_warn(content->context->warn, content->context->user,
                  "the page has no room to pick samples by %.*s; make one of a part with --where, "
                  "--thread, --from or --to",
                  (int)facets->left_out.length, facets->left_out.data);
    content->facets = facets;
    content->group_origins = &groups->origins;
    content->samples = (reel_page_samples){&profile->tables, groups->rows.items, groups->rows.count,
                                           groups->values.items, info->metric_count};
    return REEL_OK;
}

void reel_groups_free(reel_groups *groups) {
    reel_facets_free(&groups->facets);
    free(groups->origins.items);
    REEL_SET_FREE(groups->rows);
    free(groups->values.items);
}
