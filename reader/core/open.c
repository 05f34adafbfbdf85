/* Opening a reader: a first look at every input, to settle the metadata before any sample. */
#include "format/base/text.h"
#include "reader/core/state.h"

static bool keep_waiting(void *context) {
    const reel_reader *reader = context;
    return !reader->options.progress ||
           reader->options.progress(reader->options.user, &reader->progress);
}

/* With `only_look`, an input that can be opened again gives no warnings or statistics. */
static reel_source *open_source(reel_reader *reader, const char *path, bool only_look,
                                reel_error *error) {
    reel_source *source = NULL;
    reel_input *input = reel_input_open(path, error);
    if (input) {
        input->keep_waiting = keep_waiting;
        input->context = reader;
        only_look = only_look && !input->is_stream && strcmp(path, "-") != 0;
        source = reel_source_open(input, NULL, reel_input_name(path), &reader->options,
                                  only_look ? NULL : &reader->statistics, error);
    }
    if (!source && error->code != REEL_ERROR_ARGUMENT)
        (void)reel_prefix_error(error, error->code, reel_input_name(path));
    return source;
}

reel_source *reel_reader_open_source(reel_reader *reader, const char *path, reel_error *error) {
    return open_source(reader, path, false, error);
}

static reel_status add_part(reel_parts *parts, const reel_source *source, reel_error *error) {
    reel_part *part = calloc(1, sizeof *part);
    if (!part || !REEL_PUSH(*parts, part)) {
        free(part);
        return reel_fail_memory(error);
    }
    part->name = source->name;
    REEL_TRY(reel_metadata_copy(&part->metadata, &source->metadata.info, error));
    (void)reel_apply_options(&part->metadata.info, source->options);
    return REEL_OK;
}

static reel_status add_joined_part(reel_parts *parts, const reel_source *first, size_t start,
                                   reel_error *error) {
    reel_input *input =
        reel_input_open_range(first->input, start, first->input->length - start, error);
    reel_source *source =
        input ? reel_source_open(input, first->kind, first->name, first->options, NULL, error)
              : NULL;
    /* Damage is for the real reading to report, in its place. */
    reel_status status = source                             ? add_part(parts, source, error)
                         : error->code == REEL_ERROR_MEMORY ? error->code
                                                            : REEL_OK;
    reel_source_close(source);
    return status;
}

/* Takes over `source`, even on failure. */
static reel_status add_input(reel_reader *reader, reel_parts *parts, const char *path,
                             reel_source *source, reel_error *error) {
    const reel_input *raw = reel_input_raw(source->input);
    reel_reader_input input = {path, source, raw->is_stream ? 0 : raw->offset + raw->length};
    if (!REEL_PUSH(reader->inputs, input)) {
        reel_source_close(source);
        return reel_fail_memory(error);
    }
    reader->flags |= raw->is_stream ? REEL_READER_STREAM : 0;
    reader->progress.total_bytes += input.bytes;
    REEL_TRY(add_part(parts, source, error));
    reel_offsets starts = {0};
    reel_status status = source->kind->find_joined && source->input->ended
                             ? source->kind->find_joined(source, &starts, error)
                             : REEL_OK;
    for (size_t i = 0; status == REEL_OK && i < starts.count; i++)
        status = add_joined_part(parts, source, starts.items[i], error);
    free(starts.items);
    if (!source->statistics) {
        reel_source_close(source);
        reader->inputs.items[reader->inputs.count - 1].source = NULL;
    }
    return status;
}

static reel_status add_paths(reel_reader *reader, reel_parts *parts, const char *const *paths,
                             reel_error *error) {
    REEL_TRY(reel_expand_paths(&reader->paths, paths, error));
    for (size_t i = 0; i < reader->paths.count; i++) {
        const reel_path *file = &reader->paths.items[i];
        reel_source *source = open_source(reader, file->path, reader->paths.count > 1, error);
        if (source && source->ended && reader->paths.count > 1) {
            /* It has no columns or metrics, and must not take those of the others away. */
            reel_warn(reader->options.warn, reader->options.user, "skipped %s: it is empty",
                      source->name);
            reel_source_close(source);
        } else if (source) {
            REEL_TRY(add_input(reader, parts, file->path, source, error));
        } else if (file->from_directory && error->code == REEL_ERROR_FORMAT) {
            reel_warn(reader->options.warn, reader->options.user, "skipped %s", error->message);
        } else {
            return error->code;
        }
    }
    return parts->count
               ? REEL_OK
               : reel_fail(error, REEL_ERROR_FORMAT, "%s: no file here is a profile", *paths);
}

