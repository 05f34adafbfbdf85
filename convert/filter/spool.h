/* A pipe cannot be read twice, so it is first stored, as a small archive with no name. */
#ifndef REEL_SPOOL_H
#define REEL_SPOOL_H

#include "convert/filter/survey.h"

typedef struct {
    reel_sink *file;
    char path[32];
    const char *paths[2];
    reel_reader *reader; /* of the stored copy, for the last pass */
} reel_spooled_input;

bool reel_needs_spool(const reel_reader *reader, const char *const *paths);
/* Reads `reader` to its end, and points `input` at the copy. Zero `spool` first. */
reel_status reel_spool_input(reel_spooled_input *spool, reel_reader *reader, reel_rereadable *input,
                             reel_error *error);
void reel_spooled_input_close(reel_spooled_input *spool);

#endif
