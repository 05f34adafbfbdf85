#include "convert/filter/rules.h"

#include "format/base/error.h"
#include "format/base/text.h"

static const reel_option options[REEL_RULE_KINDS + 1] = {
    {"thread", "ID|NAME", "keep this thread"},
    {"process", "PID", "keep this process"},
    {"label", "KEY=VALUE", "keep samples with this label"},
    {"from", "DURATION", "keep samples from this time since the start, such as 10s"},
    {"to", "DURATION", "keep samples before this time since the start"},
    {"skip", "10%|5s|1000", "drop a warm-up: a share of the samples, a time, or a count"},
    {"state", "running|idle|gil|cpu|gil-wait|exception|gc",
     "keep samples in this state; running means holding the GIL or on a CPU"},
    {"focus", "REGEX", "keep samples that pass through a matching function"},
    {"ignore", "REGEX", "drop samples that pass through a matching function"},
    {"hide", "REGEX", "remove matching functions, and give their time to the caller"},
    {"app", NULL, "hide standard libraries, runtimes, dependencies and bare addresses"},
    {"merge-threads", NULL, "treat all threads as one"},
    {"no-lines", NULL, "treat all lines of a function as one"},
    {"reverse", NULL, "turn stacks upside down, so that the innermost frames are the roots"},
    {"strip-prefix", "PATH", "remove this directory from the start of paths"},
    {0}};

const reel_option *reel_filter_options(void) {
    return options;
}

reel_status reel_compile_pattern(regex_t *pattern, const char *option, const char *text,
                                 reel_error *error) {
    int result = regcomp(pattern, text, REG_EXTENDED | REG_NOSUB);
    if (result == 0)
        return REEL_OK;
    if (result == REG_ESPACE)
        return reel_fail_memory(error);
    char cause[128];
    (void)regerror(result, pattern, cause, sizeof cause);
    return reel_fail(error, REEL_ERROR_ARGUMENT, "--%s: '%s' is not a regular expression: %s",
                     option, text, cause);
}

bool reel_pattern_matches(const regex_t *pattern, reel_string name) {
#ifdef REG_STARTEND /* reads past a NUL in the name */
    return regexec(pattern, name.data, 1, &(regmatch_t){0, (regoff_t)name.length}, REG_STARTEND) ==
           0;
#else
    return regexec(pattern, name.data, 0, NULL, 0) == 0;
#endif
}

bool reel_rules_match(reel_filter_rules *rules, reel_rule_kind kind, reel_string name) {
    bool any = false;
    for (size_t i = 0; i < rules->count; i++)
        if (rules->items[i].kind == kind && reel_pattern_matches(&rules->items[i].pattern, name))
            any = rules->items[i].matched = true;
    return any;
}

static bool has_pattern(reel_rule_kind kind) {
    return kind == REEL_RULE_FOCUS || kind == REEL_RULE_IGNORE || kind == REEL_RULE_HIDE;
}

static reel_status parse_state(reel_rule *rule, reel_error *error) {
    static const char *const names[REEL_WHEN_KINDS] = {"running",  "idle",      "gil", "cpu",
                                                       "gil-wait", "exception", "gc"};
    for (rule->number = 0; rule->number < REEL_WHEN_KINDS; rule->number++)
        if (strcmp(rule->text, names[rule->number]) == 0)
            return REEL_OK;
    return reel_fail(error, REEL_ERROR_ARGUMENT,
                     "--state: '%s' is not one of running, idle, gil, cpu, gil-wait, exception, gc",
                     rule->text);
}

static reel_status parse_start(reel_filter_rules *rules, const reel_rule *rule, reel_error *error) {
    int64_t start = 0;
    REEL_TRY(reel_prefix_error(error, reel_parse_duration(rule->text, &start, error), "--from"));
    rules->from_ns = start > rules->from_ns ? start : rules->from_ns;
    return REEL_OK;
}

