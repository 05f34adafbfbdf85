#include "format/base/text.h"
#include "convert/naming/spelling.h"
#include "convert/outputs/info/views.h"
#include "convert/text/date.h"
#include "convert/text/escape.h"
#include "convert/text/frames.h"
#include "convert/text/quantity.h"

enum {
    THREADS_SHOWN = 10,
    CAPTURES_SHOWN = 5,
    LABELS_SHOWN = 20,
    VALUES_SHOWN = 5
};

/* Ends a row whose value has been written, or is unknown. */
static void end_row(reel_grid *grid, bool known) {
    reel_put_text(&grid->text, known ? "" : "unknown");
    reel_end_cell(grid, NULL);
    reel_end_row(grid);
}

static void add_text(reel_grid *grid, const char *title, const char *text) {
    reel_add_cell(grid, title, NULL);
    reel_put_printable(&grid->text, reel_text(text ? text : ""));
    end_row(grid, text);
}

static void add_count(reel_grid *grid, const char *title, int64_t count, bool known,
                      const char *unit) {
    reel_add_cell(grid, title, NULL);
    if (known) {
        reel_put_grouped(&grid->text, count, 0);
        reel_put_text(&grid->text, unit);
    }
    end_row(grid, known);
}

static void add_seconds(reel_grid *grid, const char *title, double seconds, bool known) {
    reel_add_cell(grid, title, NULL);
    if (known)
        reel_put_seconds(&grid->text, seconds);
    end_row(grid, known);
}

static void add_figure(reel_grid *grid, const char *title, double figure, bool known,
                       const char *unit) {
    reel_add_cell(grid, title, NULL);
    if (known) {
        reel_put_double(&grid->text, figure, 2);
        reel_put_text(&grid->text, unit);
    }
    end_row(grid, known);
}

static void add_timing(reel_grid *grid, const reel_census *census) {
    const reel_info *info = census->info;
    bool timed = census->earliest_ns <= census->latest_ns;
    reel_add_cell(grid, "Started", NULL);
    if (info->unix_start_ns) {
        reel_put_plain_date(&grid->text, info->unix_start_ns);
        reel_put_text(&grid->text, " UTC");
    }
    end_row(grid, info->unix_start_ns);
    add_text(grid, "Clock", reel_clock_name(info->clock));
    add_seconds(grid, "First sample at",
                timed ? (double)(census->earliest_ns - info->start_ns) / 1e9 : 0, timed);
    add_seconds(grid, "Time span",
                timed ? (double)(census->latest_ns - census->earliest_ns) / 1e9 : 0, timed);
    add_seconds(grid, "Duration", info->duration_seconds, info->known & REEL_KNOWN_DURATION);
    add_seconds(grid, "Interval", (double)info->interval_ns / 1e9, info->interval_ns);
    if (info->time_resolution_ns)
        add_seconds(grid, "Times rounded to", (double)info->time_resolution_ns / 1e9, true);
    add_figure(grid, "Measured rate", info->attempts_per_second, info->known & REEL_KNOWN_RATE,
               " attempts a second");
    add_figure(grid, "Failed", info->failed_percent, info->known & REEL_KNOWN_FAILED, "%");
    add_figure(grid, "Missed", info->missed_percent, info->known & REEL_KNOWN_MISSED, "%");
    if (info->known & REEL_KNOWN_LOST)
        add_count(grid, "Lost", (int64_t)info->lost_samples, true, " samples");
}

static void add_metrics(reel_grid *grid, const reel_census *census) {
    for (uint32_t i = 1; i < census->info->metric_count; i++) {
        const reel_metric *metric = &census->info->metrics[i];
        reel_put_text(&grid->text, "Metric ");
        reel_add_cell(grid, metric->name, NULL);
        if (reel_amount_has_unit(metric)) {
            reel_put_amount(&grid->text, metric, census->totals[i]);
            reel_put_text(&grid->text, " = ");
        }
        reel_put_grouped(&grid->text, census->totals[i], metric->decimals);
        reel_put_char(&grid->text, ' ');
        reel_put_printable(&grid->text, reel_text(reel_unit_name(metric)));
        reel_put_text(&grid->text, i == census->info->metric ? " (shown by default)" : "");
        end_row(grid, true);
    }
}

