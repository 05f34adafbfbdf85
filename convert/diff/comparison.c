#include "convert/diff/comparison.h"

#include "convert/core/settings.h"
#include "convert/diff/match.h"
#include "convert/text/quantity.h"
#include "format/io/sink.h"

typedef struct {
    reel_collector collector;
    reel_profile profiles[REEL_SIDES];
    int side; /* being replayed */
    reel_comparison comparison;
    reel_remap remaps[REEL_SIDES];
    uint32_t *matches;
    double fail_above; /* negative if not asked for */
} comparing;

double reel_share(const reel_comparison *comparison, int side, int64_t weight) {
    int64_t total = comparison->sides[side].profile->weight;
    return total ? 100 * (double)weight / (double)total : 0;
}

double reel_change(const reel_comparison *comparison, int64_t before, int64_t after) {
    return reel_share(comparison, REEL_AFTER, after) - reel_share(comparison, REEL_BEFORE, before);
}

bool reel_is_noise(const reel_comparison *comparison, int64_t before, int64_t after) {
    const reel_profile *first = comparison->sides[REEL_BEFORE].profile;
    const reel_profile *second = comparison->sides[REEL_AFTER].profile;
    double change = reel_change(comparison, before, after) / 100;
    if ((first->metadata.metrics[0].flags | second->metadata.metrics[0].flags) &
            REEL_METRIC_IMPLIED ||
        first->samples <= 0 || second->samples <= 0)
        return change == 0; /* with no counts there is no estimate of the noise */
    double n1 = (double)first->samples;
    double n2 = (double)second->samples;
    double pooled = (reel_share(comparison, REEL_BEFORE, before) * n1 +
                     reel_share(comparison, REEL_AFTER, after) * n2) /
                    (100 * (n1 + n2));
    return change == 0 || change * change <= 9 * pooled * (1 - pooled) * (1 / n1 + 1 / n2);
}

static uint32_t map_earlier_frame(reel_remap *remap, uint32_t frame) {
    comparing *state = remap->context;
    uint32_t later = state->matches[frame];
    return later ? reel_remap_frame(&state->remaps[REEL_AFTER], later)
                 : reel_remap_copy_frame(remap, frame);
}

static reel_status join_stacks(comparing *state, reel_error *error) {
    reel_tables *tables = &state->comparison.tables;
    for (int side = REEL_AFTER; side >= REEL_BEFORE; side--)
        for (size_t row = 0; row < state->profiles[side].rows.count; row++)
            (void)reel_remap_stack(&state->remaps[side],
                                   state->profiles[side].rows.items[row].stack);
    REEL_TRY(reel_tables_check(tables, error));
    for (int side = 0; side < REEL_SIDES; side++) {
        const reel_profile *profile = &state->profiles[side];
        reel_weights *stacks = state->comparison.sides[side].stacks =
            reel_calloc(tables->stacks.count, sizeof *stacks);
        if (!stacks)
            return reel_fail_memory(error);
        for (size_t row = 0; row < profile->rows.count; row++)
            stacks[reel_remap_stack(&state->remaps[side], profile->rows.items[row].stack)].self +=
                reel_profile_weight(profile, row);
        reel_sum_totals(tables, stacks);
    }
    return REEL_OK;
}

/* No two functions of one side become the same one, so each side is weighed in its own tree. */
static reel_status join_functions(comparing *state, reel_error *error) {
    const reel_tables *tables = &state->comparison.tables;
    for (int side = REEL_AFTER; side >= REEL_BEFORE; side--)
        for (uint32_t frame = 1; frame < state->profiles[side].tables.frames.count; frame++)
            (void)reel_remap_frame(&state->remaps[side], frame);
    REEL_TRY(reel_tables_check(tables, error));
    for (int side = 0; side < REEL_SIDES; side++) {
        const reel_profile *profile = &state->profiles[side];
        reel_weights *own = reel_weigh_frames(profile, profile->metadata.info.metric);
        reel_weights *joined = state->comparison.sides[side].functions =
            own ? reel_calloc(tables->frames.count, sizeof *joined) : NULL;
        for (uint32_t frame = 1; joined && frame < profile->tables.frames.count; frame++)
            joined[reel_remap_frame(&state->remaps[side], frame)] = own[frame];
        free(own);
        if (!joined)
            return reel_fail_memory(error);
    }
    return REEL_OK;
}

static reel_status join(comparing *state, bool with_stacks, reel_error *error) {
    reel_tables *tables = &state->comparison.tables;
    REEL_TRY(reel_tables_reset(tables, error));
    state->matches = reel_match_functions(&state->profiles[REEL_BEFORE].tables,
                                          &state->profiles[REEL_AFTER].tables);
    if (!state->matches)
        return reel_fail_memory(error);
    state->remaps[REEL_BEFORE] =
        (reel_remap){.to = tables, .map_frame = map_earlier_frame, .context = state};
    state->remaps[REEL_AFTER] = (reel_remap){.to = tables};
    for (int side = 0; side < REEL_SIDES; side++) {
        state->comparison.sides[side].profile = &state->profiles[side];
        REEL_TRY(reel_remap_attach(&state->remaps[side], &state->profiles[side].tables, error));
    }
    if (with_stacks)
        REEL_TRY(join_stacks(state, error));
    return join_functions(state, error);
}

