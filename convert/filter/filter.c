#include "convert/filter/filter.h"

#include "convert/filter/demangle.h"
#include "convert/filter/remains.h"
#include "convert/filter/rewrite.h"
#include "convert/filter/spool.h"
#include "format/base/text.h"
#include "format/model/whole.h"

typedef struct {
    const reel_filtered_replay *replay;
    reel_reader *reader; /* the replay's own, or one of the spool */
    reel_spooled_input spool;
    reel_demangler demangler;
    reel_selector selector;
    reel_rewriter rewriter;
    reel_remains remains;
    reel_info info; /* as the collector sees it */
    bool has_begun;
} filter_state;

static const char *input_name(const reel_filtered_replay *replay) {
    if (replay->paths[1])
        return "the merged inputs";
    return reel_input_name(replay->paths[0]);
}

static uint64_t count_samples(const reel_batch *batch) {
    uint64_t samples = 0;
    for (size_t row = 0; row < batch->count; row++)
        samples += (uint64_t)batch->counts[row];
    return samples;
}

static bool wants_capture(void *rules, const reel_info *capture) {
    return !reel_judge_capture(rules, capture).failed && reel_dates_may_keep(rules, capture);
}

static bool may_want_properties(void *rules, const reel_pair *properties) {
    return !reel_judge_properties(rules, properties).failed;
}

static bool looks_ahead(const reel_filter_rules *rules) {
    return rules->skip_samples || rules->skip_millionths || reel_has_rule(rules, REEL_RULE_APP);
}

void reel_hint_filters(reel_filter_rules *rules, reel_reader_hints *hints) {
    if (reel_has_rule(rules, REEL_RULE_WHERE) || rules->has_dates) {
        hints->wants = wants_capture;
        hints->may_want = may_want_properties;
        hints->context = rules;
    }
    hints->waits_its_turn |= looks_ahead(rules);
    hints->assumes_alike &= !looks_ahead(rules);
}

/* A spool must not pass for the input's format. */
static const reel_info *with_own_format(filter_state *state, const reel_info *info) {
    state->info = *info;
    state->info.format = reel_reader_info(state->replay->reader)->format;
    return &state->info;
}

static reel_status filter_begin(void *self, const reel_info *info, reel_error *error) {
    filter_state *state = self;
    const reel_collector *next = state->replay->collector;
    REEL_TRY(reel_remains_begin(&state->remains, &info, error));
    REEL_TRY(next->begin(next->self, with_own_format(state, info), error));
    state->has_begun = true;
    return REEL_OK;
}

static reel_status filter_samples(void *self, const reel_tables *tables, const reel_batch *batch,
                                  reel_error *error) {
    filter_state *state = self;
    reel_filter_rules *rules = state->replay->rules;
    const reel_collector *next = state->replay->collector;
    if (reel_has_rule(rules, REEL_RULE_WHERE) && reel_reader_is_assuming(state->reader) &&
        reel_judge_capture(rules, batch->capture_info).passed != rules->key_bits)
        return reel_fail(error, REEL_ERROR_UNSUPPORTED, "conditions on labels take a first look");
    reel_batch kept = *batch;
    if (reel_has_rule(rules, REEL_RULE_DEMANGLE))
        REEL_TRY(reel_demangle(&state->demangler, &tables, &kept, error));
    REEL_TRY(reel_select(&state->selector, tables, next->needs, &kept, error));
    REEL_TRY(reel_rewrite(&state->rewriter, &tables, next->needs, &kept, error));
    uint64_t samples = count_samples(batch);
    state->replay->outcome->samples += samples;
    if (kept.counts != batch->counts)
        samples = count_samples(&kept);
    state->replay->outcome->kept_samples += samples;
    bool is_listed = false;
    REEL_TRY(reel_remains_add(&state->remains, &kept, samples, &is_listed, error));
    return is_listed ? next->samples(next->self, tables, &kept, error) : REEL_OK;
}

static reel_status filter_retire(void *self, const reel_tables *tables, reel_error *error) {
    filter_state *state = self;
    const reel_collector *next = state->replay->collector;
    bool demangles = reel_has_rule(state->replay->rules, REEL_RULE_DEMANGLE);
    tables = demangles ? &state->demangler.tables : tables;
    REEL_TRY(
        next->retire(next->self, state->rewriter.active ? &state->rewriter.tables : tables, error));
    if (demangles)
        REEL_TRY(reel_demangler_forget(&state->demangler, error));
    reel_selector_forget(&state->selector);
    return reel_rewriter_forget(&state->rewriter, error);
}

