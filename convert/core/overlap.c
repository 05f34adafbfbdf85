#include "convert/core/overlap.h"

#include <stdio.h>

#include "format/base/text.h"
#include "format/system/path.h"
#include "format/system/writing.h"
#include "reader/core/paths.h"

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

static bool directory_contains(const char *directory, const reel_file_facts *written,
                               const reel_reader_options *options) {
    reel_reader_options quiet = {.size = sizeof quiet, .flags = options->flags};
    reel_paths members = {0};
    reel_file_facts member;
    reel_error unwanted; /* the reader will say it */
    (void)reel_expand_paths(&members, (const char *[]){directory, NULL}, &quiet, &unwanted);
    bool is_found = false;
    for (size_t i = 0; i < members.count && !is_found; i++)
        is_found = members.items[i].length == written->length &&
                   reel_examine_path(members.items[i].path, &member) &&
                   is_same_file(&member, written);
    reel_paths_free(&members);
    return is_found;
}

bool reel_is_among_inputs(const char *output, const char *const *inputs,
                          const reel_reader_options *options) {
    reel_file_facts written;
    reel_file_facts read;
    if (!identify(output, REEL_STANDARD_OUTPUT, &written))
        return false;
    /* A file that the shell has just emptied has nothing to lose, and is not worth a search. */
    bool is_emptied = strcmp(output, "-") == 0 && !written.length;
    for (; inputs && *inputs; inputs++)
        if (identify(*inputs, REEL_STANDARD_INPUT, &read)
                ? is_same_file(&read, &written)
                : !is_emptied && directory_contains(*inputs, &written, options))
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
