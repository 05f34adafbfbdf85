#include "convert/viewer/data/header.h"

#include "convert/naming/opcodes.h"
#include "convert/naming/spelling.h"
#include "convert/text/escape.h"
#include "convert/text/json.h"
#include "convert/text/quantity.h"
#include "convert/viewer/data/sources.h"
#include "format/base/text.h"
#include "format/layout/tachyon.h"

/* A torn read leaves kilobytes of memory for a name, which escaping would make six times longer. */
#define MAX_GARBAGE_BYTES 200

static void put_flag_field(reel_buffer *out, const char *key, bool flag) {
    reel_json_key(out, key);
    reel_put_text(out, flag ? "true" : "false");
}

static void put_metric(reel_buffer *out, const reel_info *info, uint32_t index) {
    const reel_metric *metric = &info->metrics[index];
    double nanoseconds = reel_metric_seconds(info, index) * 1e9;
    for (uint32_t place = 0; place < metric->decimals; place++)
        nanoseconds *= 10;
    reel_put_text(out, "{\"name\":");
    reel_put_json(out, reel_text(metric->name));
    reel_json_key(out, "unit");
    reel_put_json(out, reel_text(reel_unit_name(metric)));
    reel_json_integer(out, "decimals", metric->decimals, true);
    reel_json_double(out, "nanoseconds", nanoseconds, true);
    put_flag_field(out, "implied", metric->flags & REEL_METRIC_IMPLIED);
    reel_put_char(out, '}');
}

/* One for each of a row's values. */
static void put_metrics(reel_buffer *out, const reel_page_content *content) {
    reel_put_text(out, ",\"metrics\":[");
    for (uint32_t column = 0; column < content->samples.values_per_row; column++) {
        const reel_profile *profile =
            content->baseline && !column ? content->baseline : content->profile;
        const reel_info *info = &profile->metadata.info;
        reel_put_text(out, column ? "," : "");
        put_metric(out, info, content->baseline ? info->metric : column);
    }
    reel_put_char(out, ']');
    reel_json_integer(out, "metric", content->baseline ? 1 : content->profile->metadata.info.metric,
                      true);
}

static void put_capture(reel_buffer *out, const reel_profile *profile) {
    const reel_info *info = &profile->metadata.info;
    const char *features = reel_pair_value(info->properties, TACHYON_FEATURES_PROPERTY);
    reel_put_text(out, "{\"producer\":");
    reel_put_json(out, reel_text(*info->producer ? info->producer : info->format));
    reel_json_text(out, "mode", reel_mode_name(info->mode));
    reel_json_integer(out, "samples", profile->samples,
                      !(info->metrics[0].flags & REEL_METRIC_IMPLIED));
    reel_json_integer(out, "frameless", profile->frameless_samples, true);
    reel_json_double(out, "seconds", info->duration_seconds, info->known & REEL_KNOWN_DURATION);
    reel_json_double(out, "rate", info->attempts_per_second, info->known & REEL_KNOWN_RATE);
    reel_json_integer(out, "intervalNs", info->interval_ns, info->interval_ns > 0);
    reel_json_double(out, "failed", info->failed_percent, info->known & REEL_KNOWN_FAILED);
    reel_json_double(out, "missed", info->missed_percent, info->known & REEL_KNOWN_MISSED);
    reel_json_double(out, "lost", (double)info->lost_samples, info->known & REEL_KNOWN_LOST);
    put_flag_field(out, "recordsGc", features && strstr(features, "gc"));
    reel_put_char(out, '}');
}

