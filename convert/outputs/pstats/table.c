/* The text table of CPython's `replay`, word for word, for the scripts that read it. */
#include <inttypes.h>
#include <stdio.h>

#include "convert/core/settings.h"
#include "convert/outputs/table.h"
#include "convert/text/escape.h"
#include "convert/text/grid.h"
#include "convert/text/quantity.h"
#include "convert/tree/report.h"
#include "convert/tree/tree.h"
#include "format/base/text.h"

#define HEADING "1;34"

enum {
    BY_SELF,
    BY_SELF_TIME,
    BY_TOTAL_TIME,
    BY_SELF_PERCENT,
    BY_TOTAL_PERCENT,
    BY_TOTAL,
    BY_NAME
};
enum {
    DEFAULT_LIMIT = 15,
    SUMMARY_ROWS = 3
};

static const char *const sort_names[] = {"nsamples",  "tottime",        "cumtime", "sample-pct",
                                         "cumul-pct", "nsamples-cumul", "name",    NULL};

typedef struct {
    uint32_t file, name; /* string ids; the file has no directory */
    int32_t line;
} place;

typedef struct {
    int64_t self, total;
    double self_seconds, total_seconds;
    double score; /* the highest goes first */
} figures;

typedef struct {
    REEL_SET(place) places;
    REEL_ARRAY(figures) sums; /* by place */
    reel_ids order;
} listing;

typedef struct {
    reel_tables *tables;
    reel_buffer *out;
    reel_buffer scratch;
    bool color;
    double samples;
    listing lines, functions;
} table;

static int64_t add_saturating(int64_t a, int64_t b) {
    return __builtin_add_overflow(a, b, &a) ? INT64_MAX : a;
}

static bool add_figures(listing *list, place where, figures more) {
    uint32_t id = 0;
    if (!REEL_INTERN(list->places, &where, &id) || !REEL_EXTEND(list->sums, list->places.count) ||
        (id == list->order.count && !REEL_PUSH(list->order, id)))
        return false;
    figures *sum = &list->sums.items[id];
    *sum = (figures){sum->self + more.self, add_saturating(sum->total, more.total),
                     sum->self_seconds + more.self_seconds, sum->total_seconds + more.total_seconds,
                     0};
    return true;
}

static bool gather(table *state, reel_profile *profile) {
    const reel_info *info = &profile->metadata.info;
    double seconds = (double)info->interval_ns / 1e9;
    reel_weights *frames = reel_weigh_frames(profile, 0);
    reel_ids order = {0};
    bool fine = frames && reel_frames_in_order_seen(profile, &order);
    for (size_t i = 0; fine && i < order.count; i++) {
        uint32_t frame = order.items[i];
        reel_weights counts = frames[frame];
        place where = {
            reel_add_string(state->tables, reel_basename(reel_place_of(state->tables, frame))),
            reel_function_of(state->tables, frame)->name, state->tables->frames.items[frame].line};
        fine = add_figures(&state->lines, where,
                           (figures){counts.self, counts.total, (double)counts.self * seconds,
                                     (double)counts.total * seconds, 0});
    }
    free(frames);
    free(order.items);
    return fine;
}

static int by_score(const void *sums, uint32_t a, uint32_t b) {
    return REEL_ORDER(((const figures *)sums)[b].score, ((const figures *)sums)[a].score);
}

/* As Python's repr writes it, because that is the text that CPython sorts. */
static void put_repr(reel_buffer *out, reel_string text) {
    char quote =
        memchr(text.data, '\'', text.length) && !memchr(text.data, '"', text.length) ? '"' : '\'';
    reel_put_char(out, quote);
    for (const char *at = text.data; at < text.data + text.length; at++) {
        if (*at == '\t' || *at == '\n' || *at == '\r')
            reel_put_text(out, *at == '\t' ? "\\t" : *at == '\n' ? "\\n" : "\\r");
        else if ((uint8_t)*at < ' ' || *at == 0x7f)
            reel_put_format(out, "\\x%02x", (unsigned)*at);
        else if (*at == quote || *at == '\\')
            reel_put_format(out, "\\%c", *at);
        else
            reel_put_char(out, *at);
    }
    reel_put_char(out, quote);
}

typedef struct {
    const place *places;
    reel_buffer text;
    struct {
        size_t start, end;
    } * reprs; /* by string id: a range of the text, which is empty until it is needed */
} name_order;

