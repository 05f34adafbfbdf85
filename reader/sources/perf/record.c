#include "reader/sources/perf/record.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "format/io/sink.h"
#include "reader/text/words.h"

#define WAY_OUT "run `perf script` on it where it was recorded, and read that text"

enum {
    WAIT_MILLISECONDS = 100,
    COMPLAINT_BYTES = 300
};

extern char **environ;

typedef struct {
    pid_t pid; /* 0 once it has been waited for */
    int output;
    reel_sink *complaints; /* its standard error, because the library never prints */
} perf_child;

bool reel_perf_is_record(reel_string start) {
    return reel_starts_with(start, "PERFILE2") || reel_starts_with(start, "2ELIFREP");
}

static bool ended_well(perf_child *child) {
    int status = 0;
    while (waitpid(child->pid, &status, 0) < 0 && errno == EINTR) {
    }
    child->pid = 0;
    return status == 0;
}

static reel_status report_failure(const perf_child *child, reel_error *error) {
    char text[COMPLAINT_BYTES];
    ssize_t length = pread(child->complaints->fd, text, sizeof text, 0);
    reel_string said = reel_trim((reel_string){text, length > 0 ? (size_t)length : 0});
    said = reel_take_until(&said, '\n');
    return reel_fail(error, REEL_ERROR_DAMAGED, "`perf script` failed on this perf.data file%s%.*s",
                     said.length ? ": " : "", (int)said.length, said.data);
}

static reel_status read_child(reel_input *input, reel_buffer *out, reel_error *error) {
    perf_child *child = input->state;
    const reel_input *file = input->inner;
    if (poll(&(struct pollfd){.fd = child->output, .events = POLLIN}, 1, WAIT_MILLISECONDS) <= 0)
        return !file->keep_waiting || file->keep_waiting(file->context)
                   ? REEL_OK
                   : reel_fail(error, REEL_ERROR_CANCELLED, "cancelled");
    ssize_t got = read(child->output, out->data + out->length, out->capacity - out->length);
    if (got < 0)
        return errno == EINTR ? REEL_OK : reel_fail_errno(error, errno, "cannot read from perf");
    out->length += (size_t)got;
    input->ended = got == 0;
    return !input->ended || ended_well(child) ? REEL_OK : report_failure(child, error);
}

static void stop_child(void *state) {
    perf_child *child = state;
    if (child->output >= 0)
        (void)close(child->output);
    if (child->pid) {
        (void)kill(child->pid, SIGKILL);
        (void)ended_well(child);
    }
    reel_sink_close(child->complaints);
    free(child);
}

/* Returns 0 or an errno value. */
static int spawn(perf_child *child, const char *path, int output) {
    const char *words[] = {"perf", "script", "--header", "-F", "+pid", "-i", path, NULL};
    posix_spawn_file_actions_t actions;
    int failure = posix_spawn_file_actions_init(&actions);
    if (failure)
        return failure;
    pid_t pid = 0;
    if (!(failure = posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO)) &&
        !(failure =
              posix_spawn_file_actions_adddup2(&actions, child->complaints->fd, STDERR_FILENO)) &&
        !(failure = posix_spawnp(&pid, *words, &actions, NULL, (char *const *)words, environ)))
        child->pid = pid;
    (void)posix_spawn_file_actions_destroy(&actions);
    return failure;
}

static reel_status start_child(perf_child *child, const char *path, reel_error *error) {
    int ends[2];
    child->complaints = reel_sink_open_spool(error);
    if (!child->complaints)
        return error->code;
    REEL_TRY(reel_spool_create_file(child->complaints, error));
    if (pipe(ends) != 0)
        return reel_fail_errno(error, errno, "cannot run perf");
    child->output = ends[0];
    (void)fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    (void)fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    int failure = spawn(child, path, ends[1]);
    (void)close(ends[1]);
    if (failure == ENOENT)
        return reel_fail(error, REEL_ERROR_FORMAT,
                         "this is a perf.data file, and perf is not installed; " WAY_OUT);
    return failure ? reel_fail_errno(error, failure, "cannot run perf") : REEL_OK;
}

reel_status reel_perf_convert_record(reel_source *source, reel_error *error) {
    static const reel_decoder decoder = {.decode = read_child, .destroy = stop_child};
    if (!reel_perf_is_record(reel_input_text(source->input)))
        return REEL_OK;
    if (!(source->options->flags & REEL_READ_RUN_PERF))
        return reel_fail(error, REEL_ERROR_FORMAT,
                         "this is a perf.data file, and this program does not run perf; " WAY_OUT);
    if (!source->input->path)
        return reel_fail(error, REEL_ERROR_FORMAT,
                         "this is perf.data, which perf reads only as a plain file; name that "
                         "file, or " WAY_OUT);
    perf_child *child = malloc(sizeof *child);
    if (!child)
        return reel_fail_memory(error);
    *child = (perf_child){.output = -1};
    reel_status status = start_child(child, source->input->path, error);
    if (status == REEL_OK)
        return reel_input_decode(&source->input, &decoder, child, error);
    stop_child(child);
    return status;
}
