/* The page that compares two profiles. */
#include "convert/diff/comparison.h"
#include "convert/outputs/table.h"
#include "convert/viewer/page.h"

static reel_status render(const reel_comparison *comparison, reel_buffer *out, reel_error *error) {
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

const reel_format reel_diff_flamegraph_format = {
    .size = sizeof(reel_format),
    .name = "flamegraph",
    .description = "one offline page: red where a share grew, blue where it shrank",
    .create = reel_comparison_create,
    .extensions = (const char *const[]){".html", ".htm", NULL},
    .settings =
        (const reel_option[]){
            REEL_FAIL_ABOVE_OPTION, REEL_PAGE_TITLE_OPTION, REEL_PAGE_MIN_PERCENT_OPTION, {0}},
    .flags = REEL_FORMAT_COMPARES,
    .data = &(const reel_comparison_report){
        .configure = reel_check_page_settings, .render = render, .shows_stacks = true}};
