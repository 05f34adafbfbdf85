/* The comparisons that list functions, largest change first: a table, and JSON. */
#include "convert/diff/comparison.h"
#include "convert/outputs/table.h"
#include "convert/outputs/top/ranking.h"
#include "convert/text/escape.h"
#include "convert/text/json.h"
#include "convert/text/quantity.h"
#include "format/base/text.h"

typedef struct {
    int64_t before, after;
} amounts;

static amounts amounts_of(const reel_comparison *comparison, uint32_t frame, bool total) {
    reel_weights before = comparison->sides[REEL_BEFORE].functions[frame];
    reel_weights after = comparison->sides[REEL_AFTER].functions[frame];
    return total ? (amounts){before.total, after.total} : (amounts){before.self, after.self};
}

static double size_of_change(const reel_comparison *comparison, uint32_t frame, bool total) {
    amounts both = amounts_of(comparison, frame, total);
    double change = reel_change(comparison, both.before, both.after);
    return change < 0 ? -change : change;
}

static int largest_first(const void *comparison, uint32_t a, uint32_t b) {
    int order =
        REEL_ORDER(size_of_change(comparison, b, false), size_of_change(comparison, a, false));
    order = order ? order
                  : REEL_ORDER(size_of_change(comparison, b, true),
                               size_of_change(comparison, a, true));
    return order ? order : reel_order_by_name(&((const reel_comparison *)comparison)->tables, a, b);
}

static bool list_functions(const reel_comparison *comparison, reel_ids *frames) {
    for (uint32_t frame = 1; frame < comparison->tables.frames.count; frame++) {
        amounts both = amounts_of(comparison, frame, true);
        if ((both.before || both.after) && !REEL_PUSH(*frames, frame))
            return false;
    }
    return reel_sort_ids(frames->items, frames->count, largest_first, comparison);
}

static const char *presence(const reel_comparison *comparison, uint32_t frame) {
    amounts both = amounts_of(comparison, frame, true);
    return !both.before ? "new" : !both.after ? "gone" : "";
}

static void add_change(reel_grid *grid, const reel_comparison *comparison, amounts both) {
    double change = reel_change(comparison, both.before, both.after);
    bool is_noise = reel_is_noise(comparison, both.before, both.after);
    for (int side = 0; side < REEL_SIDES; side++) {
        reel_put_places(&grid->text, reel_share(comparison, side, side ? both.after : both.before),
                        1);
        reel_add_cell(grid, "%", NULL);
    }
    reel_put_text(&grid->text, is_noise ? "~" : "");
    reel_put_text(&grid->text, change < 0 ? "" : "+");
    reel_put_places(&grid->text, change, 1);
    reel_end_cell(grid, is_noise ? REEL_FAINT : change > 0 ? REEL_RED : REEL_BLUE);
}

static void put_sides(const reel_comparison *comparison, reel_buffer *out) {
    for (int side = 0; side < REEL_SIDES; side++) {
        const reel_profile *profile = comparison->sides[side].profile;
        reel_put_text(out, side ? "New:  " : "Base: ");
        reel_put_printable(out, reel_text(side ? comparison->context->input_name
                                               : comparison->context->baseline_name));
        reel_put_text(out, ", ");
        reel_put_grouped(out, profile->weight, reel_profile_metric(profile)->decimals);
        reel_put_char(out, ' ');
        reel_put_printable(out, reel_text(reel_unit_name(reel_profile_metric(profile))));
        reel_put_text(out, comparison->context->filters && comparison->context->filters->key
                               ? " after the filters\n"
                               : "\n");
    }
    reel_put_text(
        out,
        "Changes are in percentage points of each total; ~ marks one within sampling noise.\n\n");
}

static reel_status render_table(const reel_comparison *comparison, reel_buffer *out,
                                reel_error *error) {
    static const char *const titles[] = {"base self",  "new self",  "change",
                                         "base total", "new total", "change",
                                         "",           "function",  "file"};
    reel_grid_settings settings;
    reel_grid grid = {0};
    reel_ids frames = {0};
    REEL_TRY(reel_read_grid_settings(comparison->context->settings, &settings, error));
    grid.text.failed = !list_functions(comparison, &frames);
    put_sides(comparison, out);
    for (size_t i = 0; i < REEL_COUNT(titles); i++)
        reel_add_cell(&grid, titles[i], REEL_BOLD);
    reel_end_row(&grid);
    for (size_t i = 0; i < frames.count && i < settings.rows; i++) {
        add_change(&grid, comparison, amounts_of(comparison, frames.items[i], false));
        add_change(&grid, comparison, amounts_of(comparison, frames.items[i], true));
        reel_add_cell(&grid, presence(comparison, frames.items[i]), REEL_CYAN);
        reel_add_frame_cells(&grid, &comparison->tables, frames.items[i], settings.full_names);
    }
    free(frames.items);
    return reel_put_grid(out, &grid, 6, settings.color, error);
}

