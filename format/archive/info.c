#include "format/archive/info.h"

#include <math.h>

#include "format/base/text.h"
#include "format/model/rows.h"

enum {
    ALL_KNOWN = 2 * REEL_KNOWN_LOST - 1
};

static bool is_within(int64_t value, int64_t least) {
    return value >= least && value <= REEL_MAX_MAGNITUDE;
}

bool reel_archive_times_fit(const reel_info *info) {
    return is_within(info->start_ns, -REEL_MAX_MAGNITUDE) &&
           is_within(info->unix_start_ns, -REEL_MAX_MAGNITUDE) && is_within(info->interval_ns, 0) &&
           is_within(info->time_resolution_ns, 0);
}

bool reel_archive_same_metrics(const reel_info *a, const reel_info *b) {
    bool same = a->metric_count == b->metric_count;
    for (uint32_t i = 0; same && i < a->metric_count; i++)
        same = strcmp(a->metrics[i].name, b->metrics[i].name) == 0 &&
               strcmp(a->metrics[i].unit, b->metrics[i].unit) == 0 &&
               a->metrics[i].decimals == b->metrics[i].decimals;
    return same;
}

static void put_facts(reel_buffer *out, const reel_info *info) {
    reel_put_varint(out, info->columns);
    reel_put_varint(out, info->known);
    reel_put_varint(out, info->mode);
    reel_put_varint(out, info->clock);
    reel_put_varint(out, info->metric);
    reel_put_signed(out, info->start_ns);
    reel_put_signed(out, info->unix_start_ns);
    reel_put_signed(out, info->interval_ns);
    reel_put_signed(out, info->time_resolution_ns);
    reel_put_fixed(out, reel_double_bits(info->duration_seconds), 8);
    reel_put_fixed(out, reel_double_bits(info->attempts_per_second), 8);
    reel_put_fixed(out, reel_double_bits(info->failed_percent), 8);
    reel_put_fixed(out, reel_double_bits(info->missed_percent), 8);
    reel_put_varint(out, info->lost_samples);
    reel_archive_put_bytes(out, reel_text(info->producer));
}

void reel_archive_put_info(reel_buffer *out, const reel_info *info) {
    reel_buffer body = {0};
    put_facts(&body, info);
    reel_archive_put_field(out, ARCHIVE_FACTS, &body);
    for (uint32_t i = 0; i < info->metric_count; i++) {
        reel_archive_put_bytes(&body, reel_text(info->metrics[i].name));
        reel_archive_put_bytes(&body, reel_text(info->metrics[i].unit));
        reel_put_varint(&body, info->metrics[i].decimals);
        reel_put_varint(&body, info->metrics[i].flags);
        reel_archive_put_field(out, ARCHIVE_METRIC, &body);
    }
    for (const reel_pair *pair = info->properties; pair->key; pair++) {
        reel_archive_put_bytes(&body, reel_text(pair->key));
        reel_archive_put_bytes(&body, reel_text(pair->value));
        reel_archive_put_field(out, ARCHIVE_PROPERTY, &body);
    }
    free(body.data);
}

/* A value that a newer writer added reads as 0, which means unknown. */
static uint32_t take_choice(reel_cursor *body, uint32_t last) {
    uint64_t value = reel_take_varint(body);
    return value <= last ? (uint32_t)value : 0;
}

static uint32_t take_small(reel_cursor *body, uint32_t most) {
    uint64_t value = reel_take_varint(body);
    return (uint32_t)(value <= most ? value : reel_cursor_fail(body));
}

static double take_figure(reel_cursor *body, reel_info *info, uint32_t known_bit) {
    double value = reel_double_from_bits(reel_take_fixed(body, 8, false));
    if (isfinite(value) && value >= 0)
        return value;
    info->known &= ~known_bit;
    return 0;
}

static void take_facts(reel_cursor *body, reel_metadata *metadata) {
    reel_info *info = &metadata->info;
    info->columns = (uint32_t)(reel_take_varint(body) & REEL_ALL_COLUMNS) | REEL_COLUMN_STACKS;
    info->known = (uint32_t)(reel_take_varint(body) & ALL_KNOWN);
    info->mode = take_choice(body, REEL_MODE_EXCEPTION);
    info->clock = take_choice(body, REEL_CLOCK_UNIX);
    info->metric = take_small(body, REEL_MAX_METRICS);
    info->start_ns = reel_take_signed(body);
    info->unix_start_ns = reel_take_signed(body);
    info->interval_ns = reel_take_signed(body);
    info->time_resolution_ns = reel_take_signed(body);
    info->duration_seconds = take_figure(body, info, REEL_KNOWN_DURATION);
    info->attempts_per_second = take_figure(body, info, REEL_KNOWN_RATE);
    info->failed_percent = take_figure(body, info, REEL_KNOWN_FAILED);
    info->missed_percent = take_figure(body, info, REEL_KNOWN_MISSED);
    info->lost_samples = reel_take_varint(body);
    info->producer = reel_metadata_keep(metadata, reel_archive_take_bytes(body));
}

static void take_metric(reel_cursor *body, reel_metadata *metadata) {
    reel_metric metric = {.name = reel_metadata_keep(metadata, reel_archive_take_bytes(body))};
    metric.unit = reel_metadata_keep(metadata, reel_archive_take_bytes(body));
    metric.decimals = take_small(body, REEL_MAX_DECIMALS);
    metric.flags = (uint32_t)(reel_take_varint(body) & REEL_METRIC_IMPLIED);
    (void)reel_metadata_add_metric(metadata, &metric);
}

static void take_property(reel_cursor *body, reel_metadata *metadata) {
    size_t before = metadata->properties.count;
    reel_string key = reel_archive_take_bytes(body);
    reel_metadata_set(metadata, key, reel_archive_take_bytes(body));
    if (metadata->properties.count == before)
        (void)reel_cursor_fail(body); /* a key that came twice */
}

reel_status reel_archive_take_info(reel_cursor fields, reel_metadata *metadata, reel_cursor *index,
                                   reel_error *error) {
    reel_metadata_free(metadata);
    metadata->info.metric_count = 0;
    uint64_t tag = 0;
    unsigned facts = 0;
    for (reel_cursor body; facts <= 1 && reel_archive_take_field(&fields, &tag, &body);) {
        facts += tag == ARCHIVE_FACTS;
        if (tag == ARCHIVE_FACTS)
            take_facts(&body, metadata);
        else if (tag == ARCHIVE_METRIC)
            take_metric(&body, metadata);
        else if (tag == ARCHIVE_PROPERTY)
            take_property(&body, metadata);
        else if (tag == ARCHIVE_INDEX)
            *index = body;
        else if (!ARCHIVE_IS_SKIPPABLE(tag))
            return reel_archive_fail_newer(error, "metadata field", tag);
        REEL_TRY(reel_metadata_check(metadata, error));
        if (body.failed)
            (void)reel_cursor_fail(&fields);
    }
    const reel_info *info = &metadata->info;
    if (fields.failed || facts != 1 || info->metric >= info->metric_count ||
        !reel_archive_times_fit(info))
        return reel_fail(error, REEL_ERROR_DAMAGED, "the metadata is malformed");
    return REEL_OK;
}
