/* Outputs that are drawn from a finished profile. Such a format sets `create` to
 * reel_report_create and `data` to its reel_report. */
#ifndef REEL_REPORT_H
#define REEL_REPORT_H

#include "convert/tree/profile.h"
#include "format/io/sink.h"

typedef struct {
    reel_profile_shape shape;
    /* Optional: checks the settings before any sample is read, and adjusts the shape to them. */
    reel_status (*configure)(const reel_output_context *context, reel_profile_shape *shape,
                             reel_error *error);
    /* Optional, in place of reel_profile_samples. */
    reel_status (*add)(void *profile, const reel_tables *tables, const reel_batch *batch,
                       reel_error *error);
    /* Writes to `out`, which remembers its own failures. */
    reel_status (*render)(reel_profile *profile, reel_buffer *out, reel_error *error);
    bool lists_stacks; /* it writes every frame of each row, and so is held to the limit on that */
} reel_report;

const reel_collector *reel_report_create(const reel_output_context *context, reel_error *error);
/* The same, for a format whose `data` is something else. */
const reel_collector *reel_report_collector(const reel_report *report,
                                            const reel_output_context *context, reel_error *error);

/* Says in one line how many samples an output left out for having no frames, if it left any. */
void reel_note_frameless(const reel_output_context *context, int64_t samples);

#endif