static void judge(const comparing *state) {
    const reel_comparison *comparison = &state->comparison;
    const reel_output_context *context = comparison->context;
    for (uint32_t frame = 1; frame < comparison->tables.frames.count; frame++) {
        int64_t before = comparison->sides[REEL_BEFORE].functions[frame].self;
        int64_t after = comparison->sides[REEL_AFTER].functions[frame].self;
        if (reel_change(comparison, before, after) <= state->fail_above ||
            reel_is_noise(comparison, before, after))
            continue;
        context->outcome->flags |= REEL_OUTCOME_REGRESSED;
        reel_warn(context->warn, context->user,
                  "%.300s grew from %.1f%% to %.1f%% of self time, by more than %g points",
                  reel_name_of(&comparison->tables, frame).data,
                  reel_share(comparison, REEL_BEFORE, before),
                  reel_share(comparison, REEL_AFTER, after), state->fail_above);
    }
}

static bool is_time_like(const reel_info *info) {
    return reel_metric_is_samples(&info->metrics[info->metric]) ||
           reel_metric_seconds(info, info->metric) > 0;
}

static reel_status check_comparable(const comparing *state, const reel_info *after,
                                    reel_error *error) {
    const reel_output_context *context = state->comparison.context;
    const reel_info *before = &state->profiles[REEL_BEFORE].metadata.info;
    const reel_metric *first = &before->metrics[before->metric];
    const reel_metric *second = &after->metrics[after->metric];
    bool counts_time = is_time_like(before) && is_time_like(after);
    if (!counts_time && strcmp(reel_unit_name(first), reel_unit_name(second)) != 0)
        return reel_fail(error, REEL_ERROR_UNSUPPORTED,
                         "cannot compare %s, which measures %s (%s), with %s, which measures %s "
                         "(%s); --metric picks one that they share",
                         context->baseline_name, first->name, first->unit, context->input_name,
                         second->name, second->unit);
    if (!counts_time && strcmp(first->name, second->name) != 0)
        reel_warn(context->warn, context->user, "%s measures %s but %s measures %s",
                  context->baseline_name, first->name, context->input_name, second->name);
    if (before->mode && after->mode && before->mode != after->mode)
        reel_warn(
            context->warn, context->user,
            "%s is a %s capture but %s is a %s capture, so their shares measure different things",
            context->baseline_name, reel_mode_name(before->mode), context->input_name,
            reel_mode_name(after->mode));
    return REEL_OK;
}

static reel_status comparing_begin(void *self, const reel_info *info, reel_error *error) {
    comparing *state = self;
    if (state->side == REEL_AFTER)
        REEL_TRY(check_comparable(state, info, error));
    return reel_profile_begin(&state->profiles[state->side], info, error);
}

static reel_status comparing_samples(void *self, const reel_tables *tables, const reel_batch *batch,
                                     reel_error *error) {
    comparing *state = self;
    return reel_profile_samples(&state->profiles[state->side], tables, batch, error);
}

static reel_status comparing_retire(void *self, const reel_tables *tables, reel_error *error) {
    comparing *state = self;
    return reel_profile_retire(&state->profiles[state->side], tables, error);
}

static reel_status comparing_finish(void *self, const reel_info *info, reel_error *error) {
    comparing *state = self;
    const reel_output_context *context = state->comparison.context;
    reel_profile *profile = &state->profiles[state->side];
    REEL_TRY(reel_profile_finish(profile, info, error));
    /* A gate must not pass, or fail, because one recording came out empty. */
    if (state->fail_above >= 0 && !profile->weight)
        return reel_fail(error, REEL_ERROR_UNSUPPORTED,
                         "%s: no samples to compare for --fail-above",
                         state->side == REEL_BEFORE ? context->baseline_name : context->input_name);
    if (state->fail_above >= 0 && info->metrics[0].flags & REEL_METRIC_IMPLIED)
        reel_warn(context->warn, context->user,
                  "%s has no sample counts, so no change can be told from noise",
                  state->side == REEL_BEFORE ? context->baseline_name : context->input_name);
    if (state->side++ == REEL_BEFORE)
        return REEL_OK;
    const reel_comparison_report *report = context->format->data;
    REEL_TRY(join(state, report->shows_stacks, error));
    if (state->fail_above >= 0 && !(context->outcome->flags & REEL_OUTCOME_REGRESSED))
        judge(state);
    return report->render(&state->comparison, &context->sink->buffer, error);
}

static void comparing_destroy(void *self) {
    comparing *state = self;
    for (int side = 0; side < REEL_SIDES; side++) {
        reel_profile_free(&state->profiles[side]);
        reel_remap_free(&state->remaps[side]);
        free(state->comparison.sides[side].stacks);
        free(state->comparison.sides[side].functions);
    }
    reel_tables_free(&state->comparison.tables);
    free(state->matches);
    free(state);
}

static reel_status configure(comparing *state, const reel_output_context *context,
                             reel_error *error) {
    const reel_comparison_report *report = context->format->data;
    state->fail_above = -1;
    if (reel_pair_value(context->settings, "fail-above"))
        REEL_TRY(reel_read_percent(context->settings, "fail-above", &state->fail_above, error));
    state->comparison.context = context;
    for (int side = 0; side < REEL_SIDES; side++)
        REEL_TRY(
            reel_profile_init(&state->profiles[side], &(reel_profile_shape){0}, context, error));
    return report->configure ? report->configure(context, error) : REEL_OK;
}

const reel_collector *reel_comparison_create(const reel_output_context *context,
                                             reel_error *error) {
    comparing *state = calloc(1, sizeof *state);
    if (!state) {
        (void)reel_fail_memory(error);
        return NULL;
    }
    state->collector = (reel_collector){.size = sizeof(reel_collector),
                                        .self = state,
                                        .needs = REEL_COLUMN_STACKS,
                                        .begin = comparing_begin,
                                        .samples = comparing_samples,
                                        .retire = comparing_retire,
                                        .finish = comparing_finish,
                                        .destroy = comparing_destroy};
    if (configure(state, context, error) == REEL_OK)
        return &state->collector;
    comparing_destroy(state);
    return NULL;
}
