/* A page's time slots: those of its samples' times, or else those in which its captures start. */
#ifndef REEL_VIEWER_TIMELINE_H
#define REEL_VIEWER_TIMELINE_H

#include "convert/viewer/content.h"

/* For samples that have no place on the timeline. */
#define REEL_NO_SLOT UINT16_MAX

/* Sets the slots in a copy of the profile's rows, where the profile has none of its own. Their
 * groups are indexes of `origins`. */
reel_page_timeline reel_place_in_time(const reel_profile *profile, const reel_origin *origins,
                                      reel_profile_key *rows);

/* From the first slot to the last that is used. */
size_t reel_count_slots(const reel_profile_key *rows, size_t count);

/* Makes one slot of every two. */
void reel_widen_slots(reel_page_timeline *timeline, reel_profile_key *rows, size_t count);

#endif
