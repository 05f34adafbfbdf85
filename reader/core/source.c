#include "reader/core/source.h"

#include <stdio.h>

reel_source *reel_source_create(reel_input *input, const char *name,
                                const reel_reader_options *options, bool is_for_samples,
                                reel_error *error) {
    reel_source *source = malloc(sizeof *source);
    if (!source) {
        reel_input_close(input);
        (void)reel_fail_memory(error);
        return NULL;
    }
    *source = (reel_source){.name = name,
                            .options = options,
                            .statistics = is_for_samples ? &source->counted : NULL,
                            .warnings = &source->held_warnings,
                            .input = input,
                            .needs = REEL_ALL_COLUMNS,
                            .from_ns = INT64_MIN,
                            .to_ns = INT64_MAX,
                            .stop_offset = UINT64_MAX};
    reel_metadata_init(&source->metadata);
    return source;
}

reel_status reel_source_open(reel_source *source, reel_error *error) {
    source->state = reel_calloc(1, source->kind->state_size);
    if (!source->state)
        return reel_fail_memory(error);
    REEL_TRY(reel_tables_reset(&source->tables, error));
    source->metadata.info.format = source->kind->about.key;
    REEL_TRY(source->kind->open(source, error));
    REEL_TRY(reel_metadata_check(&source->metadata, error));
    return reel_tables_check(&source->tables, error);
}

reel_status reel_source_describe(reel_source *source, uint32_t number, const reel_info *info,
                                 reel_error *error) {
    REEL_TRY(reel_rows_widen(&source->rows, info->metric_count, error));
    reel_description description = {number, reel_capture_copy(info)};
    if (description.info && REEL_PUSH(source->descriptions, description))
        return REEL_OK;
    free(description.info);
    return reel_fail_memory(error);
}

void reel_source_drop_descriptions(reel_source *source) {
    while (source->descriptions.count)
        free(source->descriptions.items[--source->descriptions.count].info);
}

void reel_source_close(reel_source *source) {
    if (!source)
        return;
    if (source->state)
        source->kind->close(source);
    free(source->state);
    reel_source_drop_descriptions(source);
    free(source->descriptions.items);
    free(source->held_warnings.data);
    reel_input_close(source->input);
    reel_rows_free(&source->rows);
    reel_tables_free(&source->tables);
    reel_metadata_free(&source->metadata);
    free(source);
}

bool reel_source_offers_others(reel_source *source) {
    bool is_offered = source->options->flags & REEL_READ_OFFERS_METRICS;
    source->metadata.info.flags |= is_offered ? REEL_CAPTURE_HAS_ALTERNATIVES : 0U;
    return is_offered;
}

const char *reel_source_setting(const reel_source *source, const char *name) {
    return reel_pair_value(source->options->settings, name);
}

void reel_source_warn(const reel_source *source, const char *format, ...) {
    if (!source->statistics)
        return; /* it will be said when the input is opened again for its samples */
    reel_error text;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text.message, sizeof text.message, format, arguments);
    va_end(arguments);
    reel_put_format(source->warnings, "%s%c", text.message, '\0');
}

void reel_source_count(const reel_source *source, const char *name, uint64_t amount) {
    if (source->statistics)
        reel_add_statistic(source->statistics, name, amount);
}

void reel_add_statistic(reel_statistics *statistics, const char *name, uint64_t amount) {
    for (size_t i = 0; i < REEL_COUNT(statistics->items); i++) {
        if (i == statistics->count)
            statistics->items[statistics->count++] = (reel_statistic){name, 0};
        if (strcmp(statistics->items[i].name, name) == 0) {
            statistics->items[i].value += amount;
            return;
        }
    }
}

reel_status reel_source_reset_tables(reel_source *source, reel_error *error) {
    return reel_tables_reset(&source->tables, error);
}
