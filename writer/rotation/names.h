/* The files of a rotating archive, named by a strftime pattern. */
#ifndef REEL_ROTATION_NAMES_H
#define REEL_ROTATION_NAMES_H

#include <stackreel/writer.h>

#include "format/io/sink.h"
#include "format/system/path.h"

typedef struct {
    char pattern[REEL_MAX_PATH_BYTES]; /* absolute, so that a change of directory moves nothing */
    char last[REEL_MAX_PATH_BYTES];    /* what it gave last time */
    uint64_t next_number;              /* for another file of that name */
} rotation_names;

reel_status reel_rotation_names_start(rotation_names *names, const char *pattern,
                                      reel_error *error);

/* Opens and holds a file for the piece that starts at `unix_ns`, making its folders. A name that is
 * taken gets a number, unless `options` append and that file has room. NULL on failure. */
reel_sink *reel_rotation_open_file(rotation_names *names, int64_t unix_ns,
                                   const reel_writer_options *options, reel_error *error);

#endif
