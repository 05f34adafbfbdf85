#include "convert/text/json.h"
#include "convert/outputs/info/views.h"
#include "convert/text/captures.h"
#include "convert/text/escape.h"
#include "format/base/text.h"

enum {
    VALUES_SHOWN = 20
};

static void put_metrics(const reel_census *census, reel_buffer *out) {
    const reel_info *info = census->info;
    reel_json_text(out, "metric", info->metrics[info->metric].name);
    reel_put_text(out, ",\n\"metrics\":[");
    for (uint32_t i = 0, shown = 0; i < info->metric_count; i++) {
        if (info->metrics[i].flags & REEL_METRIC_IMPLIED)
            continue;
        reel_put_text(out, shown++ ? ",{\"name\":" : "{\"name\":");
        reel_put_json(out, reel_text(info->metrics[i].name));
        reel_json_text(out, "unit", info->metrics[i].unit);
        reel_json_decimal(out, "total", census->totals[i], info->metrics[i].decimals);
        reel_put_char(out, '}');
    }
    reel_put_char(out, ']');
}

static void put_threads(const reel_census *census, reel_buffer *out) {
    reel_put_text(out, ",\n\"thread_list\":[");
    for (size_t i = 0; i < census->threads.count; i++) {
        const reel_thread *thread = &census->tables.threads.items[census->threads.items[i]];
        reel_put_text(out, i ? ",\n{\"tid\":" : "\n{\"tid\":");
        if (thread->flags & REEL_THREAD_HAS_TID)
            reel_put_unsigned(out, thread->tid);
        else
            reel_put_text(out, "null");
        reel_json_integer(out, "pid", thread->pid, thread->flags & REEL_THREAD_HAS_PID);
        reel_json_integer(out, "interpreter", thread->interpreter, true);
        reel_json_integer(out, "input", thread->origin, true);
        reel_json_text(out, "name", census->tables.strings.items[thread->name].data);
        reel_json_integer(out, "samples", census->thread_samples.items[census->threads.items[i]],
                          true);
        reel_put_char(out, '}');
    }
    reel_put_char(out, ']');
}

static void put_labels(const reel_label_counts *labels, reel_buffer *out) {
    const reel_string *strings = labels->tables.strings.items;
    reel_put_text(out, ",\n\"labels\":[");
    for (size_t first = 0; first < labels->order.count;) {
        uint32_t key = reel_tally_at(labels, first)->key;
        reel_label_key facts = labels->keys.items[key];
        reel_put_text(out, first ? ",\n{\"key\":" : "\n{\"key\":");
        reel_put_json(out, strings[key]);
        reel_json_integer(out, "distinct_values", facts.value_count, !facts.has_uncounted_values);
        reel_put_text(out, ",\"values\":[");
        for (size_t i = 0; i < facts.value_count && i < VALUES_SHOWN; i++) {
            const reel_label_tally *tally = reel_tally_at(labels, first + i);
            reel_put_text(out, i ? ",{\"value\":" : "{\"value\":");
            reel_put_json(out, strings[tally->text]);
            reel_json_integer(out, "samples", tally->samples, true);
            reel_put_char(out, '}');
        }
        reel_put_text(out, "]}");
        first += facts.value_count;
    }
    reel_put_char(out, ']');
}

static void put_dictionaries(const reel_census *census, reel_buffer *out) {
    reel_put_text(out, ",\n\"metadata\":");
    reel_put_properties_json(out, census->info->properties);
    reel_put_text(out, ",\n\"statistics\":{");
    const char *name = NULL;
    uint64_t value = 0;
    for (size_t i = 0; (name = reel_reader_statistic(census->context->reader, i, &value)); i++) {
        reel_put_format(out, "%s\"%s\":", i ? "," : "", name);
        reel_put_unsigned(out, value);
    }
    reel_put_char(out, '}');
}

void reel_put_census_json(const reel_census *census, reel_buffer *out) {
    const reel_info *info = census->info;
    bool timed = census->earliest_ns <= census->latest_ns;
    reel_put_text(out, "{\"format\":");
    reel_put_json(out, reel_text(info->format));
    reel_json_integer(out, "samples", census->totals[0], true);
    reel_json_integer(out, "threads", (int64_t)census->threads.count, true);
    reel_json_key(out, "complete");
    reel_put_text(out,
                  census->context->outcome->flags & REEL_OUTCOME_INCOMPLETE ? "false" : "true");
    reel_json_text(out, "producer", info->producer);
    reel_json_text(out, "mode", info->mode ? reel_mode_name(info->mode) : NULL);
    reel_json_text(out, "clock", reel_clock_name(info->clock));
    reel_json_integer(out, "interval_ns", info->interval_ns, info->interval_ns);
    reel_json_integer(out, "time_resolution_ns", info->time_resolution_ns,
                      info->time_resolution_ns);
    reel_json_integer(out, "start_ns", info->start_ns, info->known & REEL_KNOWN_START);
    reel_json_integer(out, "unix_start_ns", info->unix_start_ns, info->unix_start_ns);
    reel_json_integer(out, "first_sample_ns", census->earliest_ns, timed);
    reel_json_integer(out, "last_sample_ns", census->latest_ns, timed);
    reel_json_double(out, "duration_seconds", info->duration_seconds,
                     info->known & REEL_KNOWN_DURATION);
    reel_json_double(out, "attempts_per_second", info->attempts_per_second,
                     info->known & REEL_KNOWN_RATE);
    reel_json_double(out, "failed_percent", info->failed_percent, info->known & REEL_KNOWN_FAILED);
    reel_json_double(out, "missed_percent", info->missed_percent, info->known & REEL_KNOWN_MISSED);
    reel_json_integer(out, "lost_samples", (int64_t)info->lost_samples,
                      info->known & REEL_KNOWN_LOST);
    double seconds = 0;
    bool has_seconds = reel_census_seconds(census, &seconds);
    reel_json_double(out, "seconds", seconds, has_seconds);
    put_metrics(census, out);
    put_dictionaries(census, out);
    put_threads(census, out);
    put_labels(&census->labels, out);
    reel_put_text(out, ",\n\"captures\":");
    reel_put_unsigned(out, info->capture_count);
    reel_put_text(out, "}\n");
}
