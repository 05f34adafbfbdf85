#include "reader/core/paths.h"

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>

#include "format/base/text.h"
#include "format/io/buffer.h"

static int by_path(const void *a, const void *b) {
    return strcmp(((const reel_path *)a)->path, ((const reel_path *)b)->path);
}

static bool add(reel_paths *files, const char *path, bool from_directory) {
    char *copy = strdup(path);
    if (copy && REEL_PUSH(*files, (reel_path){copy, from_directory}))
        return true;
    free(copy);
    return false;
}

static reel_status add_directory(reel_paths *files, const char *path, reel_error *error) {
    DIR *directory = opendir(path);
    if (!directory)
        return reel_fail_errno(error, errno, "%s: cannot open", path);
    size_t first = files->count;
    reel_buffer joined = {0};
    for (const struct dirent *entry = NULL; !joined.failed && (entry = readdir(directory));) {
        joined.length = 0;
        reel_put_format(&joined, "%s%s%s", path, reel_ends_with(reel_text(path), "/") ? "" : "/",
                        entry->d_name);
        struct stat file;
        if (!joined.failed && entry->d_name[0] != '.' && stat(joined.data, &file) == 0 &&
            S_ISREG(file.st_mode))
            joined.failed = !add(files, joined.data, true);
    }
    free(joined.data);
    (void)closedir(directory);
    if (joined.failed)
        return reel_fail_memory(error);
    if (files->count == first)
        return reel_fail(error, REEL_ERROR_FORMAT, "%s: the directory has no files", path);
    qsort(files->items + first, files->count - first, sizeof *files->items, by_path);
    return REEL_OK;
}

reel_status reel_expand_paths(reel_paths *files, const char *const *paths, reel_error *error) {
    if (!paths || !*paths)
        return reel_fail(error, REEL_ERROR_ARGUMENT, "no input was named");
    size_t standard_inputs = 0;
    for (; *paths; paths++) {
        struct stat file;
        bool is_standard = strcmp(*paths, "-") == 0;
        if (is_standard && standard_inputs++)
            return reel_fail(error, REEL_ERROR_ARGUMENT, "standard input can be read only once");
        if (!is_standard && stat(*paths, &file) == 0 && S_ISDIR(file.st_mode))
            REEL_TRY(add_directory(files, *paths, error));
        else if (!add(files, *paths, false))
            return reel_fail_memory(error);
    }
    return REEL_OK;
}

void reel_paths_free(reel_paths *files) {
    for (size_t i = 0; i < files->count; i++)
        free(files->items[i].path);
    free(files->items);
}
