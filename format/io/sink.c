#define _GNU_SOURCE /* O_TMPFILE */
#include "format/io/sink.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "format/base/array.h"
#include "format/base/text.h"

enum {
    BLOCK_BYTES = 1 << 18,
    SLACK_BYTES = 1 << 16,
    FIRST_BYTES = 1 << 14,
    FULL_BYTES = BLOCK_BYTES + SLACK_BYTES,
    MAX_LINK_HOPS = 40,
    MAX_NAME_TRIES = 1000
};

static int write_fd(void *user, const void *bytes, size_t length) {
    int fd = ((reel_sink *)user)->fd;
    for (size_t done = 0; done < length;) {
        ssize_t written = write(fd, (const char *)bytes + done, length - done);
        if (written >= 0)
            done += (size_t)written;
        else if (errno == EAGAIN)
            (void)poll(&(struct pollfd){.fd = fd, .events = POLLOUT}, 1, -1);
        else if (errno != EINTR)
            return errno;
    }
    return 0;
}

/* Returns 0 or an errno value. */
static int create_spool_file(reel_sink *spool) {
    const char *directory = getenv("TMPDIR");
    char pattern[PATH_MAX];
    (void)snprintf(pattern, sizeof pattern, "%s/stackreel-XXXXXX",
                   directory && *directory ? directory : "/tmp");
    spool->fd = mkostemp(pattern, O_CLOEXEC);
    return spool->fd < 0 || unlink(pattern) != 0 ? errno : 0;
}

static int write_spool(void *user, const void *bytes, size_t length) {
    reel_sink *spool = user;
    int failure = spool->fd < 0 ? create_spool_file(spool) : 0;
    return failure ? failure : write_fd(spool, bytes, length);
}

static bool pass_on(reel_sink *sink, size_t length) {
    reel_buffer *buffer = &sink->buffer;
    if (sink->helper)
        sink->helper->stop(sink);
    if (!sink->failure && length)
        sink->failure = sink->write(sink->user, buffer->data, length);
    sink->written += length;
    buffer->length -= length;
    memmove(buffer->data, buffer->data + length, buffer->length);
    return !sink->failure;
}

/* Writes that end on a block's boundary fill whole large pages of the kernel's cache, which takes
 * it a third less time. */
static bool drain(reel_buffer *buffer) {
    reel_sink *sink = (reel_sink *)buffer;
    if (buffer->capacity < FULL_BYTES)
        return reel_array_reserve(&buffer->data, &buffer->capacity, FULL_BYTES, 1);
    size_t tail = (size_t)(reel_sink_position(sink) % BLOCK_BYTES);
    size_t length = buffer->length - (tail < buffer->length ? tail : 0);
    if (!sink->helper || !sink->helper->hand_over(sink, length))
        return pass_on(sink, length);
    sink->written += length;
    return !sink->failure;
}

reel_sink *reel_sink_open_fd(int fd, const char *name, reel_error *error) {
    reel_sink *sink = malloc(sizeof *sink);
    if (sink) {
        *sink = (reel_sink){.name = strdup(name), .fd = fd, .write = write_fd, .user = sink};
        sink->buffer.drain = drain;
        if (sink->name && reel_buffer_room(&sink->buffer, FIRST_BYTES))
            return sink;
    }
    reel_sink_close(sink);
    (void)reel_fail_memory(error);
    return NULL;
}

reel_sink *reel_sink_open_callback(reel_write_fn write, void *user, reel_error *error) {
    reel_sink *sink = reel_sink_open_fd(-1, "output", error);
    if (sink) {
        sink->write = write;
        sink->user = user;
    }
    return sink;
}

/* `name` in the directory of `path`, newly allocated. */
static char *beside(const char *path, const char *name) {
    reel_buffer joined = {0};
    reel_put(&joined, path,
             name[0] == '/' ? 0 : strlen(path) - reel_basename(reel_text(path)).length);
    reel_put(&joined, name, strlen(name) + 1);
    if (!joined.failed)
        return joined.data;
    free(joined.data);
    errno = ENOMEM;
    return NULL;
}

