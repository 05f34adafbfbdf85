#include "convert/outputs/top/settings.h"

#include "convert/core/settings.h"
#include "convert/filter/rules.h"

const reel_option reel_top_options[] = {
    REEL_ROWS_OPTION,
    {"sort", "self|total", "the order; the default is self"},
    {"by", "function|line|file", "what a row is; the default is a function"},
    {"callers", "REGEX", "show who calls the matching functions, and what they call"},
    {"group", "KEY",
     "rank each value of a property or label apart, or each capture, thread, process, or period "
     "such as 1h"},
    {"format", "table|json|csv", "how to write it; the default is a table"},
    {"json", NULL, "write JSON"},
    REEL_FULL_NAMES_OPTION,
    REEL_COLOR_OPTION,
    {0}};

static reel_status read_output(const reel_pair *given, reel_top_output *output, reel_error *error) {
    static const char *const names[] = {"table", "json", "csv", NULL};
    size_t choice = 0;
    REEL_TRY(reel_read_choice(given, "format", names, &choice, error));
    bool wants_json = reel_pair_value(given, "json");
    if (wants_json && reel_pair_value(given, "format") && choice != REEL_TOP_JSON)
        return reel_fail(error, REEL_ERROR_ARGUMENT, "--json contradicts -f %s", names[choice]);
    *output = wants_json ? REEL_TOP_JSON : (reel_top_output)choice;
    return REEL_OK;
}

static reel_status check_callers(const reel_top_settings *settings, reel_error *error) {
    if (settings->group)
        return reel_fail(error, REEL_ERROR_ARGUMENT,
                         "--callers does not go with --group; --focus follows one function");
    if (settings->output == REEL_TOP_CSV)
        return reel_fail(error, REEL_ERROR_ARGUMENT, "--callers does not fit in CSV; use --json");
    regex_t pattern;
    REEL_TRY(reel_compile_pattern(&pattern, "callers", settings->callers, error));
    regfree(&pattern);
    return REEL_OK;
}

reel_status reel_read_top_settings(const reel_pair *given, reel_top_settings *settings,
                                   reel_error *error) {
    static const reel_detail details[] = {REEL_BY_FUNCTION, REEL_BY_LINE, REEL_BY_FILE};
    size_t sort = 0;
    size_t detail = 0;
    REEL_TRY(reel_read_grid_settings(given, &settings->grid, error));
    REEL_TRY(reel_read_choice(given, "sort", (const char *const[]){"self", "total", NULL}, &sort,
                              error));
    REEL_TRY(reel_read_choice(given, "by", (const char *const[]){"function", "line", "file", NULL},
                              &detail, error));
    REEL_TRY(read_output(given, &settings->output, error));
    settings->sorts_by_total = sort;
    settings->detail = details[detail];
    settings->callers = reel_pair_value(given, "callers");
    settings->group = reel_pair_value(given, "group");
    if (settings->group && !*settings->group)
        return reel_fail(error, REEL_ERROR_ARGUMENT, "--group needs a key, such as host or 1h");
    return settings->callers ? check_callers(settings, error) : REEL_OK;
}
