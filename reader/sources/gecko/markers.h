/* Thread states, from the markers that CPython and stackreel write for them. */
#ifndef REEL_GECKO_MARKERS_H
#define REEL_GECKO_MARKERS_H

#include "reader/sources/gecko/stacks.h"

/* From this time on, the thread is in a state, or no longer in it. */
typedef struct {
    int64_t time_ns;
    uint8_t state; /* one REEL_STATE_* */
    bool is_entered;
} gecko_change;

typedef struct {
    REEL_ARRAY(gecko_change) changes; /* in order of time */
    size_t next;
    uint8_t state;
    bool were_found, know_cpu; /* in any thread so far */
} gecko_markers;

/* `strings` are the thread's. With `ends_at_last`, the last markers end at the last sample, and not
 * after it. */
reel_status reel_gecko_load_markers(gecko_markers *markers, const gecko_stacks *strings,
                                    const gecko_thread *thread, bool ends_at_last,
                                    reel_error *error);

/* For times in order. */
static inline uint8_t reel_gecko_state_at(gecko_markers *markers, int64_t time_ns) {
    for (; markers->next < markers->changes.count; markers->next++) {
        const gecko_change *change = &markers->changes.items[markers->next];
        if (change->time_ns > time_ns)
            break;
        markers->state = (uint8_t)(change->is_entered ? markers->state | change->state
                                                      : markers->state & ~change->state);
    }
    return markers->state;
}

#endif
