/* The comparisons that show whole stacks: two-column collapsed text, and the red and blue SVG. */
#include "convert/diff/comparison.h"
#include "convert/naming/lines.h"
#include "convert/naming/spelling.h"
#include "convert/outputs/svg/drawing.h"
#include "convert/outputs/table.h"
#include "convert/text/escape.h"
#include "convert/text/quantity.h"
#include "format/base/text.h"
#include "format/layout/svg.h"

/* The comparison's stacks, with each function named as collapsed text would name it. */
typedef struct {
    const reel_comparison *comparison;
    reel_tables tables;
    reel_remap remap;
    reel_buffer name;
    reel_weights *sides[REEL_SIDES];
    double largest_change;
} spelled;

static uint32_t spell_function(reel_remap *remap, uint32_t frame) {
    reel_buffer *name = &((spelled *)remap->context)->name;
    name->length = 0;
    if (remap->from->frames.items[frame].kind == REEL_KIND_INTERPRETED) {
        reel_put_collapsed(name, reel_basename(reel_file_of(remap->from, frame)));
        reel_put_char(name, ':');
    }
    reel_put_collapsed(name, reel_name_of(remap->from, frame));
    return reel_add_spelled_frame(remap->to, name);
}

static reel_status spell(spelled *state, reel_error *error) {
    const reel_comparison *comparison = state->comparison;
    state->remap =
        (reel_remap){.to = &state->tables, .map_frame = spell_function, .context = state};
    REEL_TRY(reel_tables_reset(&state->tables, error));
    REEL_TRY(reel_remap_attach(&state->remap, &comparison->tables, error));
    for (int side = 0; side < REEL_SIDES; side++) {
        reel_weights *weights = state->sides[side] =
            reel_calloc(comparison->tables.stacks.count, sizeof *weights);
        if (!weights)
            return reel_fail_memory(error);
        for (uint32_t id = 1; id < comparison->tables.stacks.count; id++)
            weights[reel_remap_stack(&state->remap, id)].self +=
                comparison->sides[side].stacks[id].self;
        reel_sum_totals(&state->tables, weights);
    }
    return reel_tables_check(&state->tables, error);
}

typedef reel_status (*spelled_writer)(spelled *state, reel_buffer *out, reel_error *error);

static reel_status with_spelled(const reel_comparison *comparison, spelled_writer write,
                                reel_buffer *out, reel_error *error) {
    spelled state = {.comparison = comparison};
    reel_status status = spell(&state, error);
    if (status == REEL_OK)
        status = write(&state, out, error);
    reel_tables_free(&state.tables);
    reel_remap_free(&state.remap);
    free(state.name.data);
    free(state.sides[REEL_BEFORE]);
    free(state.sides[REEL_AFTER]);
    return status;
}

/* An earlier weight, as it would be in a profile of the later one's size. */
static double rescale(const reel_comparison *comparison, int64_t before) {
    int64_t total = comparison->sides[REEL_AFTER].profile->weight;
    return total ? reel_share(comparison, REEL_BEFORE, before) / 100 * (double)total
                 : (double)before;
}

static reel_status put_lines(spelled *state, reel_buffer *out, reel_error *error) {
    size_t count = state->tables.stacks.count;
    const reel_metric *metric = reel_profile_metric(state->comparison->sides[REEL_AFTER].profile);
    uint32_t *name_ranks = reel_rank_names(&state->tables);
    uint32_t *ranks = name_ranks ? reel_rank_lines(&state->tables, name_ranks) : NULL;
    uint32_t *sorted = ranks ? reel_calloc(count, sizeof *sorted) : NULL;
    reel_line line = {0};
    for (uint32_t id = 0; sorted && id < count; id++)
        sorted[ranks[id]] = id;
    for (size_t rank = 1; sorted && rank < count; rank++) {
        int64_t before = state->sides[REEL_BEFORE][sorted[rank]].self;
        int64_t after = state->sides[REEL_AFTER][sorted[rank]].self;
        if (!before && !after)
            continue;
        reel_string frames = reel_line_of(&line, &state->tables, sorted[rank]);
        double scaled = rescale(state->comparison, before) * reel_metric_step(metric);
        reel_put(out, frames.data, frames.length - (frames.length > 0));
        reel_put_char(out, ' ');
        reel_put_double(out, scaled, metric->decimals);
        reel_put_char(out, ' ');
        reel_put_decimal(out, after, metric->decimals);
        reel_put_char(out, '\n');
    }
    bool fine = sorted && !line.text.failed;
    reel_line_free(&line);
    free(name_ranks);
    free(ranks);
    free(sorted);
    return fine ? REEL_OK : reel_fail_memory(error);
}

