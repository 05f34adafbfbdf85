#include "convert/outputs/diff/rows.h"

#include "convert/core/settings.h"
#include "convert/diff/causes.h"

static const char *const orders[] = {"cause", "self", NULL};

reel_status reel_check_diff_rows(const reel_output_context *context, reel_error *error) {
    REEL_TRY(reel_read_choice(context->settings, "sort", orders, &(size_t){0}, error));
    return reel_read_grid_settings(context->settings, &(reel_grid_settings){0}, error);
}

reel_status reel_list_diff_rows(const reel_comparison *comparison, bool by_self,
                                reel_diff_rows *rows, reel_error *error) {
    const reel_pair *settings = comparison->context->settings;
    const char *order = reel_pair_value(settings, "sort");
    *rows = (reel_diff_rows){0};
    REEL_TRY(reel_read_grid_settings(settings, &rows->grid, error));
    reel_ids *frames = &rows->frames;
    if (!REEL_RESERVE(*frames, comparison->ranked.count))
        return reel_fail_memory(error);
    for (; frames->count < comparison->ranked.count; frames->count++)
        frames->items[frames->count] = comparison->ranked.items[frames->count];
    if (!(order ? strcmp(order, "self") == 0 : by_self) ||
        reel_sort_ids(frames->items, frames->count, reel_order_by_self_change, comparison))
        return REEL_OK;
    free(frames->items);
    return reel_fail_memory(error);
}
