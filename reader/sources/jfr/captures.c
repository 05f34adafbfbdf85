#include "reader/sources/jfr/captures.h"

#include <stdio.h>

#include "format/base/text.h"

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

/* The first that the recording has of this name, or of any. JFR_MEASURES if there is none. */
static reel_jfr_measure find_measure(const reel_jfr_survey *survey, const char *name) {
    unsigned measure = 0;
    while (measure < JFR_MEASURES &&
           (!survey->names[measure] || (name && strcmp(name, survey->names[measure]) != 0)))
        measure++;
    return (reel_jfr_measure)measure;
}

static reel_status describe(const reel_jfr_survey *survey, reel_jfr_measure measure,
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
    REEL_TRY(reel_metadata_copy(metadata, &info, error));
    reel_metadata_set(metadata, reel_text("event"), reel_text(survey->names[measure]));
    return reel_metadata_check(metadata, error);
}

reel_status reel_jfr_choose_captures(reel_jfr_captures *captures, const reel_jfr_survey *survey,
                                     reel_source *source, reel_error *error) {
    const char *event = reel_source_setting(source, "event");
    reel_jfr_measure first = find_measure(survey, event ? event : source->options->metric);
    if (event && first == JFR_MEASURES)
        return reel_fail(error, REEL_ERROR_UNSUPPORTED, "there is no event '%s', only: %s", event,
                         list_measures(survey, JFR_MEASURES).text);
    /* A metric that it lacks is for the reader to refuse, since another input may have it. */
    bool was_asked_for = first != JFR_MEASURES && (event || source->options->metric);
    captures->first = first = was_asked_for ? first : find_measure(survey, NULL);
    bool reads_all = !event && source->options->flags & REEL_READ_ALTERNATIVES;
    for (uint32_t measure = 0, alternatives = 0; measure < JFR_MEASURES; measure++) {
        if (measure != first && !(reads_all && survey->names[measure]))
            continue;
        captures->is_read[measure] = true;
        captures->numbers[measure] = measure == first ? 0 : ++alternatives;
        captures->event_kinds |= reel_jfr_measures[measure].event_kinds;
    }
    name_list others = list_measures(survey, first);
    bool is_offered = source->options->flags & REEL_READ_OFFERS_METRICS;
    if (*others.text && !was_asked_for && !reads_all && !is_offered)
        reel_source_warn(source, "read its %s events, and left out %s; --metric picks another",
                         survey->names[first], others.text);
    REEL_TRY(describe(survey, first, &source->metadata, error));
    if (*others.text && !event && !reads_all)
        (void)reel_source_offers_others(source);
    return REEL_OK;
}

reel_status reel_jfr_describe_alternatives(const reel_jfr_captures *captures,
                                           const reel_jfr_survey *survey, reel_source *source,
                                           reel_error *error) {
    reel_metadata metadata;
    reel_metadata_init(&metadata);
    reel_status status = REEL_OK;
    for (unsigned measure = 0; measure < JFR_MEASURES && status == REEL_OK; measure++) {
        if (!captures->numbers[measure])
            continue;
        status = describe(survey, (reel_jfr_measure)measure, &metadata, error);
        metadata.info.flags |= REEL_CAPTURE_ALTERNATIVE;
        if (status == REEL_OK)
            status =
                reel_source_describe(source, captures->numbers[measure], &metadata.info, error);
    }
    reel_metadata_free(&metadata);
    return status;
}