static double change_of(const spelled *state, uint32_t stack) {
    return reel_change(state->comparison, state->sides[REEL_BEFORE][stack].total,
                       state->sides[REEL_AFTER][stack].total);
}

static uint32_t describe(const void *subject, uint32_t stack, reel_buffer *out) {
    const spelled *state = subject;
    int64_t before = state->sides[REEL_BEFORE][stack].total;
    int64_t after = state->sides[REEL_AFTER][stack].total;
    double change = change_of(state, stack);
    bool is_noise = reel_is_noise(state->comparison, before, after);
    reel_put_svg_amount(out, state->comparison->sides[REEL_AFTER].profile, after, !stack);
    reel_put_text(out, change < 0 ? "; " : "; +");
    reel_put_places(out, change, 2);
    reel_put_text(out, !after                    ? "%; gone"
                       : !before                 ? "%; new"
                       : is_noise && change != 0 ? "%; within noise"
                                                 : "%");
    if (is_noise)
        return 0xe4e2dc;
    double strength = (change < 0 ? -change : change) / state->largest_change;
    uint32_t pale = (uint32_t)(205 - 115 * (strength < 1 ? strength : 1));
    return change > 0 ? 0xff0000 | pale << 8 | pale : pale << 16 | (pale + 25) << 8 | 0xff;
}

static reel_status put_svg(spelled *state, reel_buffer *out, reel_error *error) {
    reel_weights *widths = reel_calloc(state->tables.stacks.count, sizeof *widths);
    if (!widths)
        return reel_fail_memory(error);
    /* Code that is gone would have no width, so it keeps its earlier share. */
    int64_t room = REEL_MAX_MAGNITUDE;
    for (uint32_t id = 1; id < state->tables.stacks.count; id++) {
        double change = change_of(state, id);
        double earlier = rescale(state->comparison, state->sides[REEL_BEFORE][id].self) + 0.5;
        int64_t self = state->sides[REEL_AFTER][id].self;
        if (!state->sides[REEL_AFTER][id].total && earlier > 0 && earlier < (double)room)
            room -= self = (int64_t)earlier;
        widths[id].self = self > 0 ? self : 0;
        if (change > state->largest_change || -change > state->largest_change)
            state->largest_change = change < 0 ? -change : change;
    }
    reel_sum_totals(&state->tables, widths);
    reel_status status = reel_draw_svg(
        &(reel_drawing){
            .context = state->comparison->context,
            .tables = &state->tables,
            .widths = widths,
            .decimals = reel_profile_metric(state->comparison->sides[REEL_AFTER].profile)->decimals,
            .title = "Differential Flame Graph",
            .subtitle = REEL_DIFF_SVG_TEXT " Code that is gone keeps its "
                                           "earlier width.",
            .describe = describe,
            .subject = state},
        out, error);
    free(widths);
    return status;
}

static reel_status render_collapsed(const reel_comparison *comparison, reel_buffer *out,
                                    reel_error *error) {
    return with_spelled(comparison, put_lines, out, error);
}

static reel_status render_svg(const reel_comparison *comparison, reel_buffer *out,
                              reel_error *error) {
    return with_spelled(comparison, put_svg, out, error);
}

const reel_format reel_diff_collapsed_format = {
    .size = sizeof(reel_format),
    .name = "collapsed",
    .description = "stacks with two counts, the first scaled to the second's total",
    .create = reel_comparison_create,
    .extensions = (const char *const[]){".collapsed", ".folded", NULL},
    .settings = (const reel_option[]){REEL_FAIL_ABOVE_OPTION, {0}},
    .flags = REEL_FORMAT_COMPARES,
    .data = &(const reel_comparison_report){.render = render_collapsed, .shows_stacks = true}};

const reel_format reel_diff_svg_format = {
    .size = sizeof(reel_format),
    .name = "svg",
    .description = "a red and blue flame graph as a standalone picture",
    .create = reel_comparison_create,
    .extensions = (const char *const[]){".svg", NULL},
    .settings = (const reel_option[]){REEL_FAIL_ABOVE_OPTION, REEL_SVG_OPTIONS, {0}},
    .flags = REEL_FORMAT_COMPARES,
    .data = &(const reel_comparison_report){
        .configure = reel_check_svg_settings, .render = render_svg, .shows_stacks = true}};
