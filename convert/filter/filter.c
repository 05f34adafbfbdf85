#include "convert/filter/filter.h"

#include "convert/filter/rewrite.h"
#include "convert/filter/spool.h"
#include "format/base/text.h"
#include "reader/core/hints.h"

typedef struct {
    const reel_filtered_replay *replay;
    reel_reader *reader; /* the replay's own, or one of the spool */
    reel_spooled_input spool;
    reel_selector selector;
    reel_rewriter rewriter;
    reel_info info; /* as the collector sees it */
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

static const reel_info *filtered_info(filter_state *state, const reel_info *info) {
    state->info = *info;
    state->info.format = reel_reader_info(state->replay->reader)->format;
    if (reel_has_rule(state->replay->rules, REEL_RULE_MERGE_THREADS))
        state->info.columns &= ~(uint32_t)REEL_COLUMN_THREADS;
    const reel_filter_rules *rules = state->replay->rules;
    double from = rules->from_ns > 0 ? (double)rules->from_ns / 1e9 : 0;
    double to = (double)rules->to_ns / 1e9 < info->duration_seconds ? (double)rules->to_ns / 1e9
                                                                    : info->duration_seconds;
    state->info.duration_seconds = to > from ? to - from : 0;
    return &state->info;
}

static reel_status filter_begin(void *self, const reel_info *info, reel_error *error) {
    filter_state *state = self;
    const reel_collector *next = state->replay->collector;
    return next->begin(next->self, filtered_info(state, info), error);
}

static reel_status filter_samples(void *self, const reel_tables *tables, const reel_batch *batch,
                                  reel_error *error) {
    filter_state *state = self;
    const reel_collector *next = state->replay->collector;
    reel_batch kept = *batch;
    REEL_TRY(reel_select(&state->selector, tables, next->needs, &kept, error));
    REEL_TRY(reel_rewrite(&state->rewriter, &tables, next->needs, &kept, error));
    uint64_t samples = count_samples(batch);
    state->replay->outcome->samples += samples;
    if (kept.counts != batch->counts)
        samples = count_samples(&kept);
    state->replay->outcome->kept_samples += samples;
    return next->samples(next->self, tables, &kept, error);
}

static reel_status filter_retire(void *self, const reel_tables *tables, reel_error *error) {
    filter_state *state = self;
    const reel_collector *next = state->replay->collector;
    REEL_TRY(
        next->retire(next->self, state->rewriter.active ? &state->rewriter.tables : tables, error));
    reel_selector_forget(&state->selector);
    return reel_rewriter_forget(&state->rewriter, error);
}

static void warn_of_no_match(const reel_filtered_replay *replay) {
    const uint32_t matching = REEL_RULE_BIT(REEL_RULE_THREAD) | REEL_RULE_BIT(REEL_RULE_PROCESS) |
                              REEL_RULE_BIT(REEL_RULE_LABEL) | REEL_RULE_BIT(REEL_RULE_FOCUS) |
                              REEL_RULE_BIT(REEL_RULE_IGNORE) | REEL_RULE_BIT(REEL_RULE_HIDE) |
                              REEL_RULE_BIT(REEL_RULE_STRIP_PREFIX);
    const reel_reader_options *options = replay->options;
    bool explained = false;
    for (size_t i = 0; i < replay->rules->count; i++) {
        reel_rule *rule = &replay->rules->items[i];
        if (!rule->matched && matching & REEL_RULE_BIT(rule->kind)) {
            reel_warn(options->warn, options->user, "%s: --%s %s matches nothing%s",
                      input_name(replay), reel_filter_options()[rule->kind].name, rule->text,
                      rule->kind == REEL_RULE_PROCESS ? "; not every format records process ids"
                      : replay->rules->count > 1 && rule->kind >= REEL_RULE_HIDE
                          ? " that the other filters left"
                          : "");
            explained = true;
        }
        rule->matched = false;
    }
    if (!explained && replay->outcome->samples && !replay->outcome->kept_samples)
        reel_warn(options->warn, options->user, "%s: the filters match nothing: no sample is left",
                  input_name(replay));
}

static reel_status filter_finish(void *self, const reel_info *info, reel_error *error) {
    filter_state *state = self;
    const reel_filtered_replay *replay = state->replay;
    replay->outcome->samples += reel_reader_skipped_samples(state->reader);
    if (reel_reader_flags(replay->reader) & REEL_READER_INCOMPLETE)
        replay->outcome->flags |= REEL_OUTCOME_INCOMPLETE;
    warn_of_no_match(replay);
    return replay->collector->finish(replay->collector->self, filtered_info(state, info), error);
}

static reel_status look_ahead(filter_state *state, reel_error *error) {
    const reel_filtered_replay *replay = state->replay;
    reel_rereadable input = {replay->paths, *replay->options, reel_reader_info(state->reader)};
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

static reel_status run(filter_state *state, reel_error *error) {
    const reel_filtered_replay *replay = state->replay;
    reel_filter_rules *rules = state->selector.rules = state->rewriter.rules = replay->rules;
    state->reader = replay->reader;
    state->selector.cutoff.time_ns = INT64_MIN;
    state->rewriter.max_memory = replay->options->max_memory;
    replay->outcome->samples = replay->outcome->kept_samples = 0;
    if (rules->skip_samples || rules->skip_millionths || reel_has_rule(rules, REEL_RULE_APP))
        REEL_TRY(look_ahead(state, error));
    const reel_info *info = reel_reader_info(state->reader);
    REEL_TRY(reel_prefix_error(error, reel_selector_start(&state->selector, info, error),
                               input_name(replay)));
    REEL_TRY(reel_rewriter_start(&state->rewriter, info, error));
    reel_reader_prefer_times(state->reader, state->selector.from_ns, state->selector.to_ns);
    /* A preferred range gives times enough. Only splitting one instant takes exact ones. */
    uint32_t needs = state->selector.columns;
    if (!state->selector.cutoff.ties &&
        (state->selector.from_ns != INT64_MIN || state->selector.to_ns != INT64_MAX))
        needs &= ~(uint32_t)REEL_COLUMN_TIMES;
    reel_collector collector = {.size = sizeof collector,
                                .self = state,
                                .needs = replay->collector->needs | needs,
                                .begin = filter_begin,
                                .samples = filter_samples,
                                .retire = filter_retire,
                                .finish = filter_finish};
    if (!(state->selector.columns & REEL_COLUMN_TIMES))
        collector.time_resolution = replay->collector->time_resolution;
    return reel_replay(state->reader, &collector, error);
}

reel_status reel_replay_filtered(const reel_filtered_replay *replay, reel_error *error) {
    filter_state *state = calloc(1, sizeof *state);
    if (!state)
        return reel_fail_memory(error);
    state->replay = replay;
    reel_status status = run(state, error);
    reel_spooled_input_close(&state->spool);
    reel_selector_free(&state->selector);
    reel_rewriter_free(&state->rewriter);
    free(state);
    return status;
}
