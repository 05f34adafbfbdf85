/* Following the sources from one to the next, and keeping the roster up with what they tell. */
#ifndef REEL_FOLLOW_H
#define REEL_FOLLOW_H

#include "reader/core/state.h"

/* Leaves the reader with a reading that has rows waiting, perhaps none; or else ends it. */
reel_status reel_await_rows(reel_reader *reader, reel_error *error);

/* Refuses the first rows of a capture that the whole was not made for. */
reel_status reel_check_late_capture(reel_reader *reader, uint32_t index, reel_error *error);

#endif