/* What was left out on the way to the page. */
static void put_omissions(reel_buffer *out, const reel_page_content *content) {
    const reel_output_context *context = content->context;
    reel_put_text(out, ",\"filters\":[");
    for (const reel_pair *filter = context->filters; filter && filter->key; filter++) {
        reel_put_text(out, filter == context->filters ? "[" : ",[");
        reel_put_json(out, reel_text(filter->key));
        reel_put_char(out, ',');
        reel_put_json(out, reel_text(filter->value ? filter->value : ""));
        reel_put_char(out, ']');
    }
    reel_put_char(out, ']');
    reel_json_integer(out, "inputSamples", (int64_t)context->outcome->samples, true);
    reel_json_integer(out, "keptSamples", (int64_t)context->outcome->kept_samples, true);
    put_flag_field(out, "incomplete", context->outcome->flags & REEL_OUTCOME_INCOMPLETE);
    reel_json_double(out, "prunedPercent", content->pruned_percent, true);
    put_flag_field(out, "prunedToFit", content->pruned_to_fit);
}

static void put_opcodes(reel_buffer *out, const reel_tables *tables) {
    bool listed[UINT8_MAX + 1] = {0};
    const char *separator = "";
    reel_put_text(out, ",\"opcodes\":{");
    for (size_t id = 1; id < tables->frames.count; id++) {
        uint16_t opcode = tables->frames.items[id].opcode;
        if (!(tables->frames.items[id].flags & REEL_FRAME_HAS_OPCODE) ||
            opcode >= REEL_COUNT(listed) || listed[opcode] || !reel_opcode_name(opcode))
            continue;
        listed[opcode] = true;
        reel_put_format(out, "%s\"%u\":\"%s\"", separator, opcode, reel_opcode_name(opcode));
        separator = ",";
    }
    reel_put_char(out, '}');
}

static void put_threads(reel_buffer *out, const reel_tables *tables, reel_buffer *scratch) {
    reel_put_text(out, ",\n\"threads\":[");
    for (uint32_t id = 0; id < tables->threads.count; id++) {
        scratch->length = 0;
        reel_put_thread_name(scratch, tables, id);
        reel_put_text(out, id ? "," : "");
        reel_put_json(out, reel_buffer_text(scratch));
    }
    reel_put_char(out, ']');
}

static void put_strings(reel_buffer *out, const reel_tables *tables, reel_buffer *scratch) {
    reel_put_text(out, ",\n\"strings\":[");
    for (size_t id = 0; id < tables->strings.count; id++) {
        reel_string text = tables->strings.items[id];
        if (text.length > MAX_GARBAGE_BYTES && memchr(text.data, 0, text.length)) {
            scratch->length = 0;
            reel_put(scratch, text.data, MAX_GARBAGE_BYTES);
            reel_put_text(scratch, "...");
            text = reel_buffer_text(scratch);
        }
        reel_put_text(out, id ? "," : "");
        reel_put_json(out, text);
    }
    reel_put_char(out, ']');
}

bool reel_put_page_header(reel_buffer *out, const reel_page_content *content) {
    const reel_tables *tables = content->samples.tables;
    const reel_profile *profile = content->profile;
    reel_put_text(out, "{\"captures\":[");
    if (content->baseline) {
        put_capture(out, content->baseline);
        reel_put_char(out, ',');
    }
    put_capture(out, profile);
    reel_put_char(out, ']');
    reel_json_text(out, "view", content->opens_on_sources ? "source" : "graph");
    put_flag_field(out, "hasStates", profile->shape.columns & REEL_COLUMN_STATES);
    reel_json_integer(out, "slotNs", profile->slot_ns, profile->shape.columns & REEL_COLUMN_TIMES);
    reel_json_integer(out, "originNs", content->origin_ns, true);
    put_metrics(out, content);
    put_omissions(out, content);
    put_opcodes(out, tables);
    reel_buffer scratch = {0};
    put_threads(out, tables, &scratch);
    put_strings(out, tables, &scratch);
    free(scratch.data);
    bool fits = !scratch.failed;
    if (fits && content->with_sources) {
        reel_put_text(out, ",\n\"sources\":");
        fits = reel_put_sources(out, tables, content->context);
    }
    reel_put_char(out, '}');
    return fits;
}
