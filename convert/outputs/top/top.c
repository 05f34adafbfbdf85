/* `top`: ranking functions, lines or files. */
#include "convert/core/settings.h"
#include "convert/filter/rules.h"
#include "convert/outputs/table.h"
#include "convert/outputs/top/ranking.h"
#include "convert/tree/report.h"
#include "format/base/text.h"

static const char *const sort_names[] = {"self", "total", NULL};

static int by_self(const void *context, uint32_t a, uint32_t b) {
    const reel_ranking *ranking = context;
    int order = REEL_ORDER(ranking->frames[b].self, ranking->frames[a].self);
    order = order ? order : REEL_ORDER(ranking->frames[b].total, ranking->frames[a].total);
    return order ? order : reel_order_by_name(&ranking->profile->tables, a, b);
}

static int by_total(const void *context, uint32_t a, uint32_t b) {
    const reel_ranking *ranking = context;
    int order = REEL_ORDER(ranking->frames[b].total, ranking->frames[a].total);
    return order ? order : by_self(context, a, b);
}

/* The end of a call that is asked about, or its other end. */
static uint32_t call_end(const reel_ranking *ranking, uint32_t call, int direction, bool other) {
    const reel_call *ends = &ranking->graph.calls.items[call];
    return (direction == REEL_CALLERS) != other ? ends->callee : ends->caller;
}

typedef struct {
    const reel_ranking *ranking;
    int direction;
} call_order;

static int by_end(const void *context, uint32_t a, uint32_t b) {
    const reel_ranking *ranking = ((const call_order *)context)->ranking;
    int direction = ((const call_order *)context)->direction;
    int order =
        REEL_ORDER(call_end(ranking, a, direction, false), call_end(ranking, b, direction, false));
    order = order ? order : REEL_ORDER(ranking->calls[b].total, ranking->calls[a].total);
    return order ? order
                 : reel_order_by_name(&ranking->profile->tables,
                                      call_end(ranking, a, direction, true),
                                      call_end(ranking, b, direction, true));
}

bool reel_next_neighbour(const reel_ranking *ranking, uint32_t frame, int direction, size_t *place,
                         reel_neighbour *neighbour) {
    const reel_ids *calls = &ranking->neighbours[direction];
    for (size_t end = *place ? 0 : calls->count; *place < end;) {
        size_t middle = *place + (end - *place) / 2;
        if (call_end(ranking, calls->items[middle], direction, false) < frame)
            *place = middle + 1;
        else
            end = middle;
    }
    if (*place == calls->count ||
        call_end(ranking, calls->items[*place], direction, false) != frame)
        return false;
    uint32_t call = calls->items[(*place)++];
    *neighbour =
        (reel_neighbour){call_end(ranking, call, direction, true), ranking->calls[call].total};
    return true;
}

static bool find_calls(reel_ranking *ranking, const reel_weights *stacks) {
    const reel_tables *tables = &ranking->profile->tables;
    if (!reel_list_calls(&ranking->graph, tables))
        return false;
    ranking->calls =
        reel_weigh_keys(tables, stacks, ranking->graph.call_of_stack, ranking->graph.calls.count);
    for (int direction = REEL_CALLERS; ranking->calls && direction <= REEL_CALLEES; direction++) {
        reel_ids *calls = &ranking->neighbours[direction];
        for (uint32_t call = 0; call < ranking->graph.calls.count; call++)
            if (ranking->graph.calls.items[call].caller && !REEL_PUSH(*calls, call))
                return false;
        if (!reel_sort_ids(calls->items, calls->count, by_end, &(call_order){ranking, direction}))
            return false;
    }
    return ranking->calls;
}