/* Unlike realpath, this also follows a link to a file that does not exist yet. */
static char *follow_links(const char *path) {
    char *current = beside("", path);
    for (int hops = 0; current && hops < MAX_LINK_HOPS; hops++) {
        char target[PATH_MAX];
        ssize_t length = readlink(current, target, sizeof target - 1);
        if (length < 0)
            return current;
        target[length] = '\0';
        char *next = beside(current, target);
        free(current);
        current = next;
    }
    errno = current ? ELOOP : ENOMEM;
    free(current);
    return NULL;
}

/* Gives the sink's file, new or nameless so far, a free name beside its destination. */
static bool take_temporary_name(reel_sink *sink, mode_t mode) {
    char nameless[40];
    (void)snprintf(nameless, sizeof nameless, "/proc/self/fd/%d", sink->fd);
    for (int tries = 0; tries < MAX_NAME_TRIES; tries++) {
        char name[64];
        (void)snprintf(name, sizeof name, ".stackreel-%ld-%d", (long)getpid(), tries);
        char *path = beside(sink->destination, name);
        if (!path)
            return false;
        if (sink->fd >= 0
                ? linkat(AT_FDCWD, nameless, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0
                : (sink->fd = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode)) >= 0) {
            sink->temporary = path;
            return true;
        }
        int number = errno;
        free(path);
        if ((errno = number) != EEXIST)
            break;
    }
    return false;
}

/* A nameless file leaves nothing behind, however the process ends. */
static bool create_hidden(reel_sink *sink, mode_t mode) {
#ifdef O_TMPFILE
    char *directory = beside(sink->destination, ".");
    if (!directory)
        return false;
    if (access("/proc/self/fd", X_OK) == 0)
        sink->fd = open(directory, O_TMPFILE | O_RDWR | O_CLOEXEC, mode);
    free(directory);
#endif
    return sink->fd >= 0 || take_temporary_name(sink, mode);
}

static bool create(reel_sink *sink, const char *path) {
    struct stat existing;
    bool exists = stat(path, &existing) == 0;
    /* /dev/stdout and its kin name a file that the shell has open, which must not be replaced. */
    bool is_descriptor = reel_starts_with(reel_text(path), "/dev/std") ||
                         reel_starts_with(reel_text(path), "/dev/fd/") ||
                         reel_starts_with(reel_text(path), "/proc/self/fd/");
    if (exists && (!S_ISREG(existing.st_mode) || is_descriptor))
        return (sink->fd = open(path, O_WRONLY | O_CLOEXEC | (is_descriptor ? O_APPEND : 0))) >= 0;
    if (exists && access(path, W_OK) != 0)
        return false;
    sink->destination = follow_links(path);
    if (!sink->destination || !create_hidden(sink, 0666))
        return false;
    if (exists)
        (void)fchmod(sink->fd, existing.st_mode & 0777);
    return true;
}

reel_sink *reel_sink_open(const char *path, reel_error *error) {
    if (strcmp(path, "-") == 0)
        return reel_sink_open_fd(STDOUT_FILENO, "standard output", error);
    reel_sink *sink = reel_sink_open_fd(-1, path, error);
    if (!sink)
        return NULL;
    sink->owns_fd = true;
    if (create(sink, path))
        return sink;
    (void)reel_fail_errno(error, errno, "%s: cannot create", path);
    reel_sink_close(sink);
    return NULL;
}

reel_sink *reel_sink_open_spool(reel_error *error) {
    reel_sink *sink = reel_sink_open_fd(-1, "a temporary file (TMPDIR moves it)", error);
    if (sink) {
        sink->owns_fd = true;
        sink->write = write_spool;
    }
    return sink;
}

reel_status reel_spool_create_file(reel_sink *spool, reel_error *error) {
    spool->failure = create_spool_file(spool);
    return reel_sink_check(spool, error);
}

reel_status reel_sink_check(const reel_sink *sink, reel_error *error) {
    if (sink->failure)
        return reel_fail_errno(error, sink->failure, "%s: cannot write", sink->name);
    return sink->buffer.failed ? reel_fail_memory(error) : REEL_OK;
}

