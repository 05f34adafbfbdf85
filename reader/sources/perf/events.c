#include "reader/sources/perf/events.h"

#include <inttypes.h>

#include "reader/sources/perf/event_names.h"
#include "reader/text/words.h"

enum {
    MAX_EVENTS = 1 << 14 /* a kernel has a few thousand tracepoints */
};

reel_status reel_perf_events_start(reel_perf_events *events, const reel_source *source,
                                   reel_error *error) {
    events->asked = reel_source_setting(source, "event");
    events->keeps_all = !events->asked && source->options->flags & REEL_READ_ALTERNATIVES;
    events->names.max_memory = source->options->max_memory;
    return reel_tables_reset(&events->names, error);
}

void reel_perf_events_free(reel_perf_events *events) {
    free(events->kept.items);
    reel_tables_free(&events->names);
    free(events->verdicts.items);
}

static void describe(reel_metadata *metadata, const reel_perf_event *kept) {
    const reel_perf_header *header = &kept->first;
    reel_info *info = &metadata->info;
    const char *event = reel_metadata_keep(metadata, reel_perf_event_base(kept->identity));
    bool is_clock = strcmp(event, "cpu-clock") == 0 || strcmp(event, "task-clock") == 0;
    bool is_time = is_clock || strcmp(event, "offcpu-time") == 0;
    if (kept->has_threads)
        info->columns |= REEL_COLUMN_THREADS;
    if (header->fields & REEL_PERF_CPU)
        info->columns |= REEL_COLUMN_LABELS;
    info->unix_start_ns = kept->unix_start_ns;
    if (header->fields & (REEL_PERF_TIME | REEL_PERF_DATE)) {
        info->columns |= REEL_COLUMN_TIMES;
        info->known |= REEL_KNOWN_START;
        info->start_ns = header->fields & REEL_PERF_TIME ? header->time_ns : info->unix_start_ns;
        info->clock = header->fields & REEL_PERF_TIME ? REEL_CLOCK_UNKNOWN : REEL_CLOCK_UNIX;
    }
    if (header->fields & REEL_PERF_PERIOD) {
        reel_metric periods = {.name = *event && strcmp(event, "samples") != 0 ? event : "period",
                               .unit = is_time ? "nanoseconds" : "count"};
        info->metric = reel_metadata_add_metric(metadata, &periods);
        info->interval_ns = is_clock ? (int64_t)header->period : 0;
    }
    if (is_clock)
        info->mode = REEL_MODE_CPU;
    if (header->event.length)
        reel_metadata_set(metadata, reel_text("event"), header->event);
}

static void set_duration(reel_info *info, const reel_perf_event *kept) {
    if (!(info->known & REEL_KNOWN_START))
        return;
    info->duration_seconds = kept->last_time_ns > info->start_ns
                                 ? (double)(kept->last_time_ns - info->start_ns) / 1e9
                                 : 0;
    info->known |= REEL_KNOWN_DURATION;
}

static uint32_t leave_out(reel_perf_events *events, reel_metadata *metadata, reel_string event) {
    if (events->other_count < REEL_COUNT(events->others))
        events->others[events->other_count++] =
            event.length ? reel_metadata_keep(metadata, reel_first_bytes(event, 100)) : "?";
    return REEL_PERF_LEFT_OUT;
}

static uint32_t add_capture(reel_perf_events *events, reel_source *source,
                            const reel_perf_header *header, uint32_t spelling) {
    reel_perf_event event = {.first = *header,
                             .has_threads = header->command.length ||
                                            header->fields & (REEL_PERF_PID | REEL_PERF_TID),
                             .unix_start_ns = reel_perf_unix_time(&events->clock, header)};
    event.first.event = events->names.strings.items[spelling];
    event.identity = reel_perf_event_identity(event.first.event);
    if (!REEL_PUSH(events->kept, event)) {
        (void)reel_tables_fail(&source->tables, REEL_TABLES_NO_MEMORY);
        return REEL_PERF_LEFT_OUT;
    }
    if (events->kept.count == 1)
        describe(&source->metadata, &event);
    return (uint32_t)events->kept.count - 1;
}

/* For the first sample with this spelling. */
static uint32_t judge(reel_perf_events *events, reel_source *source, const reel_perf_header *header,
                      uint32_t spelling) {
    reel_string identity = reel_perf_event_identity(header->event);
    if (events->asked && !reel_perf_event_is_called(header->event, events->asked))
        return leave_out(events, &source->metadata, header->event);
    for (uint32_t number = 0; number < events->kept.count; number++)
        if (reel_compare(identity, events->kept.items[number].identity) == 0)
            return number;
    return !events->kept.count || events->keeps_all
               ? add_capture(events, source, header, spelling)
               : leave_out(events, &source->metadata, header->event);
}

