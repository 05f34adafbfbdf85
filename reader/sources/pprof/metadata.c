/* A pprof profile's sample types, period, times and comments. */
#include "reader/sources/pprof/file.h"
#include "reader/text/scanner.h"

enum {
    MAX_COMMENT_BYTES = 1 << 13
};

/* "" for an index that the file lacks: nothing here is worth refusing a profile for. */
static const char *text_at(const reel_pprof_file *file, uint64_t index) {
    uint32_t id = 0;
    (void)reel_pprof_string(file, index, &id);
    return file->source->tables.strings.items[id].data;
}

static reel_status add_sample_type(reel_pprof_file *file, reel_string message, reel_error *error) {
    reel_metadata *metadata = &file->source->metadata;
    reel_numbers type;
    uint32_t id = 0;
    if (!reel_read_numbers(message, &type))
        return reel_pprof_damaged(file, message, "sample type", REEL_PPROF_CUT, error);
    uint64_t name = reel_number(&type, PPROF_TYPE_NAME);
    uint64_t unit = reel_number(&type, PPROF_TYPE_UNIT);
    if (!reel_pprof_string(file, name, &id) || !reel_pprof_string(file, unit, &id))
        return reel_pprof_damaged(file, message, "sample type", REEL_PPROF_NO_STRING, error);
    if (file->value_count == REEL_MAX_METRICS)
        return reel_fail(error, REEL_ERROR_LIMIT, "the sample types pass the limit of %u",
                         REEL_MAX_METRICS);
    uint64_t own_name = reel_number(&type, PPROF_TYPE_OWN_NAME);
    uint64_t decimals = reel_number(&type, PPROF_TYPE_OWN_DECIMALS);
    reel_metric metric = {text_at(file, own_name ? own_name : name), text_at(file, unit),
                          decimals <= REEL_MAX_DECIMALS ? (uint32_t)decimals : UINT32_MAX, 0};
    /* A difference of profiles has negative samples, which cannot be a count. */
    bool is_count = reel_metric_is_samples(&metric) && !decimals && metadata->metrics[0].flags &&
                    file->value_bits[file->value_count] <= INT64_MAX;
    uint32_t index = is_count ? 0 : reel_metadata_add_metric(metadata, &metric);
    if (is_count)
        metadata->metrics[0].flags = 0;
    file->metrics[file->value_count++] = index;
    return reel_metadata_check(metadata, error);
}

static void read_period(reel_pprof_file *file) {
    reel_metadata *metadata = &file->source->metadata;
    reel_numbers type;
    (void)reel_read_numbers(file->period_type, &type);
    const char *name = text_at(file, reel_number(&type, PPROF_TYPE_NAME));
    reel_metric unit = {name, text_at(file, reel_number(&type, PPROF_TYPE_UNIT)), 0, 0};
    uint64_t period = reel_number(&file->numbers, PPROF_PERIOD);
    double nanoseconds = (double)period * 1e9 *
                         reel_metric_seconds(&(reel_info){.metrics = &unit, .metric_count = 1}, 0);
    if (strcmp(name, "cpu") == 0 || strcmp(name, "wall") == 0)
        metadata->info.mode = *name == 'c' ? REEL_MODE_CPU : REEL_MODE_WALL;
    if (nanoseconds >= 1 && nanoseconds < (double)REEL_MAX_MAGNITUDE) {
        metadata->info.interval_ns = (int64_t)(nanoseconds + 0.5);
    } else if (period && period <= INT64_MAX) {
        reel_buffer text = {0};
        reel_put_unsigned(&text, period);
        reel_keep_property(metadata, reel_text(PPROF_PERIOD_PROPERTY), reel_buffer_text(&text));
        reel_keep_property(metadata, reel_text(PPROF_PERIOD_TYPE_PROPERTY), reel_text(name));
        reel_keep_property(metadata, reel_text(PPROF_PERIOD_UNIT_PROPERTY), reel_text(unit.unit));
        metadata->failure = text.failed ? REEL_ERROR_MEMORY : metadata->failure;
        free(text.data);
    }
}

/* Says whether any of them holds the joint itself. */
static bool keep_comments(const reel_pprof_file *file, size_t count, const char *key,
                          const char *joint) {
    reel_metadata *metadata = &file->source->metadata;
    reel_buffer all = {0};
    bool holds_joint = false;
    for (size_t i = 0; i < count; i++) {
        const char *comment = text_at(file, file->comments.items[i]);
        if (all.length + strnlen(comment, MAX_COMMENT_BYTES) >= MAX_COMMENT_BYTES)
            break;
        holds_joint = holds_joint || strstr(comment, joint);
        reel_put_text(&all, all.length ? joint : "");
        reel_put_text(&all, comment);
    }
    if (all.length)
        reel_keep_property(metadata, reel_text(key), reel_buffer_text(&all));
    metadata->failure = all.failed ? REEL_ERROR_MEMORY : metadata->failure;
    free(all.data);
    return holds_joint;
}