static void add_repr(name_order *order, const reel_tables *tables, uint32_t string) {
    if (order->reprs[string].end)
        return;
    order->reprs[string].start = order->text.length;
    put_repr(&order->text, tables->strings.items[string]);
    order->reprs[string].end = order->text.length;
}

static int order_reprs(const name_order *order, uint32_t a, uint32_t b) {
    reel_string text = reel_buffer_text(&order->text);
    return a == b ? 0
                  : reel_compare(reel_slice(text, order->reprs[a].start, order->reprs[a].end),
                                 reel_slice(text, order->reprs[b].start, order->reprs[b].end));
}

/* As the text of the tuple (file, line, name), so line 10 goes before line 9. */
static int by_name(const void *context, uint32_t a, uint32_t b) {
    const name_order *order = context;
    place first = order->places[a];
    place second = order->places[b];
    if (first.file != second.file)
        return order_reprs(order, first.file, second.file);
    if (first.line == second.line)
        return order_reprs(order, first.name, second.name);
    char lines[2][16];
    (void)snprintf(lines[0], sizeof lines[0], "%d,", (int)first.line);
    (void)snprintf(lines[1], sizeof lines[1], "%d,", (int)second.line);
    return strcmp(lines[0], lines[1]);
}

static bool sort_by_name(listing *lines, const reel_tables *tables) {
    name_order order = {.places = lines->places.items,
                        .reprs = reel_calloc(tables->strings.count, sizeof *order.reprs)};
    for (size_t id = 0; order.reprs && id < lines->places.count; id++) {
        add_repr(&order, tables, order.places[id].file);
        add_repr(&order, tables, order.places[id].name);
    }
    bool fine = order.reprs && !order.text.failed &&
                reel_sort_ids(lines->order.items, lines->order.count, by_name, &order);
    free(order.reprs);
    free(order.text.data);
    return fine;
}

static bool sort_lines(table *state, size_t sort) {
    listing *lines = &state->lines;
    if (sort == BY_NAME)
        return sort_by_name(lines, state->tables);
    for (figures *sum = lines->sums.items; sum < lines->sums.items + lines->sums.count; sum++)
        sum->score = sort == BY_SELF_TIME && sum->self_seconds > 0     ? sum->self_seconds
                     : sort == BY_TOTAL_TIME && sum->total_seconds > 0 ? sum->total_seconds
                     : sort == BY_TOTAL_PERCENT || sort == BY_TOTAL || sort == BY_TOTAL_TIME
                         ? (double)sum->total
                         : (double)sum->self;
    return reel_sort_ids(lines->order.items, lines->order.count, by_score, lines->sums.items);
}

static void put_heading(const table *state, const char *before, const char *text) {
    reel_put_text(state->out, before);
    reel_put_styled(state->out, reel_text(text), HEADING, state->color);
    reel_put_char(state->out, '\n');
}

static void put_name(table *state, uint32_t string, const char *style) {
    state->scratch.length = 0;
    reel_put_printable(&state->scratch, state->tables->strings.items[string]);
    reel_put_styled(state->out, reel_buffer_text(&state->scratch), style, state->color);
}

static void put_place(table *state, place where, bool with_line) {
    put_name(state, where.file, "32");
    reel_put_format(state->out, with_line ? ":%d(" : ":(", (int)where.line);
    put_name(state, where.name, REEL_CYAN);
    reel_put_text(state->out, ")\n");
}

static void put_right(table *state, int width, double value, int decimals) {
    state->scratch.length = 0;
    reel_put_places(&state->scratch, value, decimals);
    reel_put_format(state->out, "%*.*s  ", width, (int)state->scratch.length,
                    reel_buffer_text(&state->scratch).data);
}

static double percent(const table *state, int64_t samples) {
    return state->samples > 0 ? (double)samples / state->samples * 100 : 0;
}

static const char *time_unit(double longest, double *scale) {
    *scale = longest >= 1 ? 1 : longest >= 0.001 ? 1e3 : 1e6;
    return longest >= 1 ? "s" : longest >= 0.001 ? "ms" : "\xce\xbcs";
}