static reel_status add_memory(reel_reader *reader, reel_parts *parts, reel_string bytes,
                              reel_error *error) {
    reel_input *input = reel_input_open_memory(bytes.data, bytes.length, error);
    reel_source *source =
        input ? reel_source_open(input, NULL, "input", &reader->options, &reader->statistics, error)
              : NULL;
    return source ? add_input(reader, parts, "input", source, error) : error->code;
}

static reel_status refuse_metric(const reel_reader *reader, reel_error *error) {
    const reel_info *info = &reader->metadata.info;
    reel_buffer names = {0};
    for (uint32_t i = 0; i < info->metric_count; i++)
        if (!(info->metrics[i].flags & REEL_METRIC_IMPLIED))
            reel_put_format(&names, "%s%s", names.length ? ", " : "", info->metrics[i].name);
    (void)reel_fail(error, REEL_ERROR_UNSUPPORTED, "%s: there is no metric '%s', only: %s",
                    reader->is_merged ? "the merged inputs"
                                      : reel_input_name(reader->inputs.items[0].path),
                    reader->options.metric, names.length ? names.data : "none");
    free(names.data);
    return REEL_ERROR_UNSUPPORTED;
}

static reel_status start(reel_reader *reader, reel_parts *parts, const char *const *paths,
                         const reel_string *bytes, const reel_reader_options *options,
                         reel_error *error) {
    reel_metadata_init(&reader->metadata);
    reader->from_ns = INT64_MIN;
    reader->to_ns = INT64_MAX;
    REEL_TRY(reel_copy_sized(&reader->options, sizeof reader->options, options, error));
    if (reader->options.flags &
        ~(uint64_t)(REEL_READ_STRICT | REEL_READ_SALVAGE | REEL_READ_RUN_PERF))
        return reel_fail(error, REEL_ERROR_NEWER, "a flag that is set needs a newer stackreel");
    if (reader->options.interval_ns < 0)
        return reel_fail(error, REEL_ERROR_ARGUMENT, "the interval must not be negative");
    REEL_TRY(bytes ? add_memory(reader, parts, *bytes, error)
                   : add_paths(reader, parts, paths, error));
    reader->is_merged = parts->count > 1;
    if (reader->flags & REEL_READER_STREAM)
        reader->progress.total_bytes = 0;
    REEL_TRY(reel_merge_metadata(&reader->metadata, parts, &reader->options, error));
    return reel_apply_options(&reader->metadata.info, &reader->options)
               ? REEL_OK
               : refuse_metric(reader, error);
}

static reel_reader *open_reader(const char *const *paths, const reel_string *bytes,
                                const reel_reader_options *options, reel_error *error) {
    reel_error reason = {0};
    reel_parts parts = {0};
    reel_reader *reader = calloc(1, sizeof *reader);
    reel_status status =
        reader ? start(reader, &parts, paths, bytes, options, &reason) : reel_fail_memory(&reason);
    for (size_t i = 0; i < parts.count; i++) {
        reel_metadata_free(&parts.items[i]->metadata);
        free(parts.items[i]);
    }
    free(parts.items);
    if (status == REEL_OK)
        return reader;
    reel_reader_close(reader);
    if (error)
        *error = reason;
    return NULL;
}

reel_reader *reel_reader_open(const char *path, const reel_reader_options *options,
                              reel_error *error) {
    return open_reader((const char *[]){path, NULL}, NULL, options, error);
}

reel_reader *reel_reader_open_many(const char *const *paths, const reel_reader_options *options,
                                   reel_error *error) {
    return open_reader(paths, NULL, options, error);
}

reel_reader *reel_reader_open_memory(const void *bytes, size_t length,
                                     const reel_reader_options *options, reel_error *error) {
    return open_reader(NULL, &(reel_string){bytes, length}, options, error);
}

void reel_reader_close(reel_reader *reader) {
    if (!reader)
        return;
    for (size_t i = 0; i < reader->inputs.count; i++)
        reel_source_close(reader->inputs.items[i].source);
    free(reader->inputs.items);
    reel_paths_free(&reader->paths);
    reel_adapter_free(&reader->adapter);
    reel_metadata_free(&reader->metadata);
    free(reader);
}