static void warn_of_captures(const filter_state *state, const reel_info *whole) {
    const reel_filtered_replay *replay = state->replay;
    const char *objection = NULL;
    reel_mention left_out = {0};
    reel_mention unplaced = {0};
    reel_mention earlier = {0};
    bool times_matter = (replay->collector->needs & REEL_COLUMN_TIMES && replay->shows_times) ||
                        state->selector.is_cut;
    for (uint32_t i = 0; i < whole->capture_count; i++) {
        const reel_info *capture = whole->captures[i];
        const char *own = reel_selector_objection(&state->selector, capture);
        if (reel_capture_is_empty(capture) || capture->flags & REEL_CAPTURE_ALTERNATIVE)
            continue;
        if (state->selector.expects_more && replay->rules->has_durations &&
            capture->start_ns + capture->shift_ns < whole->start_ns)
            reel_mention_capture(&earlier, capture);
        if (own && objection != own)
            reel_warn_of_mention(&left_out, objection, replay->options);
        objection = own ? own : objection;
        if (own)
            reel_mention_capture(&left_out, capture);
        else if (times_matter && whole->capture_count > 1 && !capture->unix_start_ns &&
                 (whole->columns & REEL_COLUMN_TIMES || whole->unix_start_ns))
            reel_mention_capture(&unplaced, capture);
    }
    reel_warn_of_mention(&left_out, objection, replay->options);
    reel_warn_of_mention(&unplaced,
                         "not aligned in time with the rest, for having no wall clock, which "
                         "--start gives",
                         replay->options);
    reel_warn_of_mention(&earlier,
                         "durations count from the start of a stream's first capture, though "
                         "these started before it",
                         replay->options);
    reel_warn_of_mention(&replay->rules->undated,
                         "left out, for having no wall clock, which --start gives",
                         replay->options);
}

static void warn_of_no_match(const reel_filtered_replay *replay, const reel_info *whole) {
    const uint32_t matching = REEL_RULE_BIT(REEL_RULE_THREAD) | REEL_RULE_BIT(REEL_RULE_PROCESS) |
                              REEL_RULE_BIT(REEL_RULE_LABEL) | REEL_RULE_BIT(REEL_RULE_WHERE) |
                              REEL_RULE_BIT(REEL_RULE_FOCUS) | REEL_RULE_BIT(REEL_RULE_IGNORE) |
                              REEL_RULE_BIT(REEL_RULE_HIDE) |
                              REEL_RULE_BIT(REEL_RULE_STRIP_PREFIX) |
                              REEL_RULE_BIT(REEL_RULE_ROOT) | REEL_RULE_BIT(REEL_RULE_RENAME);
    const reel_reader_options *options = replay->options;
    bool explained = false;
    for (size_t i = 0; i < replay->rules->count; i++) {
        reel_rule *rule = &replay->rules->items[i];
        if (!rule->matched && matching & REEL_RULE_BIT(rule->kind)) {
            reel_warn(
                options->warn, options->user, "%s: --%s %s matches nothing%s", input_name(replay),
                reel_filter_options()[rule->kind].name, rule->text,
                rule->kind == REEL_RULE_PROCESS
                    ? "; not every format records process ids, and a lone id is read as a thread's"
                : replay->rules->count > 1 && rule->kind >= REEL_RULE_HIDE
                    ? " that the other filters left"
                    : "");
            explained = true;
        }
        rule->matched = false;
    }
    if (!explained && (replay->outcome->samples || !whole->capture_count) &&
        !replay->outcome->kept_samples)
        reel_warn(options->warn, options->user, "%s: the filters match nothing: no sample is left",
                  input_name(replay));
}

static reel_status filter_finish(void *self, const reel_info *info, reel_error *error) {
    filter_state *state = self;
    const reel_filtered_replay *replay = state->replay;
    replay->outcome->samples = info->samples;
    if (!state->remains.drops_rows)
        replay->outcome->kept_samples = info->samples;
    if (reel_reader_flags(replay->reader) & REEL_READER_INCOMPLETE)
        replay->outcome->flags |= REEL_OUTCOME_INCOMPLETE;
    warn_of_captures(state, info);
    warn_of_no_match(replay, info);
    if (reel_has_rule(replay->rules, REEL_RULE_DEMANGLE) && !state->demangler.found_any)
        reel_warn(replay->options->warn, replay->options->user,
                  "%s: --demangle finds no mangled name", input_name(replay));
    REEL_TRY(reel_remains_finish(&state->remains, &info, error));
    state->has_begun = false;
    return replay->collector->finish(replay->collector->self, with_own_format(state, info), error);
}

static reel_status look_ahead(filter_state *state, reel_error *error) {
    const reel_filtered_replay *replay = state->replay;
    reel_rereadable input = {replay->paths, *replay->options, reel_reader_info(state->reader),
                             *replay->hints};
    if (reel_needs_spool(replay->reader, replay->paths)) {
        REEL_TRY(reel_spool_input(&state->spool, replay->reader, &input, error));
        state->reader = state->spool.reader;
    }
    input.options.warn = NULL; /* the real pass says it all once */
    if (replay->rules->skip_samples || replay->rules->skip_millionths)
        REEL_TRY(reel_survey_warm_up(&input, replay->rules, &state->selector.cutoff, error));
    if (!reel_has_rule(replay->rules, REEL_RULE_APP))
        return REEL_OK;
    REEL_TRY(reel_survey_application(&input, &state->rewriter.app_only, error));
    if (!state->rewriter.app_only)
        reel_warn(replay->options->warn, replay->options->user,
                  "%s: --app finds no application code, so everything is shown",
                  input_name(replay));
    return REEL_OK;
}

