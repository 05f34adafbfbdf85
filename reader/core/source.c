#include "reader/core/source.h"

#include <stdio.h>

#include "reader/detect/formats.h"

static reel_status start(reel_source *source, reel_error *error) {
    if (!source->kind)
        REEL_TRY(reel_detect_format(source, error));
    source->state = reel_calloc(1, source->kind->state_size);
    if (!source->state)
        return reel_fail_memory(error);
    REEL_TRY(reel_tables_reset(&source->tables, error));
    source->metadata.info.format = source->kind->about.key;
    REEL_TRY(source->kind->open(source, error));
    REEL_TRY(reel_metadata_check(&source->metadata, error));
    REEL_TRY(reel_tables_check(&source->tables, error));
    return reel_rows_init(&source->rows, source->metadata.info.metric_count, REEL_BATCH_ROWS,
                          error);
}

reel_source *reel_source_open(reel_input *input, const reel_source_kind *kind, const char *name,
                              const reel_reader_options *options, reel_statistics *statistics,
                              reel_error *error) {
    reel_source *source = malloc(sizeof *source);
    if (!source) {
        reel_input_close(input);
        (void)reel_fail_memory(error);
        return NULL;
    }
    *source = (reel_source){.kind = kind,
                            .name = name,
                            .options = options,
                            .statistics = statistics,
                            .input = input,
                            .needs = REEL_ALL_COLUMNS,
                            .from_ns = INT64_MIN,
                            .to_ns = INT64_MAX};
    reel_metadata_init(&source->metadata);
    if (start(source, error) == REEL_OK)
        return source;
    reel_source_close(source);
    return NULL;
}

void reel_source_close(reel_source *source) {
    if (!source)
        return;
    if (source->state)
        source->kind->close(source);
    free(source->state);
    reel_input_close(source->input);
    reel_rows_free(&source->rows);
    reel_tables_free(&source->tables);
    reel_metadata_free(&source->metadata);
    free(source);
}

const char *reel_source_setting(const reel_source *source, const char *name) {
    const reel_reader_options *options = source->options;
    const reel_pair fields[] = {{"event", options->event}, {"symbols", options->symbols}};
    const char *value = reel_pair_value(options->settings, name);
    for (size_t i = 0; !value && i < REEL_COUNT(fields); i++)
        if (strcmp(name, fields[i].key) == 0)
            value = fields[i].value;
    return value;
}

void reel_source_warn(const reel_source *source, const char *format, ...) {
    if (!source->statistics)
        return; /* it will be said when the input is opened again for its samples */
    reel_error text;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text.message, sizeof text.message, format, arguments);
    va_end(arguments);
    reel_warn(source->options->warn, source->options->user, "%.400s: %s", source->name,
              text.message);
}

void reel_source_count(const reel_source *source, const char *name, uint64_t amount) {
    reel_statistics *statistics = source->statistics;
    for (size_t i = 0; statistics && i < REEL_COUNT(statistics->items); i++) {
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
