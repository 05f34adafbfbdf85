#include "format/system/child.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stddef.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

static int spawn(reel_child *child, const char *const *words, int output_fd, int error_fd) {
    posix_spawn_file_actions_t actions;
    int failure = posix_spawn_file_actions_init(&actions);
    if (failure)
        return failure;
    pid_t pid = 0;
    if (!(failure = posix_spawn_file_actions_adddup2(&actions, output_fd, STDOUT_FILENO)) &&
        !(failure = posix_spawn_file_actions_adddup2(&actions, error_fd, STDERR_FILENO)) &&
        !(failure = posix_spawnp(&pid, *words, &actions, NULL, (char *const *)words, environ)))
        child->pid = pid;
    (void)posix_spawn_file_actions_destroy(&actions);
    return failure;
}

int reel_child_start(reel_child *child, const char *const *words, int error_fd) {
    *child = (reel_child){.output = -1};
    int ends[2];
    if (pipe(ends) != 0)
        return errno;
    child->output = ends[0];
    (void)fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    (void)fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    int failure = spawn(child, words, ends[1], error_fd);
    (void)close(ends[1]);
    return failure;
}

bool reel_child_wait(reel_child *child) {
    int status = 0;
    while (waitpid((pid_t)child->pid, &status, 0) < 0 && errno == EINTR) {
    }
    child->pid = 0;
    return status == 0;
}

void reel_child_stop(reel_child *child) {
    if (child->output >= 0)
        (void)close(child->output);
    if (child->pid) {
        (void)kill((pid_t)child->pid, SIGKILL);
        (void)reel_child_wait(child);
    }
}
