#include "convert/tree/report.h"

#include <inttypes.h>

typedef struct {
    reel_profile profile; /* first, as it is the collector's `self` */
    reel_collector collector;
    const reel_report *report;
} report_state;

void reel_note_frameless(const reel_output_context *context, int64_t samples) {
    if (samples)
        reel_warn(context->warn, context->user,
                  "left out %" PRId64 " sample%s with no frames outside the profiler", samples,
                  samples == 1 ? "" : "s");
}

static reel_status check_depths(const reel_profile *profile, reel_error *error) {
    reel_excess excess = {0};
    for (size_t row = 0; row < profile->rows.count; row++)
        reel_count_stack(&excess,
                         reel_node_at(&profile->tables, profile->rows.items[row].stack)->depth, 0);
    return reel_check_excess(&excess, error);
}

static reel_status report_finish(void *self, const reel_info *info, reel_error *error) {
    report_state *state = self;
    reel_profile *profile = &state->profile;
    const reel_output_context *context = profile->context;
    const reel_report *report = state->report;
    REEL_TRY(reel_profile_finish(profile, info, error));
    if (report->lists_stacks)
        REEL_TRY(check_depths(profile, error));
    REEL_TRY(report->render(profile, &context->sink->buffer, error));
    if (!(context->format->flags & REEL_FORMAT_REPORT)) {
        reel_note_frameless(context, profile->frameless_samples);
        REEL_TRY(reel_note_aggregate(context, info, error));
    }
    return REEL_OK;
}

static void report_destroy(void *self) {
    report_state *state = self;
    reel_profile_free(&state->profile);
    free(state);
}

const reel_collector *reel_report_collector(const reel_report *report,
                                            const reel_output_context *context, reel_error *error) {
    reel_profile_shape shape = report->shape;
    if (report->configure && report->configure(context, &shape, error) != REEL_OK)
        return NULL;
    report_state *state = calloc(1, sizeof *state);
    if (!state) {
        (void)reel_fail_memory(error);
        return NULL;
    }
    if (reel_profile_init(&state->profile, &shape, context, error) != REEL_OK) {
        report_destroy(state);
        return NULL;
    }
    state->report = report;
    state->collector = reel_profile_collector(&state->profile);
    state->collector.samples = report->add ? report->add : state->collector.samples;
    state->collector.finish = report_finish;
    state->collector.destroy = report_destroy;
    return &state->collector;
}

const reel_collector *reel_report_create(const reel_output_context *context, reel_error *error) {
    return reel_report_collector(context->format->data, context, error);
}
