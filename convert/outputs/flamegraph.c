/* The three formats that write the viewer's page: flame graph, heatmap and compared flame graph. */
#include "convert/outputs/table.h"

#include "convert/diff/comparison.h"
#include "convert/tree/report.h"
#include "convert/viewer/page.h"

static bool is_heatmap(const reel_output_context *context) {
    return context->format == &reel_heatmap_format;
}

static bool wants_sources(const reel_output_context *context) {
    return is_heatmap(context) || reel_pair_value(context->settings, "sources");
}

static reel_status configure(const reel_output_context *context, reel_profile_shape *shape,
                             reel_error *error) {
    shape->detail = wants_sources(context) ? REEL_BY_OPCODE : REEL_BY_LINE;
    /* Time slots begin where --from does, so that a short part of a long capture gets them all. */
    const char *from = reel_pair_value(context->filters, "from");
    if (from)
        REEL_TRY(reel_parse_duration(from, &shape->origin_ns, error));
    return reel_check_page_settings(context, error);
}

static reel_status render(reel_profile *profile, reel_buffer *out, reel_error *error) {
    reel_page_content content = {.context = profile->context,
                                 .profile = profile,
                                 .samples = {&profile->tables, profile->rows.items,
                                             profile->rows.count, profile->values.items,
                                             profile->metadata.info.metric_count},
                                 .origin_ns = profile->shape.origin_ns,
                                 .with_sources = wants_sources(profile->context),
                                 .opens_on_sources = is_heatmap(profile->context)};
    return reel_put_page(out, content, error);
}

static reel_status render_comparison(const reel_comparison *comparison, reel_buffer *out,
                                     reel_error *error) {
    const reel_side *sides = comparison->sides;
    size_t stacks = comparison->tables.stacks.count;
    reel_profile_key *rows = reel_calloc(stacks, sizeof *rows);
    int64_t *values = reel_calloc(stacks, REEL_SIDES * sizeof *values);
    size_t count = 0;
    for (uint32_t stack = 1; rows && values && stack < stacks; stack++) {
        rows[count].stack = stack;
        for (size_t side = 0; side < REEL_SIDES; side++)
            values[count * REEL_SIDES + side] = sides[side].stacks[stack].self;
        count += sides[REEL_BEFORE].stacks[stack].self || sides[REEL_AFTER].stacks[stack].self;
    }
    reel_page_content content = {.context = comparison->context,
                                 .profile = sides[REEL_AFTER].profile,
                                 .baseline = sides[REEL_BEFORE].profile,
                                 .samples = {&comparison->tables, rows, count, values, REEL_SIDES}};
    reel_status status =
        rows && values ? reel_put_page(out, content, error) : reel_fail_memory(error);
    free(rows);
    free(values);
    return status;
}

#define TITLE_OPTION                                                                               \
    { "title", "TEXT", "the title, in place of the input's name" }
#define MIN_PERCENT_OPTION                                                                         \
    { "min-percent", "PERCENT", "fold calls below this share into [pruned], for a smaller page" }
#define SOURCE_MAP_OPTION                                                                          \
    { "source-map", "FROM=TO", "look in directory TO for sources that were recorded in FROM" }

static const char *const extensions[] = {".html", ".htm", NULL};

static const reel_report report = {
    .shape = {.columns = REEL_COLUMN_THREADS | REEL_COLUMN_STATES | REEL_COLUMN_TIMES},
    .configure = configure,
    .render = render};

const reel_format reel_flamegraph_format = {
    .size = sizeof(reel_format),
    .name = "flamegraph",
    .description = "one offline page: flame graph, timeline and function table",
    .create = reel_report_create,
    .extensions = extensions,
    .settings = (const reel_option[]){TITLE_OPTION,
                                      MIN_PERCENT_OPTION,
                                      {"sources", NULL, "embed the source files in the page"},
                                      SOURCE_MAP_OPTION,
                                      {0}},
    .data = &report};

const reel_format reel_heatmap_format = {
    .size = sizeof(reel_format),
    .name = "heatmap",
    .description = "the same page with the source files, line by line",
    .create = reel_report_create,
    .settings = (const reel_option[]){TITLE_OPTION, SOURCE_MAP_OPTION, {0}},
    .flags = REEL_FORMAT_DIRECTORY,
    .data = &report};

const reel_format reel_diff_flamegraph_format = {
    .size = sizeof(reel_format),
    .name = "flamegraph",
    .description = "one offline page: red where a share grew, blue where it shrank",
    .create = reel_comparison_create,
    .extensions = extensions,
    .settings =
        (const reel_option[]){REEL_FAIL_ABOVE_OPTION, TITLE_OPTION, MIN_PERCENT_OPTION, {0}},
    .flags = REEL_FORMAT_COMPARES,
    .data = &(const reel_comparison_report){
        .configure = reel_check_page_settings, .render = render_comparison, .shows_stacks = true}};