static void add_statistics(reel_grid *grid, const reel_census *census) {
    const char *name = NULL;
    uint64_t value = 0;
    for (size_t i = 0; (name = reel_reader_statistic(census->context->reader, i, &value)); i++) {
        bool is_cut = strcmp(name, "depth_cut_samples") == 0;
        for (const char *letter = name; *letter; letter++)
            reel_put_char(&grid->text, (char)(*letter == '_'   ? ' '
                                              : letter == name ? *letter - 'a' + 'A'
                                                               : *letter));
        add_count(grid, "", (int64_t)value, true,
                  is_cut && value ? " look cut to the recorder's 256 frames" : "");
    }
}

static void add_threads(reel_grid *grid, const reel_census *census) {
    reel_buffer name = {0};
    add_count(grid, "Threads", (int64_t)census->threads.count,
              census->info->columns & REEL_COLUMN_THREADS, "");
    for (size_t i = 0; i < census->threads.count && i < THREADS_SHOWN; i++) {
        name.length = 0;
        reel_put_text(&name, "  ");
        reel_put_thread_name(&name, &census->tables, census->threads.items[i]);
        reel_put_printable(&grid->text, reel_buffer_text(&name));
        add_count(grid, "", census->thread_samples.items[census->threads.items[i]], true,
                  " samples");
    }
    if (census->threads.count > THREADS_SHOWN)
        add_count(grid, "  and", (int64_t)census->threads.count - THREADS_SHOWN, true,
                  " more, which --json lists");
    grid->text.failed |= name.failed;
    free(name.data);
}

static void add_captures(reel_grid *grid, const reel_info *whole) {
    add_count(grid, "Captures", whole->capture_count, true, "");
    for (uint32_t i = 0; i < whole->capture_count && i < CAPTURES_SHOWN; i++) {
        reel_put_text(&grid->text, "  ");
        reel_put_short_path(&grid->text, reel_text(reel_input_name(whole->captures[i]->name)));
        add_count(grid, "", (int64_t)whole->captures[i]->samples, true, " samples");
    }
    if (whole->capture_count > CAPTURES_SHOWN)
        add_count(grid, "  and", whole->capture_count - CAPTURES_SHOWN, true,
                  " more, which `stackreel list` shows");
}

/* Returns the place of the next key's values. */
static size_t add_label(reel_grid *grid, const reel_label_counts *labels, size_t first) {
    const reel_string *strings = labels->tables.strings.items;
    uint32_t key = reel_tally_at(labels, first)->key;
    reel_label_key facts = labels->keys.items[key];
    reel_put_text(&grid->text, "Label ");
    reel_put_shortened(&grid->text, strings[key]);
    add_count(grid, "", facts.value_count, true,
              facts.has_uncounted_values ? " values, and more that were not counted"
              : facts.value_count == 1   ? " value"
                                         : " values");
    for (size_t i = 0; i < facts.value_count && i < VALUES_SHOWN; i++) {
        const reel_label_tally *tally = reel_tally_at(labels, first + i);
        reel_put_text(&grid->text, "  ");
        reel_put_shortened(&grid->text, strings[tally->text]);
        add_count(grid, "", tally->samples, true, " samples");
    }
    return first + facts.value_count;
}

static void add_labels(reel_grid *grid, const reel_label_counts *labels) {
    size_t place = 0;
    for (size_t shown = 0; place < labels->order.count && shown < LABELS_SHOWN; shown++)
        place = add_label(grid, labels, place);
    if (place < labels->order.count)
        add_text(grid, "More labels", "--json lists them");
}

reel_status reel_put_census_text(const reel_census *census, reel_buffer *out, reel_error *error) {
    const reel_info *info = census->info;
    reel_grid grid = {.max_memory = census->context->max_memory};
    add_text(&grid, "Format", info->format);
    add_text(&grid, "Producer", *info->producer ? info->producer : NULL);
    add_text(&grid, "Mode", reel_mode_name(info->mode));
    add_count(&grid, info->metrics[0].flags & REEL_METRIC_IMPLIED ? "Records" : "Samples",
              census->totals[0], true, "");
    add_metrics(&grid, census);
    add_timing(&grid, census);
    for (const reel_pair *pair = info->properties; pair->key; pair++)
        add_text(&grid, pair->key, pair->value);
    add_statistics(&grid, census);
    if (info->capture_count != 1)
        add_captures(&grid, info);
    add_threads(&grid, census);
    add_labels(&grid, &census->labels);
    return reel_put_grid(out, &grid, 0, false, error);
}