static void read_comments(const reel_pprof_file *file) {
    uint64_t properties = reel_number(&file->numbers, PPROF_OWN_PROPERTY_COUNT);
    size_t count =
        file->comments.count - (properties <= file->comments.count ? (size_t)properties : 0);
    if (keep_comments(file, count, PPROF_COMMENT_PROPERTY, PPROF_COMMENT_JOINT))
        (void)keep_comments(file, count, PPROF_COMMENT_LINES_PROPERTY, "\n");
    for (size_t i = count; i < file->comments.count; i++) {
        uint32_t id = 0;
        (void)reel_pprof_string(file, file->comments.items[i], &id);
        reel_string value = file->source->tables.strings.items[id];
        (void)reel_strip_start(&value, "#");
        reel_string key = reel_take_until(&value, '=');
        if (key.length)
            reel_keep_property(&file->source->metadata, key, value);
    }
}

/* The default is named by a string, and is otherwise the last. */
static size_t default_column(const reel_pprof_file *file) {
    const char *wanted = text_at(file, reel_number(&file->numbers, PPROF_DEFAULT_SAMPLE_TYPE));
    for (size_t column = 0; *wanted && column < file->value_count; column++) {
        reel_numbers type;
        (void)reel_read_numbers(file->sample_types.items[column], &type);
        if (strcmp(text_at(file, reel_number(&type, PPROF_TYPE_NAME)), wanted) == 0)
            return column;
    }
    return file->value_count - 1;
}

/* A default that is all zeros gives way to the last type that is not. */
static uint32_t default_metric(const reel_pprof_file *file) {
    const reel_metric *metrics = file->source->metadata.metrics;
    size_t named = default_column(file);
    for (size_t column = file->value_count; !file->value_bits[named] && column-- > 0;) {
        const reel_metric *metric = &metrics[file->metrics[column]];
        if (!file->value_bits[column] || !file->metrics[column] || file->source->options->metric)
            continue;
        reel_source_warn(file->source,
                         "its default type, %.100s, is all zeros, so it is read as %.100s",
                         metrics[file->metrics[named]].name, metric->name);
        return file->metrics[column];
    }
    return file->metrics[named];
}

static void read_numbers(reel_pprof_file *file) {
    static const reel_pprof_text_field properties[] = PPROF_TEXT_FIELDS;
    reel_metadata *metadata = &file->source->metadata;
    reel_info *info = &metadata->info;
    const reel_numbers *numbers = &file->numbers;
    uint64_t start = reel_number(numbers, PPROF_TIME_NANOS);
    uint64_t duration = reel_number(numbers, PPROF_DURATION_NANOS);
    uint64_t mode = reel_number(numbers, PPROF_OWN_MODE);
    info->unix_start_ns = start <= REEL_MAX_MAGNITUDE ? (int64_t)start : 0;
    if (duration && duration <= REEL_MAX_MAGNITUDE) {
        info->duration_seconds = (double)duration / 1e9;
        info->known |= REEL_KNOWN_DURATION;
    }
    info->mode = mode && mode <= REEL_MODE_EXCEPTION ? (uint32_t)mode : info->mode;
    info->producer = reel_metadata_keep(
        metadata, reel_text(text_at(file, reel_number(numbers, PPROF_OWN_PRODUCER))));
    uint64_t own = reel_number(numbers, PPROF_OWN_COLUMNS);
    info->columns |= own & (REEL_COLUMN_THREADS | REEL_COLUMN_STATES | REEL_COLUMN_LABELS);
    info->columns |= file->has_labels && !own ? REEL_COLUMN_LABELS : 0;
    for (size_t i = 0; i < REEL_COUNT(properties); i++) {
        const char *value = text_at(file, reel_number(numbers, properties[i].field));
        if (*value)
            reel_keep_property(metadata, reel_text(properties[i].key), reel_text(value));
    }
}

reel_status reel_pprof_read_metadata(reel_pprof_file *file, reel_error *error) {
    reel_metadata *metadata = &file->source->metadata;
    metadata->metrics[0].flags = REEL_METRIC_IMPLIED;
    for (size_t i = 0; i < file->sample_types.count; i++)
        REEL_TRY(add_sample_type(file, file->sample_types.items[i], error));
    metadata->info.flags |= file->sample_count ? 0 : REEL_CAPTURE_COUNTED;
    read_comments(file);
    read_period(file);
    read_numbers(file);
    metadata->info.metric = file->value_count ? default_metric(file) : 0;
    return REEL_OK;
}
