/* Mending archives in place, from their recovery data. */
#include <stackreel/convert.h>

#include <inttypes.h>

#include "format/archive/recovery.h"
#include "format/io/sink.h"
#include "reader/catalog/paths.h"
#include "reader/input/input.h"

/* `sink` holds the path, so that no writer comes between the reading and the replacing. */
static reel_status replace(reel_sink *sink, const char *path, uint64_t *restored,
                           reel_error *error) {
    REEL_TRY(reel_sink_hold(sink, REEL_HOLD_BRIEFLY, error));
    reel_input *input = reel_input_open(path, REEL_READ_SALVAGE, error);
    if (!input)
        return reel_prefix_error(error, reel_failure_of(error), path);
    *restored = input->restored;
    reel_put(&sink->buffer, input->data, *restored ? input->length : 0);
    reel_input_close(input);
    if (!*restored)
        return REEL_OK;
    REEL_TRY(reel_sink_sync(sink, error));
    return reel_sink_publish(sink, error);
}

static reel_status repair(const char *path, const reel_reader_options *options, reel_error *error) {
    /* The first look takes no lock, so that it also works on sound files that cannot be written. */
    reel_input *input = reel_input_open(path, REEL_READ_SALVAGE, error);
    if (!input)
        return reel_prefix_error(error, reel_failure_of(error), path);
    uint64_t restored = input->restored;
    reel_input_close(input);
    if (!restored)
        return REEL_OK;
    reel_sink *sink = reel_sink_open(path, REEL_OLD_FILE_REWRITTEN, error);
    reel_status status = sink ? replace(sink, path, &restored, error) : reel_failure_of(error);
    reel_sink_close(sink);
    if (status == REEL_OK && restored)
        reel_warn(options->warn, options->user, "%s: repaired: %" PRIu64 " bytes were restored",
                  path, restored);
    return status;
}

reel_status reel_repair(const char *const *paths, const reel_reader_options *options,
                        reel_error *error) {
    reel_reader_options own;
    reel_error reason = {0};
    REEL_TRY(reel_copy_sized(&own, sizeof own, options, error));
    REEL_TRY(reel_refuse_urls(paths, error));
    reel_paths files = {0};
    reel_status status = reel_expand_paths(
        &files, paths,
        &(reel_reader_options){.size = sizeof own, .flags = own.flags & REEL_READ_RECURSIVE},
        &reason);
    size_t count = status == REEL_OK ? files.count : 0;
    for (size_t i = 0; i < count; i++) { /* one that fails does not cost the others */
        reel_error cause = {0};
        if (files.items[i].is_file && repair(files.items[i].path, &own, &cause) != REEL_OK &&
            status == REEL_OK) {
            reason = cause;
            status = cause.code;
        }
    }
    reel_paths_free(&files);
    if (error && status != REEL_OK)
        *error = reason;
    return status;
}