static reel_status parse_skip(reel_filter_rules *rules, const reel_rule *rule, reel_error *error) {
    reel_string text = reel_text(rule->text);
    if (rule->is_number && rule->number <= INT64_MAX)
        rules->skip_samples = (int64_t)rule->number;
    else if (reel_ends_with(text, "%") ? !reel_parse_decimal(reel_slice(text, 0, text.length - 1),
                                                             4, &rules->skip_millionths) ||
                                             rules->skip_millionths > 1000000
                                       : parse_start(rules, rule, NULL) != REEL_OK)
        return reel_fail(error, REEL_ERROR_ARGUMENT,
                         "--skip: '%s' is not a share, a time or a count, such as 10%%, 5s or 1000",
                         rule->text);
    return REEL_OK;
}

static reel_status parse_rule(reel_filter_rules *rules, reel_rule *rule, reel_error *error) {
    const char *name = options[rule->kind].name;
    rule->is_number = reel_parse_unsigned(reel_text(rule->text), &rule->number);
    if (has_pattern(rule->kind))
        return reel_compile_pattern(&rule->pattern, name, rule->text, error);
    switch (rule->kind) {
    case REEL_RULE_PROCESS:
        return rule->is_number ? REEL_OK
                               : reel_fail(error, REEL_ERROR_ARGUMENT,
                                           "--process: '%s' is not a process id", rule->text);
    case REEL_RULE_LABEL:
        return strchr(rule->text, '=') ? REEL_OK
                                       : reel_fail(error, REEL_ERROR_ARGUMENT,
                                                   "--label: '%s' is not KEY=VALUE", rule->text);
    case REEL_RULE_FROM:
        return parse_start(rules, rule, error);
    case REEL_RULE_TO:
        return reel_prefix_error(error, reel_parse_duration(rule->text, &rules->to_ns, error),
                                 "--to");
    case REEL_RULE_SKIP:
        return parse_skip(rules, rule, error);
    case REEL_RULE_STATE:
        return parse_state(rule, error);
    default:
        return REEL_OK;
    }
}

static reel_status parse_all(reel_filter_rules *rules, const reel_pair *filters,
                             reel_error *error) {
    size_t count = 0;
    while (filters && filters[count].key)
        count++;
    rules->from_ns = INT64_MIN;
    rules->to_ns = INT64_MAX;
    rules->items = reel_calloc(count, sizeof *rules->items);
    if (!rules->items)
        return reel_fail_memory(error);
    for (; rules->count < count; rules->count++) {
        const reel_pair *filter = &filters[rules->count];
        reel_rule *rule = &rules->items[rules->count];
        while (rule->kind < REEL_RULE_KINDS && strcmp(options[rule->kind].name, filter->key) != 0)
            rule->kind++;
        if (rule->kind == REEL_RULE_KINDS)
            return reel_fail(error, REEL_ERROR_ARGUMENT, "'%s' is not a filter", filter->key);
        rule->text = filter->value && options[rule->kind].argument ? filter->value : "";
        REEL_TRY(parse_rule(rules, rule, error));
        rules->kinds |= REEL_RULE_BIT(rule->kind);
    }
    if (rules->from_ns >= rules->to_ns)
        return reel_fail(error, REEL_ERROR_ARGUMENT, "--to must be later than --from and --skip");
    return REEL_OK;
}

reel_filter_rules *reel_filter_rules_parse(const reel_pair *filters, reel_error *error) {
    reel_filter_rules *rules = calloc(1, sizeof *rules);
    if ((rules ? parse_all(rules, filters, error) : reel_fail_memory(error)) == REEL_OK)
        return rules;
    reel_filter_rules_free(rules);
    return NULL;
}

void reel_filter_rules_free(reel_filter_rules *rules) {
    if (!rules)
        return;
    for (size_t i = 0; i < rules->count; i++)
        if (has_pattern(rules->items[i].kind))
            regfree(&rules->items[i].pattern);
    free(rules->items);
    free(rules);
}
