/* Time slots, in which a profile adds up its samples. They start narrow, and double in width so
 * that there are never too many. A source may fold samples that no width could tell apart. */
#ifndef REEL_SLOTS_H
#define REEL_SLOTS_H

#include <stdint.h>

/* Doubling takes it through whole milliseconds. */
#define REEL_FIRST_SLOT_NS 125000U
#define REEL_MOST_SLOTS 256U

/* How long it is from this time to the end of the narrowest slot that could hold it. */
static inline uint64_t reel_slot_rest_ns(uint64_t elapsed_ns) {
    uint64_t spans = elapsed_ns / ((uint64_t)REEL_FIRST_SLOT_NS * REEL_MOST_SLOTS);
    uint64_t width = (uint64_t)REEL_FIRST_SLOT_NS << (spans ? 64 - __builtin_clzll(spans) : 0);
    return width - elapsed_ns % width;
}

#endif