static void put_change_json(const reel_comparison *comparison, const char *key, amounts both,
                            reel_buffer *out) {
    reel_json_key(out, key);
    reel_put_text(out, reel_is_noise(comparison, both.before, both.after) ? "{\"noise\":true"
                                                                          : "{\"noise\":false");
    reel_json_decimal(out, "base", both.before,
                      reel_profile_metric(comparison->sides[REEL_BEFORE].profile)->decimals);
    reel_json_decimal(out, "new", both.after,
                      reel_profile_metric(comparison->sides[REEL_AFTER].profile)->decimals);
    reel_json_double(out, "base_percent", reel_share(comparison, REEL_BEFORE, both.before), true);
    reel_json_double(out, "new_percent", reel_share(comparison, REEL_AFTER, both.after), true);
    reel_json_double(out, "change", reel_change(comparison, both.before, both.after), true);
    reel_put_char(out, '}');
}

static reel_status render_json(const reel_comparison *comparison, reel_buffer *out,
                               reel_error *error) {
    reel_grid_settings settings;
    reel_ids frames = {0};
    REEL_TRY(reel_read_grid_settings(comparison->context->settings, &settings, error));
    bool fine = list_functions(comparison, &frames);
    if (reel_pair_value(comparison->context->settings, "rows") && frames.count > settings.rows)
        frames.count = settings.rows;
    reel_put_text(out, comparison->context->outcome->flags & REEL_OUTCOME_REGRESSED
                           ? "{\"failed\":true"
                           : "{\"failed\":false");
    for (int side = 0; side < REEL_SIDES; side++) {
        const reel_profile *profile = comparison->sides[side].profile;
        reel_put_text(out, side ? ",\"new\":{\"total\":" : ",\"base\":{\"total\":");
        reel_put_decimal(out, profile->weight, reel_profile_metric(profile)->decimals);
        reel_json_text(out, "unit", reel_unit_name(reel_profile_metric(profile)));
        reel_json_integer(out, "samples", profile->samples,
                          !(profile->metadata.metrics[0].flags & REEL_METRIC_IMPLIED));
        reel_put_char(out, '}');
    }
    reel_put_text(out, ",\"rows\":[");
    for (size_t i = 0; fine && i < frames.count; i++) {
        const char *status = presence(comparison, frames.items[i]);
        reel_put_text(out, i ? ",\n" : "\n");
        reel_put_frame_json(out, &comparison->tables, frames.items[i]);
        reel_json_text(out, "status", *status ? status : "both");
        put_change_json(comparison, "self", amounts_of(comparison, frames.items[i], false), out);
        put_change_json(comparison, "total", amounts_of(comparison, frames.items[i], true), out);
        reel_put_char(out, '}');
    }
    reel_put_text(out, "]}\n");
    free(frames.items);
    return fine ? REEL_OK : reel_fail_memory(error);
}

static reel_status configure(const reel_output_context *context, reel_error *error) {
    return reel_read_grid_settings(context->settings, &(reel_grid_settings){0}, error);
}

const reel_format reel_diff_table_format = {
    .size = sizeof(reel_format),
    .name = "table",
    .description = "the functions that changed most",
    .create = reel_comparison_create,
    .extensions = (const char *const[]){".txt", NULL},
    .settings = (const reel_option[]){REEL_FAIL_ABOVE_OPTION,
                                      REEL_ROWS_OPTION,
                                      REEL_FULL_NAMES_OPTION,
                                      REEL_COLOR_OPTION,
                                      {0}},
    .flags = REEL_FORMAT_COMPARES,
    .data = &(const reel_comparison_report){.configure = configure, .render = render_table}};

const reel_format reel_diff_json_format = {
    .size = sizeof(reel_format),
    .name = "json",
    .description = "every function's change",
    .create = reel_comparison_create,
    .extensions = (const char *const[]){".json", NULL},
    .settings = (const reel_option[]){REEL_FAIL_ABOVE_OPTION, REEL_ROWS_OPTION, {0}},
    .flags = REEL_FORMAT_COMPARES,
    .data = &(const reel_comparison_report){.configure = configure, .render = render_json}};
