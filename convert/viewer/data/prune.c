#include "convert/viewer/data/prune.h"

#include "convert/tree/gc.h"
#include "convert/tree/tree.h"
#include "format/base/text.h"

#define FIRST_PERCENT_TO_FIT 0.000001

/* A call is judged with all of its lines together, as the graph first shows it. */
static uint32_t *list_function_paths(const reel_tables *tables, reel_tables *paths) {
    uint32_t *path_of = reel_calloc(tables->stacks.count, sizeof *path_of);
    for (uint32_t id = 1; path_of && id < tables->stacks.count; id++) {
        const reel_stack *node = reel_node_at(tables, id);
        path_of[id] = reel_add_stack(paths, path_of[node->parent],
                                     tables->frames.items[node->frame].function);
    }
    return path_of;
}

/* Raises each stack's share to that of its function path in one column of the values. */
static bool raise_shares(double *shares, const reel_page_samples *samples, uint32_t column,
                         const reel_tables *paths, const uint32_t *path_of) {
    reel_weights *weights = reel_calloc(paths->stacks.count, sizeof *weights);
    if (!weights)
        return false;
    for (size_t row = 0; row < samples->row_count; row++)
        weights[path_of[samples->rows[row].stack]].self +=
            llabs(samples->values[row * samples->values_per_row + column]);
    reel_sum_totals(paths, weights);
    for (size_t id = 0; weights->total && id < samples->tables->stacks.count; id++) {
        double share = 100 * (double)weights[path_of[id]].total / (double)weights->total;
        shares[id] = share > shares[id] ? share : shares[id];
    }
    free(weights);
    return true;
}

/* Each stack's percentage: of the chosen metric, or the larger of a comparison's two. */
static reel_status find_shares(double *shares, const reel_page_content *content,
                               reel_error *error) {
    const reel_page_samples *samples = &content->samples;
    reel_tables paths = {0};
    uint32_t *path_of = reel_tables_reset(&paths, error) == REEL_OK
                            ? list_function_paths(samples->tables, &paths)
                            : NULL;
    bool fits = path_of;
    for (uint32_t column = 0; fits && column < samples->values_per_row; column++)
        if (content->baseline || column == content->profile->metadata.info.metric)
            fits = raise_shares(shares, samples, column, &paths, path_of);
    reel_status status = fits ? reel_tables_check(&paths, error) : reel_fail_memory(error);
    free(path_of);
    reel_tables_free(&paths);
    return status;
}

static size_t count_kept(const double *shares, size_t count, double min_percent) {
    size_t kept = 0;
    for (size_t id = 1; id < count; id++)
        kept += shares[id] >= min_percent;
    return kept;
}

/* `kept_of` gives each stack's innermost ancestor that stays, which may be itself. */
static bool fold_rows(reel_pruned *pruned, const reel_page_samples *samples,
                      const uint32_t *kept_of, const bool *in_gc, reel_remap *remap) {
    size_t width = samples->values_per_row;
    uint32_t marker = reel_add_site(
        &pruned->tables, &(reel_site){.name = reel_text("[pruned]"), .kind = REEL_KIND_SYNTHETIC});
    for (size_t row = 0; row < samples->row_count; row++) {
        reel_profile_key key = samples->rows[row];
        bool stays = kept_of[key.stack] == key.stack;
        if (in_gc[key.stack])
            key.state |= REEL_PAGE_STATE_GC;
        key.stack = reel_remap_stack(remap, kept_of[key.stack]);
        if (!stays)
            key.stack = reel_add_stack(&pruned->tables, key.stack, marker);
        uint32_t id = 0;
        if (!REEL_INTERN(pruned->rows, &key, &id) ||
            !REEL_EXTEND(pruned->values, pruned->rows.count * width))
            return false;
        for (size_t column = 0; column < width; column++)
            pruned->values.items[id * width + column] += samples->values[row * width + column];
    }
    return true;
}

/* Those of a comparison's causes that are left, by their new ids. */
static bool carry_causes(reel_pruned *pruned, reel_page_content *content, const reel_remap *remap) {
    const reel_ids *causes = content->causes;
    content->causes = &pruned->causes;
    for (size_t rank = 0; causes && rank < causes->count; rank++) {
        uint32_t id_plus_one = remap->frames.items[causes->items[rank]];
        if (id_plus_one && !REEL_PUSH(pruned->causes, id_plus_one - 1))
            return false;
    }
    return true;
}

static reel_status fold(reel_pruned *pruned, reel_page_content *content, const double *shares,
                        double min_percent, reel_error *error) {
    reel_page_samples *samples = &content->samples;
    const reel_tables *tables = samples->tables;
    REEL_TRY(reel_tables_reset(&pruned->tables, error));
    uint32_t *kept_of = reel_calloc(tables->stacks.count, sizeof *kept_of);
    reel_gc_marks gc = {0};
    for (uint32_t id = 1; kept_of && id < tables->stacks.count; id++)
        kept_of[id] = shares[id] >= min_percent ? id : kept_of[reel_node_at(tables, id)->parent];
    reel_remap remap = {.to = &pruned->tables};
    reel_status status = reel_remap_attach(&remap, tables, error);
    if (status == REEL_OK)
        status = kept_of && reel_mark_gc(&gc, tables) &&
                         fold_rows(pruned, samples, kept_of, gc.stacks.items, &remap) &&
                         carry_causes(pruned, content, &remap)
                     ? reel_tables_check(&pruned->tables, error)
                     : reel_fail_memory(error);
    reel_remap_free(&remap);
    free(kept_of);
    reel_gc_marks_free(&gc);
    *samples = (reel_page_samples){&pruned->tables, pruned->rows.items, pruned->rows.count,
                                   pruned->values.items, samples->values_per_row};
    return status;
}

reel_status reel_prune_page(reel_page_content *content, double min_percent, reel_pruned *pruned,
                            reel_error *error) {
    size_t count = content->samples.tables->stacks.count;
    if (min_percent <= 0 && count - 1 <= REEL_MAX_PAGE_STACKS)
        return REEL_OK;
    double *shares = reel_calloc(count, sizeof *shares);
    reel_status status = shares ? find_shares(shares, content, error) : reel_fail_memory(error);
    while (status == REEL_OK && count_kept(shares, count, min_percent) > REEL_MAX_PAGE_STACKS) {
        min_percent = min_percent > 0 ? min_percent * 2 : FIRST_PERCENT_TO_FIT;
        content->pruned_to_fit = true;
    }
    if (status == REEL_OK && count_kept(shares, count, min_percent) < count - 1) {
        content->pruned_percent = min_percent;
        status = fold(pruned, content, shares, min_percent, error);
    }
    free(shares);
    return status;
}

void reel_pruned_free(reel_pruned *pruned) {
    reel_tables_free(&pruned->tables);
    REEL_SET_FREE(pruned->rows);
    free(pruned->values.items);
    free(pruned->causes.items);
}