static void put_rows(table *state) {
    const listing *lines = &state->lines;
    figures most = {0};
    for (size_t i = 0; i < lines->order.count; i++) {
        const figures *sum = &lines->sums.items[lines->order.items[i]];
        most.self_seconds =
            sum->self_seconds > most.self_seconds ? sum->self_seconds : most.self_seconds;
        most.total_seconds =
            sum->total_seconds > most.total_seconds ? sum->total_seconds : most.total_seconds;
    }
    double self_scale = 1;
    double total_scale = 1;
    const char *self_unit = time_unit(most.self_seconds, &self_scale);
    const char *total_unit = time_unit(most.total_seconds, &total_scale);
    char titles[128];
    (void)snprintf(titles, sizeof titles,
                   "       nsamples   sample%%  %stottime (%s)    cumul%%  %scumtime (%s)  "
                   "filename:lineno(function)",
                   self_unit[1] ? "" : " ", self_unit, total_unit[1] ? "" : " ", total_unit);
    put_heading(state, "", "Profile Stats:");
    put_heading(state, "", titles);
    for (size_t i = 0; i < lines->order.count; i++) {
        const figures *sum = &lines->sums.items[lines->order.items[i]];
        char counts[48];
        (void)snprintf(counts, sizeof counts, "%" PRId64 "/%" PRId64, sum->self, sum->total);
        reel_put_format(state->out, "%15s  ", counts);
        put_right(state, 8, percent(state, sum->self), 1);
        put_right(state, 12, sum->self_seconds * self_scale, 3);
        put_right(state, 8, percent(state, sum->total), 1);
        put_right(state, 12, sum->total_seconds * total_scale, 3);
        put_place(state, lines->places.items[lines->order.items[i]], true);
    }
}

static void put_legend(const table *state) {
    static const reel_pair legend[] = {
        {"nsamples", "Direct/Cumulative samples (direct executing / on call stack)"},
        {"sample%", "Percentage of total samples this function was directly executing"},
        {"tottime", "Estimated total time spent directly in this function"},
        {"cumul%", "Percentage of total samples when this function was on the call stack"},
        {"cumtime", "Estimated cumulative time (including time in called functions)"},
        {"filename:lineno(function)", "Function location and name"}};
    put_heading(state, "\n", "Legend:");
    for (size_t i = 0; i < REEL_COUNT(legend); i++) {
        reel_put_text(state->out, "  ");
        reel_put_styled(state->out, reel_text(legend[i].key), REEL_YELLOW, state->color);
        reel_put_format(state->out, ": %s\n", legend[i].value);
    }
}

enum {
    HOT_SPOTS,
    FREQUENCY,
    MAGNIFICATION
};

static double score(int section, const figures *sum) {
    if (section == FREQUENCY)
        return (double)(sum->total - sum->self);
    if (section == HOT_SPOTS)
        return sum->total > 0 ? (double)sum->self / (double)sum->total : 0;
    return sum->self > 0 ? (double)sum->total / (double)sum->self : 0;
}

static void put_finding(table *state, int section, const figures *sum, place where) {
    reel_buffer *out = state->out;
    int64_t indirect = sum->total - sum->self;
    if ((section != FREQUENCY && sum->self <= 0) || (section != HOT_SPOTS && indirect <= 0))
        return;
    reel_put_text(out, "  ");
    reel_put_places(out, sum->score, section == HOT_SPOTS ? 3 : section == FREQUENCY ? 0 : 1);
    if (section == MAGNIFICATION) {
        reel_put_format(
            out,
            "x call magnification, %" PRId64 " indirect calls from %" PRId64 " direct: ", indirect,
            sum->self);
    } else {
        reel_put_text(out,
                      section == HOT_SPOTS ? " direct/cumulative ratio, " : " indirect calls, ");
        reel_put_places(out, percent(state, section == HOT_SPOTS ? sum->self : sum->total), 1);
        reel_put_text(out,
                      section == HOT_SPOTS ? "% direct samples: " : "% total stack presence: ");
    }
    put_place(state, where, false);
}