static reel_status choose_rows(reel_ranking *ranking, reel_error *error) {
    const reel_output_context *context = ranking->profile->context;
    const reel_tables *tables = &ranking->profile->tables;
    const char *callers = reel_pair_value(context->settings, "callers");
    size_t by_totals = 0;
    regex_t pattern;
    REEL_TRY(reel_read_choice(context->settings, "sort", sort_names, &by_totals, error));
    if (!REEL_RESERVE(ranking->rows, tables->frames.count))
        return reel_fail_memory(error);
    if (callers)
        REEL_TRY(reel_compile_pattern(&pattern, "callers", callers, error));
    for (uint32_t frame = 1; frame < tables->frames.count; frame++)
        if ((ranking->frames[frame].total || ranking->frames[frame].self) &&
            (!callers || reel_pattern_matches(&pattern, reel_name_of(tables, frame))))
            ranking->rows.items[ranking->rows.count++] = frame;
    if (callers)
        regfree(&pattern);
    if (callers && !ranking->rows.count)
        reel_warn(context->warn, context->user, "--callers %s matches nothing", callers);
    if (!reel_sort_ids(ranking->rows.items, ranking->rows.count, by_totals ? by_total : by_self,
                       ranking))
        return reel_fail_memory(error);
    if (ranking->rows.count > ranking->grid.rows)
        ranking->rows.count = ranking->grid.rows;
    return REEL_OK;
}

static reel_status rank(reel_ranking *ranking, reel_error *error) {
    const reel_profile *profile = ranking->profile;
    REEL_TRY(reel_read_grid_settings(profile->context->settings, &ranking->grid, error));
    ranking->shows_calls = reel_pair_value(profile->context->settings, "callers");
    reel_weights *stacks = reel_weigh_stacks(profile, profile->metadata.info.metric);
    ranking->frames =
        stacks ? reel_weigh_keys(&profile->tables, stacks, NULL, profile->tables.frames.count)
               : NULL;
    bool fine = ranking->frames && (!ranking->shows_calls || find_calls(ranking, stacks));
    free(stacks);
    if (!fine)
        return reel_fail_memory(error);
    ranking->idle_samples = reel_count_idle(profile);
    return choose_rows(ranking, error);
}

static reel_status render(reel_profile *profile, reel_buffer *out, reel_error *error) {
    const reel_output_context *context = profile->context;
    reel_ranking ranking = {.profile = profile};
    reel_status status = rank(&ranking, error);
    if (status == REEL_OK && reel_pair_value(context->settings, "json"))
        reel_put_ranking_json(&ranking, out);
    else if (status == REEL_OK)
        status = reel_put_ranking_table(&ranking, out, error);
    free(ranking.frames);
    free(ranking.rows.items);
    free(ranking.calls);
    free(ranking.neighbours[REEL_CALLERS].items);
    free(ranking.neighbours[REEL_CALLEES].items);
    reel_call_graph_free(&ranking.graph);
    return status;
}

static reel_status configure(const reel_output_context *context, reel_profile_shape *shape,
                             reel_error *error) {
    static const reel_detail details[] = {REEL_BY_FUNCTION, REEL_BY_LINE, REEL_BY_FILE};
    size_t choice = 0;
    REEL_TRY(reel_read_grid_settings(context->settings, &(reel_grid_settings){0}, error));
    REEL_TRY(reel_read_choice(context->settings, "sort", sort_names, &choice, error));
    REEL_TRY(reel_read_choice(context->settings, "by",
                              (const char *const[]){"function", "line", "file", NULL}, &choice,
                              error));
    shape->detail = details[choice];
    const char *callers = reel_pair_value(context->settings, "callers");
    regex_t pattern;
    if (callers) {
        REEL_TRY(reel_compile_pattern(&pattern, "callers", callers, error));
        regfree(&pattern);
    }
    return REEL_OK;
}

const reel_format reel_top_format = {
    .size = sizeof(reel_format),
    .name = "top",
    .description = "the heaviest functions, lines or files",
    .create = reel_report_create,
    .settings =
        (const reel_option[]){
            REEL_ROWS_OPTION,
            {"sort", "self|total", "the order; the default is self"},
            {"by", "function|line|file", "what a row is; the default is a function"},
            {"callers", "REGEX", "show who calls the matching functions, and what they call"},
            {"json", NULL, "write JSON"},
            REEL_FULL_NAMES_OPTION,
            REEL_COLOR_OPTION,
            {0}},
    .flags = REEL_FORMAT_REPORT,
    .data = &(const reel_report){
        .shape = {.columns = REEL_COLUMN_STATES}, .configure = configure, .render = render}};
