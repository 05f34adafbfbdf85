/* Finding the member that counts in another's place. Each search gives members their twin, marks
 * the suspects, and is false when memory runs out. */
#ifndef REEL_TWINS_H
#define REEL_TWINS_H

#include "reader/identity/members.h"

bool reel_find_copies(reel_members *members);
/* Of a recording, within a larger piece or within all of it. A recording whose pieces are all
 * counted already gets one of those as its twin. */
bool reel_find_pieces(reel_members *members);
/* The captures that an edited or merged one was made from. */
bool reel_find_originals(reel_members *members);

/* Adds the members, with `places` as in reel_add_members, and makes all three searches. */
static inline bool reel_find_twins(reel_members *members, const reel_catalog *catalog,
                                   const uint32_t *places, const reel_catalog *counted) {
    return reel_add_members(members, catalog, places, false) &&
           reel_add_members(members, counted, NULL, true) && reel_find_copies(members) &&
           reel_find_pieces(members) && reel_find_originals(members);
}

#endif
