/* Admitting captures: giving each what its file and the options say of it, and a place in the
 * reader's list unless it is unwanted. */
#ifndef REEL_ROSTER_H
#define REEL_ROSTER_H

#include "reader/core/state.h"

/* Appends a part of an input. */
reel_status reel_add_part(reel_reader *reader, reel_reader_input *input, uint64_t offset,
                          reel_error *error);

/* Admits the capture with this number in a part, or brings it up to date. */
reel_status reel_admit_capture(reel_reader *reader, const reel_reader_input *input, size_t part,
                               uint32_t number, const reel_info *info, reel_time_range times,
                               reel_error *error);

/* Its index in the roster plus one; REEL_UNWANTED; or 0 if it has not been described. */
static inline uint32_t reel_place_of_capture(const reel_part *part, uint64_t number) {
    return number < part->places.count ? part->places.items[number] : 0;
}

/* The shift of a part's capture 0, by whose clock its source may skip times. */
static inline int64_t reel_first_shift_ns(const reel_reader *reader, const reel_part *part) {
    uint32_t place = reel_place_of_capture(part, 0);
    return place && place != REEL_UNWANTED ? reader->captures.items[place - 1]->shift_ns : 0;
}

/* Takes those off the roster that a report on the whole's chosen metric leaves out. */
reel_status reel_drop_other_metrics(reel_reader *reader, bool *dropped_any, reel_error *error);

/* Once all has been read, gives every capture its count of samples. */
void reel_count_captures(reel_reader *reader);

#endif
