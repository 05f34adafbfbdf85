#include "writer/rotation/names.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <time.h>

#include "format/base/text.h"
#include "format/system/writing.h"
#include "writer/archive/append.h"

reel_status reel_rotation_names_start(rotation_names *names, const char *pattern,
                                      reel_error *error) {
    if (strcmp(pattern, "-") == 0 || reel_is_written_in_place(pattern))
        return reel_fail(error, REEL_ERROR_ARGUMENT,
                         "only regular files can be rotated; name them like app-%%F-%%H%%M.reel");
    char directory[REEL_MAX_PATH_BYTES] = "";
    if (pattern[0] != '/' && !reel_resolve_path(".", directory))
        return reel_fail_errno(error, errno, "%s: cannot create", pattern);
    if (2 * strlen(directory) + strlen(pattern) + 2 > sizeof names->pattern)
        return reel_fail_errno(error, ENAMETOOLONG, "%s: cannot create", pattern);
    char *end = names->pattern;
    for (const char *at = directory; *at; *end++ = *at++)
        if (*at == '%')
            *end++ = '%';
    if (*directory)
        *end++ = '/';
    memcpy(end, pattern, strlen(pattern) + 1);
    tzset();
    return REEL_OK;
}

/* A failure shows when the file is opened. */
static void make_folders(char *path) {
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        (void)reel_make_directory(path);
        *slash = '/';
    }
}

/* a.reel, a_0001.reel and so on, which sort in that order. */
static reel_sink *open_numbered(const char *name, uint64_t number, reel_old_file old_file,
                                reel_error *error) {
    if (!number)
        return reel_sink_open(name, old_file, error);
    const char *dot = strrchr(reel_basename(reel_text(name)).data, '.');
    size_t stem = dot ? (size_t)(dot - name) : strlen(name);
    char path[REEL_MAX_PATH_BYTES + 32];
    (void)snprintf(path, sizeof path, "%.*s_%04" PRIu64 "%s", (int)stem, name, number, name + stem);
    return reel_sink_open(path, old_file, error);
}

reel_sink *reel_rotation_open_file(rotation_names *names, int64_t unix_ns,
                                   const reel_writer_options *options, reel_error *error) {
    char name[REEL_MAX_PATH_BYTES];
    time_t seconds = (time_t)(unix_ns / 1000000000);
    struct tm local;
    if (!localtime_r(&seconds, &local) || !strftime(name, sizeof name, names->pattern, &local)) {
        (void)reel_fail_errno(error, ENAMETOOLONG, "%s: cannot create", names->pattern);
        return NULL;
    }
    if (strcmp(name, names->last) != 0) {
        memcpy(names->last, name, strlen(name) + 1);
        names->next_number = 0;
        make_folders(name);
    }
    reel_old_file old_file =
        options->flags & REEL_WRITE_APPEND ? REEL_OLD_FILE_EXTENDED : REEL_OLD_FILE_REFUSED;
    for (;;) {
        reel_sink *sink = open_numbered(name, names->next_number++, old_file, error);
        if (!sink && error->system_errno != EEXIST && error->system_errno != EBUSY)
            return NULL;
        if (sink && (!options->rotate_bytes || sink->file.old_length < options->rotate_bytes)) {
            *error = (reel_error){0};
            if (reel_archive_prepare_append(sink, options, error) == REEL_OK)
                return sink;
            reel_sink_close(sink);
            return NULL;
        }
        reel_sink_close(sink);
    }
}
