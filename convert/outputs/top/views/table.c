#include "convert/outputs/top/views/views.h"
#include "convert/text/frames.h"
#include "convert/text/quantity.h"

enum {
    HOT_PERCENT = 10,
    WARM_PERCENT = 2
};

typedef struct {
    const reel_ranking *ranking;
    const reel_metric *metric;
    bool shows_weight, shows_time;
    reel_grid grid;
} table;

static void add_weight(table *rows, int64_t weight, int64_t time, bool stands_out) {
    reel_grid *grid = &rows->grid;
    int64_t all = rows->ranking->magnitude;
    double percent = all ? 100 * (double)weight / (double)all : 0;
    reel_put_places(&grid->text, percent, 1);
    reel_put_char(&grid->text, '%');
    reel_end_cell(grid, !stands_out               ? NULL
                        : percent >= HOT_PERCENT  ? REEL_RED
                        : percent >= WARM_PERCENT ? REEL_YELLOW
                                                  : NULL);
    if (rows->shows_weight) {
        reel_put_amount(&grid->text, rows->metric, weight);
        reel_end_cell(grid, NULL);
    }
    if (rows->shows_time) {
        reel_put_seconds(&grid->text, reel_seconds_of(rows->ranking, time));
        reel_end_cell(grid, NULL);
    }
}

static size_t add_weight_titles(table *rows, const char *title) {
    reel_add_cell(&rows->grid, title, REEL_BOLD);
    if (rows->shows_weight)
        reel_add_cell(&rows->grid, reel_unit_name(rows->metric), REEL_BOLD);
    if (rows->shows_time)
        reel_add_cell(&rows->grid, "time", REEL_BOLD);
    return 1U + rows->shows_weight + rows->shows_time;
}

static void add_neighbours(table *rows, const reel_calls *calls, uint32_t frame,
                           reel_direction direction, size_t weight_columns) {
    const reel_grid_settings *settings = &rows->ranking->settings->grid;
    size_t count = 0;
    const reel_call_end *ends = reel_calls_of(calls, frame, direction, &count);
    for (size_t i = 0; i < count && i < settings->rows; i++) {
        for (size_t column = 0; column < weight_columns; column++)
            reel_end_cell(&rows->grid, NULL);
        add_weight(rows, ends[i].weight, ends[i].time, false);
        reel_put_text(&rows->grid.text, direction == REEL_CALLERS ? "  called by " : "  calls ");
        reel_add_frame_cells(&rows->grid, &rows->ranking->profile->tables, ends[i].neighbour,
                             settings->full_names);
    }
}

reel_status reel_put_top_table(const reel_top *top, reel_buffer *out, reel_error *error) {
    const reel_ranking *ranking = top->whole;
    const reel_profile *profile = ranking->profile;
    table rows = {.ranking = ranking,
                  .metric = reel_profile_metric(profile),
                  .shows_time = ranking->time_seconds > 0,
                  .grid.max_memory = profile->context->max_memory};
    rows.shows_weight = !rows.shows_time || reel_metric_is_samples(rows.metric);
    size_t weight_columns = add_weight_titles(&rows, "self");
    (void)add_weight_titles(&rows, "total");
    bool by_file = profile->shape.detail == REEL_BY_FILE;
    reel_add_cell(&rows.grid, by_file ? "file" : "function", REEL_BOLD);
    reel_add_cell(&rows.grid, by_file ? "" : "file", REEL_BOLD);
    reel_end_row(&rows.grid);
    for (size_t i = 0; i < ranking->rows.count && !rows.grid.text.failed; i++) {
        uint32_t frame = ranking->rows.items[i];
        add_weight(&rows, ranking->weights[frame].self, ranking->times[frame].self, true);
        add_weight(&rows, ranking->weights[frame].total, ranking->times[frame].total, false);
        reel_add_frame_cells(&rows.grid, &profile->tables, frame,
                             ranking->settings->grid.full_names);
        if (top->calls) {
            add_neighbours(&rows, top->calls, frame, REEL_CALLERS, weight_columns);
            add_neighbours(&rows, top->calls, frame, REEL_CALLEES, weight_columns);
        }
    }
    return reel_put_grid(out, &rows.grid, 2 * weight_columns, ranking->settings->grid.color, error);
}
