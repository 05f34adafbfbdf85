#include "format/model/metadata.h"

#include <math.h>

#include "format/base/text.h"

static const reel_pair no_properties[] = {{NULL, NULL}};

void reel_metadata_init(reel_metadata *metadata) {
    memset(metadata, 0, sizeof *metadata);
    metadata->metrics[0] = (reel_metric){.name = "samples", .unit = "count"};
    metadata->info = (reel_info){.size = sizeof(reel_info),
                                 .format = "",
                                 .producer = "",
                                 .columns = REEL_COLUMN_STACKS,
                                 .metrics = metadata->metrics,
                                 .metric_count = 1,
                                 .properties = no_properties};
}

void reel_metadata_free(reel_metadata *metadata) {
    for (size_t i = 0; i < metadata->texts.count; i++)
        free(metadata->texts.items[i]);
    free(metadata->texts.items);
    free(metadata->properties.items);
    reel_metadata_init(metadata);
}

/* The analyzer misses that reel_metadata_free leaves the arrays empty, for a copy to fill. */
// NOLINTBEGIN(clang-analyzer-unix.Malloc)
const char *reel_metadata_keep(reel_metadata *metadata, reel_string text) {
    if (text.length > REEL_MAX_NAME_BYTES) {
        metadata->failure = REEL_ERROR_LIMIT;
        return "";
    }
    char *copy = strndup(text.data, text.length);
    if (copy && REEL_PUSH(metadata->texts, copy))
        return copy;
    free(copy);
    metadata->failure = REEL_ERROR_MEMORY;
    return "";
}

static const char *keep_optional(reel_metadata *metadata, const char *text) {
    return text && *text ? reel_metadata_keep(metadata, reel_text(text)) : "";
}

uint32_t reel_metadata_add_metric(reel_metadata *metadata, const reel_metric *metric) {
    if (metadata->info.metric_count == REEL_MAX_METRICS || metric->decimals > REEL_MAX_DECIMALS) {
        metadata->failure = REEL_ERROR_LIMIT;
        return 0;
    }
    reel_metric *added = &metadata->metrics[metadata->info.metric_count];
    *added = *metric;
    added->name = keep_optional(metadata, metric->name);
    added->unit = keep_optional(metadata, metric->unit);
    return metadata->info.metric_count++;
}

void reel_metadata_set(reel_metadata *metadata, reel_string key, reel_string value) {
    size_t count = metadata->properties.count;
    for (size_t i = 0; i < count; i++) {
        reel_pair *known = &metadata->properties.items[i];
        if (!reel_equals(key, known->key))
            continue;
        if (!reel_equals(value, known->value))
            known->value = reel_metadata_keep(metadata, value);
        return;
    }
    if (count == REEL_MAX_PROPERTIES || !REEL_RESERVE(metadata->properties, count + 2)) {
        metadata->failure = count == REEL_MAX_PROPERTIES ? REEL_ERROR_LIMIT : REEL_ERROR_MEMORY;
        return;
    }
    reel_pair *added = &metadata->properties.items[metadata->properties.count++];
    added[0].key = reel_metadata_keep(metadata, key);
    added[0].value = reel_metadata_keep(metadata, value);
    added[1] = no_properties[0];
    metadata->info.properties = metadata->properties.items;
}
// NOLINTEND(clang-analyzer-unix.Malloc)

reel_status reel_metadata_check(const reel_metadata *metadata, reel_error *error) {
    if (metadata->failure == REEL_ERROR_LIMIT)
        return reel_fail(error, REEL_ERROR_LIMIT,
                         "the metadata passes a limit: %u metrics, %u decimals, %u properties or "
                         "%u bytes of text in one",
                         REEL_MAX_METRICS, REEL_MAX_DECIMALS, REEL_MAX_PROPERTIES,
                         REEL_MAX_NAME_BYTES);
    return metadata->failure == REEL_OK ? REEL_OK : reel_fail_memory(error);
}

reel_status reel_metadata_copy(reel_metadata *metadata, const reel_info *info, reel_error *error) {
    reel_info given;
    reel_metadata_free(metadata);
    REEL_TRY(reel_copy_sized(&given, sizeof given, info, error));
    if ((given.metric && given.metric >= given.metric_count) ||
        (given.metric_count && !given.metrics))
        return reel_fail(error, REEL_ERROR_ARGUMENT, "the chosen metric is not among the metrics");
    metadata->info = given;
    metadata->info.format = keep_optional(metadata, given.format);
    metadata->info.producer = keep_optional(metadata, given.producer);
    metadata->info.metrics = metadata->metrics;
    metadata->info.metric_count = given.metric_count ? 0 : 1;
    metadata->info.properties = no_properties;
    for (uint32_t i = 0; i < given.metric_count; i++)
        (void)reel_metadata_add_metric(metadata, &given.metrics[i]);
    for (const reel_pair *pair = given.properties; pair && pair->key; pair++)
        reel_metadata_set(metadata, reel_text(pair->key),
                          reel_text(pair->value ? pair->value : ""));
    return reel_metadata_check(metadata, error);
}

double reel_metric_step(const reel_metric *metric) {
    double step = 1;
    for (uint32_t i = 0; i < metric->decimals; i++)
        step /= 10;
    return step;
}

bool reel_metric_is_samples(const reel_metric *metric) {
    return strcmp(metric->name, "samples") == 0 && strcmp(metric->unit, "count") == 0;
}

static double sample_seconds(const reel_info *info) {
    double failed = info->known & REEL_KNOWN_FAILED ? info->failed_percent : 0;
    double rate = info->attempts_per_second * (1 - failed / 100);
    if (info->known & REEL_KNOWN_RATE && rate > 1e-9 && isfinite(rate))
        return 1 / rate;
    return info->interval_ns > 0 ? (double)info->interval_ns / 1e9 : 0;
}

double reel_metric_seconds(const reel_info *info, uint32_t metric) {
    static const struct {
        const char *unit;
        double seconds;
    } times[] = {
        {"nanoseconds", 1e-9}, {"microseconds", 1e-6}, {"milliseconds", 1e-3}, {"seconds", 1},
        {"ns", 1e-9},          {"us", 1e-6},           {"ms", 1e-3},           {"s", 1}};
    if (metric >= info->metric_count || info->metrics[metric].flags & REEL_METRIC_IMPLIED)
        return 0;
    const reel_metric *chosen = &info->metrics[metric];
    double seconds = reel_metric_is_samples(chosen) ? sample_seconds(info) : 0;
    for (size_t i = 0; i < REEL_COUNT(times); i++)
        if (strcmp(chosen->unit, times[i].unit) == 0)
            seconds = times[i].seconds;
    return seconds * reel_metric_step(chosen);
}

const char *reel_mode_name(uint32_t mode) {
    static const char *const names[] = {"unknown", "wall", "cpu", "gil", "all", "exception"};
    return names[mode < REEL_COUNT(names) ? mode : REEL_MODE_UNKNOWN];
}
