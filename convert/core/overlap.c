#include "convert/core/overlap.h"

#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "format/base/text.h"

static bool identify(const char *path, int standard_fd, struct stat *file) {
    return (strcmp(path, "-") == 0 ? fstat(standard_fd, file) : stat(path, file)) == 0 &&
           S_ISREG(file->st_mode);
}

static bool is_same_file(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* Whether an input is a directory that would count the output among its files. */
static bool directory_contains(const char *directory, const char *output,
                               const struct stat *written) {
    char path[PATH_MAX];
    struct stat member;
    (void)snprintf(path, sizeof path, "%s/%s", directory, reel_basename(reel_text(output)).data);
    return stat(path, &member) == 0 && is_same_file(&member, written);
}

bool reel_is_among_inputs(const char *output, const char *const *inputs) {
    struct stat written;
    struct stat read;
    if (!identify(output, STDOUT_FILENO, &written))
        return false;
    for (; inputs && *inputs; inputs++)
        if (identify(*inputs, STDIN_FILENO, &read) ? is_same_file(&read, &written)
                                                   : directory_contains(*inputs, output, &written))
            return true;
    return false;
}

static bool stat_directory(const char *path, struct stat *directory) {
    char name[PATH_MAX];
    (void)snprintf(name, sizeof name, "%.*s.",
                   (int)(strlen(path) - reel_basename(reel_text(path)).length), path);
    return stat(name, directory) == 0;
}

bool reel_is_same_place(const char *a, const char *b) {
    struct stat first;
    struct stat second;
    return strcmp(a, "/dev/null") != 0 &&
           strcmp(reel_basename(reel_text(a)).data, reel_basename(reel_text(b)).data) == 0 &&
           stat_directory(a, &first) && stat_directory(b, &second) && is_same_file(&first, &second);
}
