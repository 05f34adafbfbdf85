#include "format/model/metadata.h"

#include <math.h>

#include "format/base/text.h"

enum {
    TEXT_BLOCK_BYTES = 1024
};

struct reel_kept_text {
    struct reel_kept_text *older;
    size_t used, capacity;
    char bytes[];
};

static const reel_pair no_properties[] = {{NULL, NULL}};

static void set_defaults(reel_metadata *metadata) {
    metadata->failure = REEL_OK;
    metadata->text_count = 0;
    metadata->metrics[0] = (reel_metric){.name = "samples", .unit = "count"};
    metadata->info = (reel_info){.size = sizeof(reel_info),
                                 .format = "",
                                 .producer = "",
                                 .columns = REEL_COLUMN_STACKS,
                                 .metrics = metadata->metrics,
                                 .metric_count = 1,
                                 .properties = no_properties,
                                 .name = "",
                                 .path = ""};
}

void reel_metadata_init(reel_metadata *metadata) {
    memset(metadata, 0, sizeof *metadata);
    set_defaults(metadata);
}

static void free_texts(struct reel_kept_text *block) {
    while (block) {
        struct reel_kept_text *older = block->older;
        free(block);
        block = older;
    }
}

void reel_metadata_clear(reel_metadata *metadata) {
    struct reel_kept_text *newest = metadata->texts;
    if (newest) {
        free_texts(newest->older);
        newest->older = NULL;
        newest->used = 0;
    }
    metadata->properties.count = metadata->modules.count = metadata->spans.count = 0;
    metadata->blocks.count = 0;
    reel_captures_free(&metadata->captures);
    set_defaults(metadata);
}

void reel_metadata_free(reel_metadata *metadata) {
    reel_captures_free(&metadata->captures);
    free_texts(metadata->texts);
    free(metadata->properties.items);
    free(metadata->modules.items);
    free(metadata->spans.items);
    free(metadata->blocks.items);
    reel_metadata_init(metadata);
}

/* The analyzer misses that reel_metadata_free leaves the arrays empty, for a copy to fill. */
// NOLINTBEGIN(clang-analyzer-unix.Malloc)
/* Room that lasts as long as the metadata, for `length` bytes and the NUL that it already ends
 * with; or NULL. */
static char *text_room(reel_metadata *metadata, size_t length) {
    if (length > REEL_MAX_NAME_BYTES) {
        metadata->failure = REEL_ERROR_LIMIT;
        return NULL;
    }
    struct reel_kept_text *block = metadata->texts;
    if (!block || block->capacity - block->used <= length) {
        block = malloc(sizeof *block + length + TEXT_BLOCK_BYTES);
        if (!block) {
            metadata->failure = REEL_ERROR_MEMORY;
            return NULL;
        }
        block->older = metadata->texts;
        block->used = 0;
        block->capacity = length + TEXT_BLOCK_BYTES;
        metadata->texts = block;
    }
    char *room = block->bytes + block->used;
    room[length] = '\0';
    block->used += length + 1;
    return room;
}

