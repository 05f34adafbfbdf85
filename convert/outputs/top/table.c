#include "convert/outputs/top/ranking.h"
#include "convert/text/escape.h"
#include "convert/text/quantity.h"
#include "format/base/text.h"

enum {
    HOT_PERCENT = 10,
    WARM_PERCENT = 2
};

typedef struct {
    const reel_ranking *ranking;
    const reel_metric *metric;
    double seconds; /* for one unit of weight */
    bool shows_weight;
    reel_grid grid;
} table;

static void add_weight(table *rows, int64_t weight, bool stands_out) {
    reel_grid *grid = &rows->grid;
    int64_t all = rows->ranking->profile->weight;
    double percent = all ? 100 * (double)weight / (double)all : 0;
    reel_put_places(&grid->text, percent, 1);
    reel_put_char(&grid->text, '%');
    reel_end_cell(grid, !stands_out               ? NULL
                        : percent >= HOT_PERCENT  ? REEL_RED
                        : percent >= WARM_PERCENT ? REEL_YELLOW
                                                  : NULL);
    if (rows->shows_weight) {
        reel_put_grouped(&grid->text, weight, rows->metric->decimals);
        reel_end_cell(grid, NULL);
    }
    if (rows->seconds > 0) {
        reel_put_seconds(&grid->text, (double)weight * rows->seconds);
        reel_end_cell(grid, NULL);
    }
}

static size_t add_weight_titles(table *rows, const char *title) {
    reel_add_cell(&rows->grid, title, REEL_BOLD);
    if (rows->shows_weight)
        reel_add_cell(&rows->grid, reel_unit_name(rows->metric), REEL_BOLD);
    if (rows->seconds > 0)
        reel_add_cell(&rows->grid, "time", REEL_BOLD);
    return 1U + rows->shows_weight + (rows->seconds > 0);
}

static void add_neighbours(table *rows, uint32_t frame, int direction, size_t weight_columns) {
    const reel_ranking *ranking = rows->ranking;
    reel_neighbour neighbour;
    for (size_t place = 0, shown = 0;
         shown++ < ranking->grid.rows &&
         reel_next_neighbour(ranking, frame, direction, &place, &neighbour);) {
        for (size_t column = 0; column < weight_columns; column++)
            reel_end_cell(&rows->grid, NULL);
        add_weight(rows, neighbour.weight, false);
        reel_put_text(&rows->grid.text, direction == REEL_CALLERS ? "  called by " : "  calls ");
        reel_add_frame_cells(&rows->grid, &ranking->profile->tables, neighbour.frame,
                             ranking->grid.full_names);
    }
}

static void put_share(reel_buffer *out, double part, double whole) {
    reel_put_places(out, whole > 0 ? 100 * part / whole : 0, 1);
    reel_put_char(out, '%');
}

static void put_summary(const table *rows, reel_buffer *out) {
    const reel_profile *profile = rows->ranking->profile;
    const reel_outcome *outcome = profile->context->outcome;
    bool counted = !(profile->metadata.metrics[0].flags & REEL_METRIC_IMPLIED);
    reel_put_text(out, "Total: ");
    reel_put_grouped(out, profile->weight, rows->metric->decimals);
    reel_put_char(out, ' ');
    reel_put_printable(out, reel_text(reel_unit_name(rows->metric)));
    if (strcmp(reel_unit_name(rows->metric), rows->metric->name) != 0) {
        reel_put_text(out, " of ");
        reel_put_printable(out, reel_text(rows->metric->name));
    }
    if (rows->seconds > 0) {
        reel_put_text(out, ", ");
        reel_put_seconds(out, (double)profile->weight * rows->seconds);
    }
    if (outcome->kept_samples != outcome->samples) {
        reel_put_text(out, "\nThe filters kept ");
        reel_put_grouped(out, (int64_t)outcome->kept_samples, 0);
        reel_put_text(out, " of ");
        reel_put_grouped(out, (int64_t)outcome->samples, 0);
        reel_put_text(out, counted ? " samples (" : " records (");
        put_share(out, (double)outcome->kept_samples, (double)outcome->samples);
        reel_put_text(out, "); percentages are of what they kept.");
    }
    if (rows->ranking->idle_samples > profile->samples / 2 &&
        !reel_pair_value(profile->context->filters, "state")) {
        reel_put_text(out, "\nMost samples are idle (");
        put_share(out, (double)rows->ranking->idle_samples, (double)profile->samples);
        reel_put_text(out, "); --state running shows only the work.");
    }
    reel_put_text(out, "\n\n");
}

reel_status reel_put_ranking_table(const reel_ranking *ranking, reel_buffer *out,
                                   reel_error *error) {
    const reel_profile *profile = ranking->profile;
    table rows = {.ranking = ranking,
                  .grid.max_memory = profile->context->max_memory,
                  .metric = reel_profile_metric(profile),
                  .seconds =
                      reel_metric_seconds(&profile->metadata.info, profile->metadata.info.metric)};
    rows.shows_weight = rows.seconds <= 0 || reel_metric_is_samples(rows.metric);
    put_summary(&rows, out);
    size_t weight_columns = add_weight_titles(&rows, "self");
    (void)add_weight_titles(&rows, "total");
    bool by_file = profile->shape.detail == REEL_BY_FILE;
    reel_add_cell(&rows.grid, by_file ? "file" : "function", REEL_BOLD);
    reel_add_cell(&rows.grid, by_file ? "" : "file", REEL_BOLD);
    reel_end_row(&rows.grid);
    for (size_t i = 0; i < ranking->rows.count; i++) {
        uint32_t frame = ranking->rows.items[i];
        add_weight(&rows, ranking->frames[frame].self, true);
        add_weight(&rows, ranking->frames[frame].total, false);
        reel_add_frame_cells(&rows.grid, &profile->tables, frame, ranking->grid.full_names);
        for (int direction = REEL_CALLERS; ranking->shows_calls && direction <= REEL_CALLEES;
             direction++)
            add_neighbours(&rows, frame, direction, weight_columns);
    }
    return reel_put_grid(out, &rows.grid, 2 * weight_columns, ranking->grid.color, error);
}
