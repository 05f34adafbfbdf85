#include "convert/core/overlap.h"

#include <stdio.h>

#include "format/base/text.h"
#include "format/system/path.h"
#include "format/system/writing.h"

static bool examine(const char *path, int standard_fd, reel_file_facts *file) {
    return strcmp(path, "-") == 0 ? reel_examine_descriptor(standard_fd, file)
                                  : reel_examine_path(path, file);
}

static bool identify(const char *path, int standard_fd, reel_file_facts *file) {
    return examine(path, standard_fd, file) && file->is_regular;
}

static bool is_same_file(const reel_file_facts *a, const reel_file_facts *b) {
    return a->device == b->device && a->inode == b->inode;
}

/* Whether an input is a directory that would count the output among its files. */
static bool directory_contains(const char *directory, const char *output,
                               const reel_file_facts *written) {
    char path[REEL_MAX_PATH_BYTES];
    reel_file_facts member;
    (void)snprintf(path, sizeof path, "%s/%s", directory, reel_basename(reel_text(output)).data);
    return reel_examine_path(path, &member) && is_same_file(&member, written);
}

bool reel_is_among_inputs(const char *output, const char *const *inputs) {
    reel_file_facts written;
    reel_file_facts read;
    if (!identify(output, REEL_STANDARD_OUTPUT, &written))
        return false;
    for (; inputs && *inputs; inputs++)
        if (identify(*inputs, REEL_STANDARD_INPUT, &read)
                ? is_same_file(&read, &written)
                : directory_contains(*inputs, output, &written))
            return true;
    return false;
}

static bool examine_directory(const char *path, reel_file_facts *directory) {
    char name[REEL_MAX_PATH_BYTES];
    (void)snprintf(name, sizeof name, "%.*s.",
                   (int)(strlen(path) - reel_basename(reel_text(path)).length), path);
    return reel_examine_path(name, directory);
}

bool reel_is_same_place(const char *a, const char *b) {
    reel_file_facts first;
    reel_file_facts second;
    return strcmp(a, "/dev/null") != 0 &&
           strcmp(reel_basename(reel_text(a)).data, reel_basename(reel_text(b)).data) == 0 &&
           examine_directory(a, &first) && examine_directory(b, &second) &&
           is_same_file(&first, &second);
}

bool reel_names_a_stream(const char *const *inputs) {
    reel_file_facts file;
    for (; *inputs; inputs++)
        if (examine(*inputs, REEL_STANDARD_INPUT, &file) && !file.is_regular && !file.is_directory)
            return true;
    return false;
}