uint32_t reel_perf_find_capture(reel_perf_events *events, reel_source *source,
                                const reel_perf_header *header) {
    reel_string last = events->names.strings.items[events->last_spelling];
    if (last.length != header->event.length ||
        memcmp(last.data, header->event.data, last.length) != 0)
        events->last_spelling = reel_add_string(&events->names, header->event);
    uint32_t spelling = events->last_spelling;
    if (events->names.failure || !REEL_EXTEND(events->verdicts, (size_t)spelling + 1)) {
        (void)reel_tables_fail(&source->tables, events->names.failure ? events->names.failure
                                                                      : REEL_TABLES_NO_MEMORY);
        return REEL_PERF_LEFT_OUT;
    }
    reel_perf_verdict *verdict = &events->verdicts.items[spelling];
    if (!verdict->is_known)
        *verdict = (reel_perf_verdict){judge(events, source, header, spelling), true};
    events->other_samples += verdict->capture == REEL_PERF_LEFT_OUT;
    return verdict->capture;
}

/* It has the recording's header and modules, which capture 0 holds. */
static reel_status describe_alternative(const reel_perf_events *events, reel_source *source,
                                        uint32_t number, reel_error *error) {
    const reel_info *first = &source->metadata.info;
    reel_metadata metadata;
    reel_metadata_init(&metadata);
    metadata.info.format = first->format;
    metadata.info.producer = first->producer;
    metadata.info.flags = REEL_CAPTURE_ALTERNATIVE | (first->flags & REEL_CAPTURE_ROUGH_DATE);
    for (const reel_pair *pair = first->properties; pair->key; pair++)
        reel_metadata_set(&metadata, reel_text(pair->key), reel_text(pair->value));
    for (uint32_t i = 0; i < first->module_count; i++)
        reel_metadata_add_module(&metadata, &first->modules[i]);
    describe(&metadata, &events->kept.items[number]);
    if (source->ended)
        set_duration(&metadata.info, &events->kept.items[number]);
    reel_status status = reel_metadata_check(&metadata, error);
    if (status == REEL_OK)
        status = reel_source_describe(source, number, &metadata.info, error);
    reel_metadata_free(&metadata);
    return status;
}

reel_status reel_perf_describe_events(reel_perf_events *events, reel_source *source,
                                      reel_error *error) {
    if (events->verdicts.count > MAX_EVENTS)
        return reel_fail(error, REEL_ERROR_LIMIT, "the events pass the limit of %d", MAX_EVENTS);
    while (events->described + 1 < events->kept.count)
        REEL_TRY(describe_alternative(events, source, (uint32_t)++events->described, error));
    return REEL_OK;
}

void reel_perf_report_lost(const reel_perf_events *events, const reel_source *source,
                           uint64_t samples) {
    uint64_t lost = source->metadata.info.lost_samples;
    if (lost)
        reel_source_warn(source,
                         "perf lost %" PRIu64 " sample%s while recording, and kept %" PRIu64
                         "; a larger buffer (-m) or a lower rate (-F) avoids that",
                         lost, lost == 1 ? "" : "s", samples + events->other_samples);
}

reel_status reel_perf_finish_events(reel_perf_events *events, reel_source *source,
                                    reel_error *error) {
    if (events->kept.count)
        set_duration(&source->metadata.info, events->kept.items);
    events->described = 0;
    REEL_TRY(reel_perf_describe_events(events, source, error));
    if (!events->other_samples)
        return REEL_OK;
    reel_buffer names = {0};
    for (size_t i = 0; i < events->other_count; i++)
        reel_put_format(&names, "%s%s", i ? ", " : "", events->others[i]);
    reel_status status = REEL_OK;
    if (names.failed)
        status = reel_fail_memory(error);
    else if (!events->kept.count)
        status = reel_fail(error, REEL_ERROR_UNSUPPORTED, "there is no event '%s', only: %s",
                           events->asked, names.data);
    else if (!events->asked && !reel_source_offers_others(source))
        reel_source_warn(source,
                         "read the first event, %.*s, and left out %" PRIu64
                         " sample%s of %s; --event picks another",
                         (int)reel_first_bytes(events->kept.items->identity, 100).length,
                         events->kept.items->identity.data, events->other_samples,
                         events->other_samples == 1 ? "" : "s", names.data);
    reel_source_count(source, "other_event_samples", events->other_samples);
    free(names.data);
    return status;
}
