#include "reader/sources/jfr/captures.h"

#include <stdio.h>

typedef struct {
    char text[256];
} name_list;

static name_list list_measures(const reel_jfr_survey *survey, reel_jfr_measure left_out) {
    name_list list = {""};
    for (unsigned measure = 0; measure < JFR_MEASURES; measure++) {
        size_t length = strlen(list.text);
        if (survey->names[measure] && measure != left_out)
            (void)snprintf(list.text + length, sizeof list.text - length, "%s%s",
                           length ? ", " : "", survey->names[measure]);
    }
    return list;
}

/* NULL if the options leave it open. Every measure has a count of samples. */
static const char *wanted_name(const reel_source *source) {
    const char *metric = source->options->metric;
    const char *event = reel_source_setting(source, "event");
    return event ? event : metric && strcmp(metric, "samples") != 0 ? metric : NULL;
}

reel_status reel_jfr_choose(const reel_jfr_survey *survey, const reel_source *source,
                            reel_jfr_measure *chosen, reel_error *error) {
    const char *wanted = wanted_name(source);
    for (unsigned measure = 0; measure < JFR_MEASURES; measure++) {
        *chosen = (reel_jfr_measure)measure;
        if (survey->names[measure] && (!wanted || strcmp(wanted, survey->names[measure]) == 0))
            return REEL_OK;
    }
    return reel_fail(error, REEL_ERROR_UNSUPPORTED, "there is no metric '%s', only: %s", wanted,
                     list_measures(survey, JFR_MEASURES).text);
}

void reel_jfr_mention_others(const reel_jfr_survey *survey, const reel_source *source,
                             reel_jfr_measure chosen) {
    name_list others = list_measures(survey, chosen);
    if (*others.text && !wanted_name(source))
        reel_source_warn(source, "read its %s events, and left out %s; --metric picks another",
                         survey->names[chosen], others.text);
}

bool reel_jfr_is_timed(const reel_jfr_survey *survey, reel_jfr_measure measure) {
    return survey->intervals_ns[measure] > 0;
}

reel_status reel_jfr_describe(const reel_jfr_survey *survey, reel_jfr_measure measure,
                              reel_metadata *metadata, reel_error *error) {
    const reel_jfr_measure_facts *facts = &reel_jfr_measures[measure];
    const char *sampled_unit = reel_jfr_is_timed(survey, measure) ? "nanoseconds" : "count";
    const reel_metric metrics[] = {
        {"samples", "count", 0, 0},
        {survey->names[measure], facts->unit ? facts->unit : sampled_unit, 0, 0}};
    reel_info info = survey->shared.info;
    info.format = "jfr";
    info.metrics = metrics;
    info.metric_count = REEL_COUNT(metrics);
    /* Counts compare only where each stands for the same. */
    info.metric = facts->unit || survey->interval_varies[measure];
    info.interval_ns = survey->interval_varies[measure] ? 0 : survey->intervals_ns[measure];
    info.mode = measure == JFR_CPU && survey->counts_other_event ? REEL_MODE_UNKNOWN : facts->mode;
    info.columns = REEL_COLUMN_STACKS | REEL_COLUMN_THREADS | REEL_COLUMN_TIMES | facts->columns;
    if (measure == JFR_CPU_TIME) {
        info.lost_samples = survey->lost_samples;
        info.known |= REEL_KNOWN_LOST;
    }
    return reel_metadata_copy(metadata, &info, error);
}