const char *reel_metadata_keep(reel_metadata *metadata, reel_string text) {
    metadata->text_count++;
    char *room = text.length ? text_room(metadata, text.length) : NULL;
    return room ? memcpy(room, text.data, text.length) : "";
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

void reel_metadata_add_module(reel_metadata *metadata, const reel_module *module) {
    reel_module kept = *module;
    kept.name = keep_optional(metadata, module->name);
    kept.build_id = keep_optional(metadata, module->build_id);
    if (metadata->modules.count == REEL_MAX_MODULES)
        metadata->failure = REEL_ERROR_LIMIT;
    else if (!REEL_PUSH(metadata->modules, kept))
        metadata->failure = REEL_ERROR_MEMORY;
    metadata->info.modules = metadata->modules.items;
    metadata->info.module_count = (uint32_t)metadata->modules.count;
}

void reel_metadata_add_span(reel_metadata *metadata, reel_span span) {
    if (metadata->spans.count == REEL_MAX_SPANS)
        metadata->failure = REEL_ERROR_LIMIT;
    else if (!REEL_PUSH(metadata->spans, span))
        metadata->failure = REEL_ERROR_MEMORY;
    metadata->info.spans = metadata->spans.items;
    metadata->info.span_count = (uint32_t)metadata->spans.count;
}

void reel_metadata_add_block(reel_metadata *metadata, reel_block block) {
    if (metadata->blocks.count == REEL_MAX_BLOCKS || block.time.from_ns < 0 ||
        block.time.to_ns < block.time.from_ns || block.time.to_ns > REEL_MAX_MAGNITUDE)
        return;
    if (!REEL_PUSH(metadata->blocks, block))
        metadata->failure = REEL_ERROR_MEMORY;
    metadata->info.blocks = metadata->blocks.items;
    metadata->info.block_count = metadata->blocks.count;
}
// NOLINTEND(clang-analyzer-unix.Malloc)

void reel_metadata_set_originals(reel_metadata *metadata, reel_string originals) {
    char *room = originals.length ? text_room(metadata, originals.length) : NULL;
    metadata->info.originals = (reel_string){
        room ? memcpy(room, originals.data, originals.length) : NULL, room ? originals.length : 0};
}

reel_status reel_metadata_check(const reel_metadata *metadata, reel_error *error) {
    if (metadata->failure == REEL_ERROR_LIMIT)
        return reel_fail(error, REEL_ERROR_LIMIT,
                         "the metadata passes a limit: %u metrics, %u decimals, %u properties, "
                         "%u modules, %u cuts or %u bytes of text in one",
                         REEL_MAX_METRICS, REEL_MAX_DECIMALS, REEL_MAX_PROPERTIES, REEL_MAX_MODULES,
                         REEL_MAX_SPANS, REEL_MAX_NAME_BYTES);
    return metadata->failure == REEL_OK ? REEL_OK : reel_fail_memory(error);
}

reel_status reel_metadata_copy(reel_metadata *metadata, const reel_info *info, reel_error *error) {
    reel_info given;
    reel_metadata_clear(metadata);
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
    metadata->info.name = keep_optional(metadata, given.name);
    metadata->info.path = keep_optional(metadata, given.path);
    metadata->info.modules = NULL;
    metadata->info.spans = NULL;
    metadata->info.captures = NULL;
    reel_metadata_set_originals(metadata, given.originals);
    metadata->info.blocks = NULL;
    metadata->info.block_count = 0;
    for (size_t i = 0; given.blocks && i < given.block_count; i++)
        reel_metadata_add_block(metadata, given.blocks[i]);
    metadata->info.module_count = metadata->info.span_count = metadata->info.capture_count = 0;
    for (uint32_t i = 0; given.modules && i < given.module_count; i++)
        reel_metadata_add_module(metadata, &given.modules[i]);
    for (uint32_t i = 0; given.spans && i < given.span_count; i++)
        reel_metadata_add_span(metadata, given.spans[i]);
    for (uint32_t i = 0; given.captures && i < given.capture_count; i++)
        REEL_TRY(reel_captures_set(&metadata->captures, i, given.captures[i], error));
    reel_list_captures(&metadata->info, &metadata->captures);
    for (uint32_t i = 0; i < given.metric_count; i++)
        (void)reel_metadata_add_metric(metadata, &given.metrics[i]);
    for (const reel_pair *pair = given.properties; pair && pair->key; pair++)
        reel_metadata_set(metadata, reel_text(pair->key),
                          reel_text(pair->value ? pair->value : ""));
    return reel_metadata_check(metadata, error);
}

const char *reel_kind_name(const reel_metric *metric) {
    if (metric->flags & REEL_METRIC_SNAPSHOT)
        return "snapshot";
    return metric->flags & REEL_METRIC_COUNTER ? "counter" : "amount";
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

uint32_t reel_seconds_metric(const reel_info *info) {
    for (uint32_t i = 0; i < info->metric_count; i++)
        if (info->metrics[i].flags & REEL_METRIC_DERIVED &&
            reel_metric_is_samples(&info->metrics[info->metric]))
            return i;
    return info->metric;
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
