#include "convert/core/target.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "format/base/text.h"
#include "format/io/behind.h"

static bool wants_directory(const reel_target *target) {
    reel_string path = reel_text(target->path);
    struct stat existing;
    if (!(target->context.format->flags & REEL_FORMAT_DIRECTORY) || reel_equals(path, "-"))
        return false;
    if (stat(target->path, &existing) == 0)
        return S_ISDIR(existing.st_mode);
    return !reel_ends_with(path, ".html") && !reel_ends_with(path, ".htm") &&
           !reel_ends_with(path, ".gz");
}

static reel_status open_file(reel_target *target, reel_error *error) {
    if (!wants_directory(target)) {
        target->file = reel_sink_open(target->path, error);
        return target->file ? REEL_OK : error->code;
    }
    target->made_directory = mkdir(target->path, 0777) == 0;
    if (!target->made_directory && errno != EEXIST)
        return reel_fail_errno(error, errno, "%s: cannot create", target->path);
    reel_buffer index = {0};
    reel_put_format(&index, "%s/index.html", target->path);
    if (index.failed)
        (void)reel_fail_memory(error);
    else
        target->file = reel_sink_open(index.data, error);
    free(index.data);
    return target->file ? REEL_OK : error->code;
}

reel_status reel_target_open(reel_target *target, reel_error *error) {
    const reel_format *format = target->context.format;
    REEL_TRY(open_file(target, error));
    bool binary = format->flags & REEL_FORMAT_BINARY;
    if (binary && isatty(target->file->fd))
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
    return target->collector ? REEL_OK : error->code;
}

reel_status reel_target_start_growing(reel_target *target, reel_error *error) {
    target->grows = !target->gzip && target->context.format->flags & REEL_FORMAT_GROWS &&
                    reel_reader_flags(target->context.reader) & REEL_READER_STREAM;
    return target->grows ? reel_sink_publish(target->file, error) : REEL_OK;
}

bool reel_target_write_behind(reel_target *target) {
    if (!target->file->destination || target->grows)
        return false;
    reel_sink_write_behind(target->context.sink);
    return true;
}

reel_status reel_target_flush(reel_target *target, reel_error *error) {
    if (target->gzip)
        REEL_TRY(reel_gzip_finish(target->gzip, error));
    return reel_sink_flush(target->file, error);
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
        (void)rmdir(target->path);
}
