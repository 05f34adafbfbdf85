#include "convert/viewer/data/measures.h"

#include <stdio.h>

#include "convert/core/inputs.h"
#include "convert/tree/aggregate.h"
#include "convert/viewer/data/groups.h"
#include "format/base/text.h"
#include "format/model/collector.h"
#include "format/model/whole.h"

enum {
    MOST_MEASURES = 16,
    MOST_SETTINGS = 32
};

/* --metric picks it, unless it has no metric of its own, as a tracer's map. --event is needed for
 * that, and for a later event of a file that gives only its first. */
typedef struct {
    char name[128];
    bool is_metric, is_event, is_subject;
} measure;

typedef struct {
    const reel_profile *shown;
    measure items[MOST_MEASURES];
    size_t count;
    bool has_more;
} measure_list;

typedef struct {
    reel_output_context context;
    reel_outcome outcome;
    reel_profile profile;
    char note[256]; /* how its captures were combined */
} other_job;

static bool has_metric(const reel_info *info, const char *name) {
    for (uint32_t i = 0; i < info->metric_count; i++)
        if (strcmp(info->metrics[i].name, name) == 0)
            return true;
    return false;
}

static bool is_shown(const reel_info *shown, const measure *each) {
    for (uint32_t i = 0; each->is_subject && i < shown->capture_count; i++)
        if (strcmp(reel_subject_of(shown->captures[i]), each->name) == 0)
            return true;
    for (uint32_t i = 0; each->is_event && i < shown->capture_count; i++) {
        const char *event = reel_pair_value(shown->captures[i]->properties, "event");
        if (event && strcmp(event, each->name) == 0)
            return true;
    }
    return !each->is_event && !each->is_subject && has_metric(shown, each->name);
}

static void add_measure(measure_list *list, const reel_info *capture) {
    const reel_info *shown = &list->shown->metadata.info;
    const char *event = reel_pair_value(capture->properties, "event");
    const char *name = event ? event : reel_subject_of(capture);
    bool is_metric = has_metric(capture, name);
    bool is_later = (capture->flags & (REEL_CAPTURE_ALTERNATIVE | REEL_CAPTURE_STORED)) ==
                    REEL_CAPTURE_ALTERNATIVE;
    measure each = {.is_metric = is_metric,
                    .is_event = event && (!is_metric || is_later),
                    .is_subject = !event && !is_metric};
    if (reel_capture_is_empty(capture) || strlen(name) >= sizeof each.name)
        return;
    memcpy(each.name, name, strlen(name));
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->items[i].name, name) == 0)
            return;
    if (is_shown(shown, &each))
        return;
    if (list->count < MOST_MEASURES)
        list->items[list->count++] = each;
    else
        list->has_more = true;
}

static reel_status list_measures(void *self, const reel_info *whole, reel_error *error) {
    (void)error;
    for (uint32_t i = 0; i < whole->capture_count; i++)
        add_measure(self, whole->captures[i]);
    return REEL_OK;
}

/* The first job has given the warnings that matter. */
static reel_reader_options quiet_options(const reel_output_context *context) {
    reel_reader_options options = *context->reader_options;
    options.warn = NULL;
    options.metric = NULL;
    return options;
}

static reel_status find_measures(measure_list *list, reel_error *error) {
    const reel_output_context *context = list->shown->context;
    reel_reader_options options = quiet_options(context);
    options.flags |= REEL_READ_ALTERNATIVES | REEL_READ_ALL_CAPTURES;
    reel_collector lister = {.size = sizeof lister,
                             .self = list,
                             .needs = REEL_COLUMN_STACKS,
                             .samples = reel_ignore_samples,
                             .finish = list_measures,
                             .flags = REEL_COLLECTOR_ADDS_UP | REEL_COLLECTOR_LISTS_CAPTURES};
    return reel_run(&(reel_job){.size = sizeof(reel_job),
                                .inputs = context->inputs,
                                .reader = &options,
                                .collectors = (const reel_collector *[]){&lister, NULL}},
                    NULL, error);
}

static void keep_note(void *user, const char *message) {
    other_job *job = user;
    (void)snprintf(job->note, sizeof job->note, "%s", message);
}

static reel_status read_measure(other_job *job, const reel_profile_shape *shape,
                                const measure *each, reel_error *error) {
    reel_reader_options options = quiet_options(&job->context);
    reel_pair settings[MOST_SETTINGS + 2] = {{"event", each->name}};
    for (size_t i = 0; options.settings && options.settings[i].key && i < MOST_SETTINGS; i++)
        settings[i + 1] = options.settings[i];
    if (each->is_event)
        options.settings = settings;
    if (each->is_metric || each->is_subject)
        options.metric = each->name;
    REEL_TRY(reel_profile_init(&job->profile, shape, &job->context, error));
    reel_collector collector = reel_profile_collector(&job->profile);
    collector.samples = reel_add_page_samples;
    return reel_run(&(reel_job){.size = sizeof(reel_job),
                                .inputs = job->context.inputs,
                                .reader = &options,
                                .filters = job->context.given_filters,
                                .collectors = (const reel_collector *[]){&collector, NULL}},
                    &job->outcome, error);
}

reel_status reel_read_other_measures(const reel_profile *shown, const reel_profile_shape *shape,
                                     reel_measure_fn take, void *user, reel_error *error) {
    const reel_output_context *context = shown->context;
    measure_list list = {.shown = shown};
    if (!(context->outcome->flags & REEL_OUTCOME_OTHER_METRICS) || !context->reader_options ||
        reel_pair_value(context->reader_options->settings, "event") ||
        !reel_can_read_again(context->inputs))
        return REEL_OK;
    REEL_TRY(find_measures(&list, error));
    if (list.has_more)
        reel_warn(context->warn, context->user,
                  "the page offers only %d other metrics; --metric picks any", MOST_MEASURES);
    for (const measure *each = list.items; each < list.items + list.count; each++) {
        other_job job = {.context = *context, .outcome.size = sizeof(reel_outcome)};
        job.context.outcome = &job.outcome;
        job.context.warn = keep_note;
        job.context.user = &job;
        reel_error reason = {0};
        reel_status status = read_measure(&job, shape, each, &reason);
        if (status == REEL_OK && job.profile.rows.count) {
            status = reel_note_aggregate(&job.context, &job.profile.metadata.info, &reason);
            job.context.warn = NULL;
            job.context.warnings = (const char *[]){*job.note ? job.note : NULL, NULL};
            status = status == REEL_OK ? take(user, &job.profile, &reason) : status;
        }
        reel_profile_free(&job.profile);
        /* Such as a filter by state, which allocations do not record. */
        if (status == REEL_ERROR_UNSUPPORTED || status == REEL_ERROR_LIMIT) {
            reel_warn(context->warn, context->user, "the page leaves out %s: %s", each->name,
                      reason.message);
        } else if (status != REEL_OK) {
            *error = reason;
            return status;
        }
    }
    return REEL_OK;
}
