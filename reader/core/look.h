/* The first look at the inputs, which finds their captures before any sample is read. */
#ifndef REEL_LOOK_H
#define REEL_LOOK_H

#include "reader/core/state.h"

/* Looks at the inputs that have not been looked at, or while assuming only at the first that is a
 * profile, and derives the whole. `given` is the one input's bytes, which it takes over, or NULL.
 */
reel_status reel_look(reel_reader *reader, reel_input *given, reel_error *error);

/* Opens an input's file as a source and finds its format. May run on any thread. */
void reel_open_input(const reel_reader *reader, const reel_reader_input *input, reel_input *given,
                     bool is_for_samples, reel_reading *reading);

/* Decides about an input after an attempt to open it: it is to be read, skipped with a warning, or
 * else a failure. */
reel_status reel_judge_input(reel_reader *reader, const reel_reader_input *input,
                             const reel_reading *reading, bool *is_skipped, reel_error *error);

/* Passes on a source's warnings, statistics and incompleteness so far. */
reel_status reel_hear_source(reel_reader *reader, reel_source *source, reel_error *error);

#endif