reel_status reel_sink_flush(reel_sink *sink, reel_error *error) {
    if (!sink->buffer.failed)
        sink->buffer.failed = !pass_on(sink, sink->buffer.length);
    return reel_sink_check(sink, error);
}

/* A new name is on the disk only once its directory is. Not every file system allows this. */
static void sync_name(const reel_sink *sink) {
    char *directory = beside(sink->destination, ".");
    int fd = directory ? open(directory, O_RDONLY | O_CLOEXEC) : -1;
    if (fd >= 0) {
        (void)fsync(fd);
        (void)close(fd);
    }
    free(directory);
}

reel_status reel_sink_sync(reel_sink *sink, reel_error *error) {
    REEL_TRY(reel_sink_flush(sink, error));
    /* EINVAL: a pipe or a terminal, which has no disk to wait for. */
    if (sink->fd >= 0 && fsync(sink->fd) != 0 && errno != EINVAL)
        return reel_fail_errno(error, errno, "%s: cannot write", sink->name);
    if (sink->is_published && !sink->was_synced)
        sync_name(sink);
    sink->was_synced = true;
    return REEL_OK;
}

reel_status reel_sink_publish(reel_sink *sink, reel_error *error) {
    REEL_TRY(reel_sink_flush(sink, error));
    if (!sink->destination || sink->is_published)
        return REEL_OK;
    /* Network file systems report a failed write only when a descriptor is closed. */
    int copy = dup(sink->fd);
    if (copy >= 0 && close(copy) != 0)
        return reel_fail_errno(error, errno, "%s: cannot write", sink->name);
    if ((!sink->temporary && !take_temporary_name(sink, 0)) ||
        rename(sink->temporary, sink->destination) != 0)
        return reel_fail_errno(error, errno, "%s: cannot create", sink->name);
    free(sink->temporary);
    sink->temporary = NULL;
    sink->is_published = true;
    if (sink->was_synced)
        sync_name(sink);
    return REEL_OK;
}

reel_status reel_spool_copy(reel_sink *spool, uint64_t offset, uint64_t length, reel_buffer *out,
                            reel_error *error) {
    REEL_TRY(reel_sink_check(spool, error));
    if (offset >= spool->written) { /* it has not left memory yet */
        reel_put(out, spool->buffer.data + (offset - spool->written), (size_t)length);
        return REEL_OK;
    }
    REEL_TRY(reel_sink_flush(spool, error));
    while (length) {
        size_t piece = length < SLACK_BYTES ? (size_t)length : SLACK_BYTES;
        char *room = reel_buffer_room(out, piece);
        if (!room)
            break; /* `out` remembers why */
        ssize_t got = pread(spool->fd, room, piece, (off_t)offset);
        if (got <= 0)
            return reel_fail_errno(error, got ? errno : EIO, "%s: cannot read", spool->name);
        out->length += (size_t)got;
        offset += (size_t)got;
        length -= (size_t)got;
    }
    return REEL_OK;
}

reel_status reel_spool_move(reel_sink *spool, reel_buffer *out, reel_error *error) {
    REEL_TRY(reel_spool_copy(spool, 0, reel_sink_position(spool), out, error));
    if (spool->written && lseek(spool->fd, 0, SEEK_SET) != 0)
        return reel_fail_errno(error, errno, "%s: cannot rewind", spool->name);
    spool->written = spool->buffer.length = 0;
    return REEL_OK;
}

void reel_sink_close(reel_sink *sink) {
    if (!sink)
        return;
    if (sink->helper)
        sink->helper->stop(sink);
    if (sink->owns_fd && sink->fd >= 0)
        (void)close(sink->fd);
    if (sink->temporary)
        (void)unlink(sink->temporary);
    free(sink->temporary);
    free(sink->destination);
    free(sink->name);
    free(sink->buffer.data);
    free(sink);
}

void reel_sink_write(reel_sink *sink, const void *bytes, size_t length) {
    reel_put(&sink->buffer, bytes, length);
}

void reel_sink_printf(reel_sink *sink, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    reel_put_vformat(&sink->buffer, format, arguments);
    va_end(arguments);
}
