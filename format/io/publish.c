/* Sinks at a path, and when their files appear there. */
#include <errno.h>

#include "format/io/sink.h"
#include "format/system/writing.h"

static reel_status fail_file(const reel_sink *sink, const char *action, reel_error *error) {
    int cause = errno;
    if (cause != EBUSY && cause != ESTALE)
        return reel_fail_errno(error, cause, "%s: cannot %s", sink->name, action);
    (void)reel_fail(error, REEL_ERROR_IO, "%s: %s", sink->name,
                    cause == EBUSY
                        ? "another writer is still writing it; wait for that, or name another file"
                        : "it was deleted or replaced while it was being written");
    if (error)
        error->system_errno = cause;
    return REEL_ERROR_IO;
}

reel_sink *reel_sink_open(const char *path, reel_old_file old_file, reel_error *error) {
    bool is_standard = strcmp(path, "-") == 0;
    const char *name = is_standard ? "standard output" : path;
    bool is_in_place = is_standard || reel_is_written_in_place(path);
    if (is_in_place && old_file != REEL_OLD_FILE_REPLACED) {
        (void)reel_fail(error, REEL_ERROR_ARGUMENT,
                        "%s: only a regular file can be appended to or rotated", name);
        return NULL;
    }
    reel_sink *sink = reel_sink_open_fd(REEL_STANDARD_OUTPUT, name, error);
    if (!sink || is_standard)
        return sink;
    sink->owns_fd = is_in_place;
    if (is_in_place)
        sink->fd = reel_open_in_place(path);
    else
        sink->fd = reel_staged_open(&sink->file, path, old_file) ? sink->file.fd : -1;
    if (sink->fd >= 0)
        return sink;
    (void)fail_file(sink, "create", error);
    reel_sink_close(sink);
    return NULL;
}

reel_status reel_sink_hold(reel_sink *sink, reel_error *error) {
    return !sink->file.name || reel_staged_hold(&sink->file) ? REEL_OK
                                                             : fail_file(sink, "create", error);
}

reel_status reel_sink_publish(reel_sink *sink, reel_error *error) {
    REEL_TRY(reel_sink_flush(sink, error));
    if (!sink->file.name)
        return REEL_OK;
    bool was_published = sink->file.is_published;
    if (!reel_staged_publish(&sink->file))
        return fail_file(sink, "write", error);
    sink->fd = sink->file.fd;
    if (was_published || !sink->was_synced)
        return REEL_OK;
    reel_staged_sync_name(&sink->file);
    return reel_sink_sync(sink, error); /* appended bytes were copied */
}

reel_status reel_sink_grow(reel_sink *sink, reel_error *error) {
    if (!reel_sink_is_hidden(sink))
        return REEL_OK;
    bool samples_are_written = sink->has_samples && sink->written > sink->samples_at;
    return samples_are_written || !sink->file.old_length ? reel_sink_publish(sink, error) : REEL_OK;
}

reel_status reel_sink_require_samples(const reel_sink *sink, reel_error *error) {
    if (sink->has_samples || !sink->file.old_length)
        return REEL_OK;
    return reel_fail(error, REEL_ERROR_UNSUPPORTED,
                     "%s: no samples arrived, so the existing file is left as it was", sink->name);
}
