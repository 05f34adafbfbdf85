/* Time slots, in which a profile adds up its samples. They start narrow, and double in width so
 * that there are never too many. A source may fold samples that no width could tell apart. */
#ifndef REEL_SLOTS_H
#define REEL_SLOTS_H

#include <stdint.h>

/* Doubling takes it through whole milliseconds. */
#define REEL_FIRST_SLOT_NS 125000U
#define REEL_MOST_SLOTS 256U

#endif
