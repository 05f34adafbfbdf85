/* The files that a list of paths stands for. */
#ifndef REEL_PATHS_H
#define REEL_PATHS_H

#include "format/base/array.h"
#include "format/base/error.h"

typedef struct {
    char *path;
    bool from_directory;
} reel_path;

typedef REEL_ARRAY(reel_path) reel_paths;

/* Appends the NULL-terminated `paths`; a directory gives its visible files, sorted by name. */
reel_status reel_expand_paths(reel_paths *files, const char *const *paths, reel_error *error);
void reel_paths_free(reel_paths *files);

#endif
