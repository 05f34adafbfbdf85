/* One output of a job: its file, and the collector that fills it. */
#ifndef REEL_TARGET_H
#define REEL_TARGET_H

#include <stackreel/convert.h>

#include "convert/core/gzip.h"

/* Zero it, then set `path` and `context`, all but its sink. */
typedef struct {
    const char *path;
    reel_output_context context;
    reel_sink *file;
    reel_gzip *gzip;
    const reel_collector *collector;
    bool made_directory;
    bool grows; /* the file is published already */
} reel_target;

/* Creates the file, out of sight, and the collector. */
reel_status reel_target_open(reel_target *target, reel_error *error);
/* If the format asks for it and the input is a stream, shows the file from now on. */
reel_status reel_target_start_growing(reel_target *target, reel_error *error);
/* Lets a thread of its own write and compress. False unless it is a file still out of sight. */
bool reel_target_write_behind(reel_target *target);
/* Writes the last bytes. Publishing is apart, so that one failure holds back every file. */
reel_status reel_target_flush(reel_target *target, reel_error *error);
reel_status reel_target_publish(reel_target *target, reel_error *error);
void reel_target_close(reel_target *target);

#endif