/* It covers only the rows that are shown, added up by function. */
static bool put_summary(table *state) {
    static const char *const titles[] = {
        "Functions with Highest Direct/Cumulative Ratio (Hot Spots):",
        "Functions with Highest Call Frequency (Indirect Calls):",
        "Functions with Highest Call Magnification (Cumulative/Direct):"};
    listing *functions = &state->functions;
    for (size_t i = 0; i < state->lines.order.count; i++) {
        place where = state->lines.places.items[state->lines.order.items[i]];
        where.line = 0;
        if (!add_figures(functions, where, state->lines.sums.items[state->lines.order.items[i]]))
            return false;
    }
    put_heading(state, "\n", "Summary of Interesting Functions:");
    for (int section = HOT_SPOTS; section <= MAGNIFICATION; section++) {
        for (uint32_t id = 0; id < functions->order.count; id++) {
            functions->order.items[id] = id;
            functions->sums.items[id].score = score(section, &functions->sums.items[id]);
        }
        if (!reel_sort_ids(functions->order.items, functions->order.count, by_score,
                           functions->sums.items))
            return false;
        put_heading(state, "\n", titles[section]);
        for (size_t i = 0; i < functions->order.count && i < SUMMARY_ROWS; i++)
            put_finding(state, section, &functions->sums.items[functions->order.items[i]],
                        functions->places.items[functions->order.items[i]]);
    }
    return true;
}

/* A negative limit leaves out that many rows at the end, as a Python slice does. */
static reel_status read_limit(const reel_pair *settings, size_t *rows, reel_error *error) {
    const char *text = reel_pair_value(settings, "limit");
    bool from_end = text && *text == '-';
    uint64_t limit = DEFAULT_LIMIT;
    if (text && !reel_parse_unsigned(reel_text(text + from_end), &limit))
        return reel_fail(error, REEL_ERROR_ARGUMENT, "--limit: '%s' is not a whole number", text);
    size_t count = limit < *rows ? (size_t)limit : *rows;
    *rows = from_end && limit ? *rows - count : count;
    return REEL_OK;
}

static reel_status put_table(table *state, reel_profile *profile, reel_error *error) {
    const reel_pair *settings = profile->context->settings;
    reel_grid_settings grid;
    size_t sort = 0;
    REEL_TRY(reel_read_grid_settings(settings, &grid, error));
    REEL_TRY(reel_read_choice(settings, "sort", sort_names, &sort, error));
    state->color = grid.color;
    if (!gather(state, profile) || !sort_lines(state, sort))
        return reel_fail_memory(error);
    REEL_TRY(read_limit(settings, &state->lines.order.count, error));
    put_rows(state);
    put_legend(state);
    if (state->lines.order.count && !reel_pair_value(settings, "no-summary") && !put_summary(state))
        return reel_fail_memory(error);
    return state->scratch.failed ? reel_fail_memory(error)
                                 : reel_tables_check(state->tables, error);
}

static reel_status render(reel_profile *profile, reel_buffer *out, reel_error *error) {
    if (!profile->rows.count) {
        reel_put_text(out, "No samples were collected.\n");
        if (profile->metadata.info.mode == REEL_MODE_CPU)
            reel_put_text(out, "This can happen in CPU mode when all threads are idle.\n");
        return REEL_OK;
    }
    if (!profile->metadata.info.interval_ns || profile->metadata.info.metric)
        reel_warn(
            profile->context->warn, profile->context->user,
            "this table counts samples at one interval, which does not suit this input; use `top`");
    table state = {.tables = &profile->tables, .out = out, .samples = (double)profile->samples};
    reel_status status = put_table(&state, profile, error);
    for (size_t i = 0; i < 2; i++) {
        listing *list = i ? &state.functions : &state.lines;
        REEL_SET_FREE(list->places);
        free(list->sums.items);
        free(list->order.items);
    }
    free(state.scratch.data);
    return status;
}

static reel_status configure(const reel_output_context *context, reel_profile_shape *shape,
                             reel_error *error) {
    size_t unused = 0;
    shape->detail = REEL_BY_LINE;
    REEL_TRY(reel_read_choice(context->settings, "sort", sort_names, &unused, error));
    return read_limit(context->settings, &unused, error);
}

const reel_format reel_cpython_table_format = {
    .size = sizeof(reel_format),
    .name = "cpython-table",
    .description = "the table that CPython's replay prints",
    .create = reel_report_create,
    .settings = (const reel_option[]){{"sort", "ORDER", "as for replay"},
                                      {"limit", "N", "as for replay"},
                                      {"no-summary", NULL, "as for replay"},
                                      REEL_COLOR_OPTION,
                                      {0}},
    .flags = REEL_FORMAT_REPORT,
    .data = &(const reel_report){.configure = configure, .render = render}};