/* Times are placed by all the starts, and a collector that streams cannot start again. */
static bool can_assume(const reel_filtered_replay *replay) {
    const reel_collector *collector = replay->collector;
    return collector->flags & REEL_COLLECTOR_ADDS_UP && !(collector->needs & REEL_COLUMN_TIMES) &&
           !replay->rules->has_dates && !replay->rules->has_durations;
}

static reel_status start(filter_state *state, reel_error *error) {
    const reel_filtered_replay *replay = state->replay;
    reel_filter_rules *rules = state->selector.rules = state->rewriter.rules = replay->rules;
    state->reader = replay->reader;
    state->selector.cutoff.time_ns = INT64_MIN;
    state->rewriter.options = replay->options;
    state->rewriter.outcome = replay->outcome;
    replay->outcome->samples = replay->outcome->kept_samples = 0;
    if (!can_assume(replay))
        REEL_TRY(reel_reader_stop_assuming(state->reader, error));
    if (!reel_reader_info(state->reader)->capture_count && rules->undated.count)
        return reel_fail(error, REEL_ERROR_UNSUPPORTED,
                         "%s: a date in --from or --to needs a wall clock, which this input does "
                         "not record; --start gives one",
                         rules->undated.names[0]);
    if (looks_ahead(rules)) {
        reel_mention undated = rules->undated; /* which each pass would count again */
        REEL_TRY(look_ahead(state, error));
        rules->undated = state->spool.reader ? rules->undated : undated;
    }
    const reel_info *info = reel_reader_info(state->reader);
    state->selector.expects_more =
        reel_reader_flags(state->reader) & REEL_READER_STREAM && !replay->hints->stores_pipes;
    state->selector.expects_alternatives = replay->options->flags & REEL_READ_ALTERNATIVES;
    REEL_TRY(reel_prefix_error(error, reel_selector_start(&state->selector, info, error),
                               input_name(replay)));
    REEL_TRY(reel_rewriter_start(&state->rewriter, info, error));
    state->remains.selector = &state->selector;
    state->remains.drops_rows = state->selector.columns || state->rewriter.active;
    return REEL_OK;
}

static reel_status run(filter_state *state, reel_error *error) {
    const reel_filtered_replay *replay = state->replay;
    const reel_selector *selector = &state->selector;
    const reel_windows *windows = &selector->windows;
    REEL_TRY(start(state, error));
    uint32_t needs = selector->columns;
    if (selector->is_cut && windows->count)
        reel_reader_prefer_times(state->reader, windows->items[0].from_ns,
                                 windows->items[windows->count - 1].to_ns);
    /* A preferred range gives times enough. Gaps in it, or splitting one instant, take exact ones.
     */
    if (selector->is_cut && windows->count == 1 && !selector->cutoff.ties)
        needs &= ~(uint32_t)REEL_COLUMN_TIMES;
    reel_collector collector = {.size = sizeof collector,
                                .self = state,
                                .needs = replay->collector->needs | needs,
                                .begin = filter_begin,
                                .samples = filter_samples,
                                .retire = filter_retire,
                                .finish = filter_finish,
                                .flags = replay->collector->flags};
    if (!(selector->columns & REEL_COLUMN_TIMES))
        collector.time_resolution = replay->collector->time_resolution;
    if (state->remains.drops_rows)
        collector.flags &= ~(uint64_t)REEL_COLLECTOR_LISTS_CAPTURES;
    if (reel_has_rule(replay->rules, REEL_RULE_DEMANGLE))
        REEL_TRY(reel_demangler_start(&state->demangler, collector.needs,
                                      replay->options->max_memory, error));
    reel_status status = reel_replay(state->reader, &collector, error);
    if (status != REEL_ERROR_CANCELLED || !state->has_begun || !replay->stopped)
        return status;
    const reel_info *info = reel_reader_info(state->reader);
    REEL_TRY(reel_remains_finish(&state->remains, &info, error));
    REEL_TRY(replay->stopped(replay->collector->self, with_own_format(state, info), error));
    return status;
}

reel_status reel_replay_filtered(const reel_filtered_replay *replay, reel_error *error) {
    filter_state *state = calloc(1, sizeof *state);
    if (!state)
        return reel_fail_memory(error);
    state->replay = replay;
    reel_status status = run(state, error);
    reel_spooled_input_close(&state->spool);
    reel_selector_free(&state->selector);
    reel_demangler_free(&state->demangler);
    reel_rewriter_free(&state->rewriter);
    reel_remains_free(&state->remains);
    free(state);
    return status;
}
