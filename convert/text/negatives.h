/* For outputs that cannot hold the negative weights of a difference of profiles. */
#ifndef REEL_NEGATIVES_H
#define REEL_NEGATIVES_H

#include <stackreel/convert.h>

/* Warns that weights of this sum were left out, unless it is 0. */
reel_status reel_note_negatives(const reel_output_context *context, const reel_metric *metric,
                                int64_t sum, reel_error *error);

#endif
