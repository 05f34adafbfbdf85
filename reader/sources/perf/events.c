#include "reader/sources/perf/events.h"

#include <inttypes.h>

#include "reader/sources/perf/event_names.h"
#include "reader/text/words.h"

static void describe(reel_metadata *metadata, const reel_perf_clock *clock,
                     const reel_perf_header *header) {
    reel_info *info = &metadata->info;
    const char *event =
        reel_metadata_keep(metadata, reel_perf_event_base(reel_perf_event_identity(header->event)));
    bool is_clock = strcmp(event, "cpu-clock") == 0 || strcmp(event, "task-clock") == 0;
    if (header->command.length || header->fields & (REEL_PERF_PID | REEL_PERF_TID))
        info->columns |= REEL_COLUMN_THREADS;
    if (header->fields & REEL_PERF_CPU)
        info->columns |= REEL_COLUMN_LABELS;
    info->unix_start_ns = reel_perf_unix_time(clock, header);
    if (header->fields & (REEL_PERF_TIME | REEL_PERF_DATE)) {
        info->columns |= REEL_COLUMN_TIMES;
        info->known |= REEL_KNOWN_START;
        info->start_ns = header->fields & REEL_PERF_TIME ? header->time_ns : info->unix_start_ns;
        info->clock = header->fields & REEL_PERF_TIME ? REEL_CLOCK_UNKNOWN : REEL_CLOCK_UNIX;
    }
    if (header->fields & REEL_PERF_PERIOD) {
        reel_metric periods = {.name = *event && strcmp(event, "samples") != 0 ? event : "period",
                               .unit = is_clock ? "nanoseconds" : "count"};
        info->metric = reel_metadata_add_metric(metadata, &periods);
        info->interval_ns = is_clock ? (int64_t)header->period : 0;
    }
    if (is_clock)
        info->mode = REEL_MODE_CPU;
    if (header->event.length)
        reel_metadata_set(metadata, reel_text("event"), header->event);
}

static void leave_out(reel_perf_events *events, reel_metadata *metadata, reel_string event) {
    events->other_samples++;
    event = reel_first_bytes(event, 100);
    for (size_t i = 0; i < events->other_count; i++)
        if (reel_equals(event, events->others[i]))
            return;
    if (events->other_count < REEL_COUNT(events->others))
        events->others[events->other_count++] = reel_metadata_keep(metadata, event);
}

bool reel_perf_choose(reel_perf_events *events, reel_source *source,
                      const reel_perf_header *header) {
    reel_string identity = reel_perf_event_identity(header->event);
    if ((events->chosen && !reel_equals(identity, events->chosen)) ||
        (events->asked && !reel_perf_event_is_called(header->event, events->asked))) {
        leave_out(events, &source->metadata, header->event.length ? header->event : reel_text("?"));
        return false;
    }
    if (!events->chosen) {
        events->chosen = reel_metadata_keep(&source->metadata, identity);
        describe(&source->metadata, &events->clock, header);
    }
    return true;
}

reel_status reel_perf_report_events(const reel_perf_events *events, const reel_source *source,
                                    reel_error *error) {
    if (!events->other_samples)
        return REEL_OK;
    reel_buffer names = {0};
    for (size_t i = 0; i < events->other_count; i++)
        reel_put_format(&names, "%s%s", i ? ", " : "", events->others[i]);
    reel_status status = REEL_OK;
    if (names.failed)
        status = reel_fail_memory(error);
    else if (!events->chosen)
        status = reel_fail(error, REEL_ERROR_UNSUPPORTED, "there is no event '%s', only: %s",
                           events->asked, names.data);
    else if (!events->asked)
        reel_source_warn(source,
                         "read the first event, %.100s, and left out %" PRIu64
                         " sample%s of %s; --event picks another",
                         events->chosen, events->other_samples,
                         events->other_samples == 1 ? "" : "s", names.data);
    reel_source_count(source, "other_event_samples", events->other_samples);
    free(names.data);
    return status;
}
