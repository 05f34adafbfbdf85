#include "convert/core/target.h"

#include <errno.h>
#include <stdlib.h>

#include "convert/core/settings.h"
#include "format/base/text.h"
#include "format/io/behind.h"
#include "format/model/collector.h"
#include "format/system/path.h"
#include "format/system/writing.h"

static bool wants_directory(const reel_target *target) {
    reel_string path = reel_text(target->path);
    reel_file_facts existing;
    if (!(target->context.format->flags & REEL_FORMAT_DIRECTORY) || reel_equals(path, "-"))
        return false;
    if (reel_examine_path(target->path, &existing))
        return existing.is_directory;
    return !reel_ends_with(path, ".html") && !reel_ends_with(path, ".htm") &&
           !reel_ends_with(path, ".gz");
}

static bool asks_for(const reel_target *target, const char *setting) {
    return target->context.format->flags & REEL_FORMAT_CONTINUES &&
           reel_pair_value(target->context.settings, setting);
}

static reel_sink *open_index(reel_target *target, reel_error *error) {
    reel_buffer index = {0};
    reel_sink *file = NULL;
    reel_put_format(&index, "%s/index.html", target->path);
    target->made_directory = reel_make_directory(target->path);
    if (!target->made_directory && errno != EEXIST)
        (void)reel_fail_errno(error, errno, "%s: cannot create", target->path);
    else if (index.failed)
        (void)reel_fail_memory(error);
    else
        file = reel_sink_open(index.data, REEL_OLD_FILE_REPLACED, error);
    free(index.data);
    return file;
}

static reel_status open_file(reel_target *target, reel_error *error) {
    bool appends = asks_for(target, "append");
    bool rotates = asks_for(target, "rotate");
    reel_old_file old_file = appends ? REEL_OLD_FILE_EXTENDED : REEL_OLD_FILE_REPLACED;
    if ((appends || rotates) && reel_ends_with(reel_text(target->path), ".gz"))
        (void)reel_fail(error, REEL_ERROR_ARGUMENT,
                        "%s: --%s does not work through gzip; leave out the .gz", target->path,
                        appends ? "append" : "rotate");
    else if (wants_directory(target))
        target->file = open_index(target, error);
    else
        target->file = rotates ? reel_sink_open_fd(-1, target->path, error)
                               : reel_sink_open(target->path, old_file, error);
    return target->file ? REEL_OK : reel_failure_of(error);
}

reel_status reel_target_reserve(reel_target *target, reel_error *error) {
    /* Opening a FIFO waits for its reader, which may itself be waiting for the input to open. */
    if (!(target->context.format->flags & REEL_FORMAT_GROWS) ||
        reel_is_written_in_place(target->path))
        return REEL_OK;
    REEL_TRY(open_file(target, error));
    return reel_sink_hold(target->file, error);
}

reel_status reel_target_open(reel_target *target, reel_error *error) {
    const reel_format *format = target->context.format;
    if (!target->file)
        REEL_TRY(open_file(target, error));
    target->is_recording = format->flags & REEL_FORMAT_GROWS &&
                           reel_reader_flags(target->context.reader) & REEL_READER_STREAM;
    if (target->is_recording)
        REEL_TRY(reel_sink_hold(target->file, error));
    bool binary = format->flags & REEL_FORMAT_BINARY;
    if (binary && reel_is_terminal(target->file->fd))
        return reel_fail(error, REEL_ERROR_ARGUMENT,
                         "%s output is binary, and will not be written to a terminal; use -o FILE",
                         format->name);
    target->context.sink = target->file;
    if (reel_ends_with(reel_text(target->path), ".gz") && !(format->flags & REEL_FORMAT_GZIPPED)) {
        target->gzip = reel_gzip_open(target->file, error);
        if (!target->gzip)
            return error->code;
        target->context.sink = reel_gzip_sink(target->gzip);
    }
    error->code = REEL_OK;
    target->collector = format->create(&target->context, error);
    if (!target->collector && error->code == REEL_OK)
        return reel_fail(error, REEL_ERROR_COLLECTOR, "the %s format could not start",
                         format->name);
    if (!target->collector)
        return error->code;
    REEL_TRY(reel_collector_adopt(&target->branch, target->collector, error));
    if (target->is_recording) {
        target->end_recording = target->branch.finish;
        target->branch.finish = NULL;
    }
    return REEL_OK;
}

void reel_target_watch_for_stop(reel_target *target, bool (*is_stop_requested)(void *context),
                                void *context) {
    if (target->is_recording)
        return;
    target->context.sink->is_stop_requested = is_stop_requested;
    target->context.sink->stop_context = context;
    /* Behind gzip, a hidden file may be written by the second thread, and never has to wait. */
    if (!reel_sink_is_hidden(target->file)) {
        target->file->is_stop_requested = is_stop_requested;
        target->file->stop_context = context;
    }
}

reel_status reel_target_grow(reel_target *target, reel_error *error) {
    return target->is_recording && !target->gzip ? reel_sink_grow(target->file, error) : REEL_OK;
}

reel_status reel_target_end_recording(reel_target *target, const reel_info *info,
                                      reel_error *error) {
    if (!target->is_recording || target->has_ended)
        return REEL_OK;
    target->has_ended = true;
    REEL_TRY(reel_sink_require_samples(target->file, error));
    REEL_TRY(target->end_recording(target->branch.self, info, error));
    REEL_TRY(reel_target_flush(target, error));
    return reel_target_publish(target, error);
}

bool reel_target_write_behind(reel_target *target) {
    if (!reel_sink_is_hidden(target->file))
        return false;
    reel_sink_write_behind(target->context.sink);
    return true;
}

reel_status reel_target_flush(reel_target *target, reel_error *error) {
    if (target->gzip)
        REEL_TRY(reel_gzip_finish(target->gzip, error));
    return target->gzip && target->context.sink->was_synced ? reel_sink_sync(target->file, error)
                                                            : reel_sink_flush(target->file, error);
}

reel_status reel_target_publish(reel_target *target, reel_error *error) {
    REEL_TRY(reel_sink_publish(target->file, error));
    target->made_directory = false;
    return REEL_OK;
}

void reel_target_close(reel_target *target) {
    reel_collector_destroy(target->collector);
    reel_gzip_close(target->gzip);
    reel_sink_close(target->file);
    if (target->made_directory)
        reel_remove_directory(target->path);
}
