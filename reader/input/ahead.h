/* Decoding on a second thread, ahead of the parser. */
#ifndef REEL_AHEAD_H
#define REEL_AHEAD_H

#include "reader/input/input.h"

/* Replaces `*input` with one that gives the same bytes and errors. The input must be a
 * decoded one that has not been read from, and no stream. If no thread can be started it is left as
 * it is. */
reel_status reel_input_decode_ahead(reel_input **input, reel_error *error);

#endif
