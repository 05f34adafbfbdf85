#include "convert/viewer/data/timeline.h"

#include <math.h>

#define SECOND_NS INT64_C(1000000000)
/* A capture that was asked to last a minute may last a little less. */
#define SLACK 1.05

/* The widths that a clock suggests, from the narrowest. */
static int64_t next_slot_ns(int64_t slot_ns) {
    static const int32_t seconds[] = {1,   2,   5,    10,   15,   30,    60,    120,  300,
                                      600, 900, 1800, 3600, 7200, 10800, 21600, 43200};
    for (size_t i = 0; i < REEL_COUNT(seconds); i++)
        if (seconds[i] * SECOND_NS > slot_ns)
            return seconds[i] * SECOND_NS;
    return 2 * slot_ns;
}

/* Keeps a span within the slots. Slots much shorter than the captures would show gaps where one was
 * being recorded. */
static int64_t round_slot_ns(int64_t span_ns, double shortest_seconds) {
    double filled_ns = fmin(shortest_seconds * (double)SECOND_NS * SLACK, (double)span_ns);
    int64_t slot_ns = SECOND_NS;
    while (span_ns / slot_ns >= REEL_MOST_SLOTS - 1 ||
           (slot_ns <= INT64_MAX / 2 && (double)next_slot_ns(slot_ns) <= filled_ns))
        slot_ns = next_slot_ns(slot_ns);
    return slot_ns;
}

/* A capture counts where it starts, as it does for --from and --to. */
static reel_page_timeline place_captures(const reel_profile *profile, const reel_origin *origins,
                                         reel_profile_key *rows) {
    const reel_info *whole = &profile->metadata.info;
    int64_t first_ns = INT64_MAX;
    int64_t last_ns = 0;
    double shortest_seconds = INFINITY;
    for (uint32_t i = 0; i < whole->capture_count; i++) {
        int64_t start_ns = whole->captures[i]->unix_start_ns;
        first_ns = start_ns > 0 && start_ns < first_ns ? start_ns : first_ns;
        last_ns = start_ns > last_ns ? start_ns : last_ns;
        shortest_seconds = fmin(shortest_seconds, whole->captures[i]->known & REEL_KNOWN_DURATION
                                                      ? whole->captures[i]->duration_seconds
                                                      : 0);
    }
    if (first_ns >= last_ns)
        return (reel_page_timeline){0};
    int64_t slot_ns = round_slot_ns(last_ns - first_ns, shortest_seconds);
    int64_t origin_ns = first_ns - first_ns % slot_ns;
    for (size_t row = 0; row < profile->rows.count; row++) {
        int64_t start_ns = whole->captures[origins[rows[row].group].capture]->unix_start_ns;
        rows[row].slot = start_ns > 0 ? (uint16_t)((start_ns - origin_ns) / slot_ns) : REEL_NO_SLOT;
    }
    return (reel_page_timeline){.slot_ns = slot_ns, .is_dated = true, .origin_ns = origin_ns};
}

reel_page_timeline reel_place_in_time(const reel_profile *profile, const reel_origin *origins,
                                      reel_profile_key *rows) {
    const reel_info *whole = &profile->metadata.info;
    if (!(profile->shape.columns & REEL_COLUMN_TIMES))
        return place_captures(profile, origins, rows);
    reel_page_timeline timeline = {.slot_ns = profile->slot_ns, .origin_ns = profile->cut_ns};
    /* One whole capture reads best as seconds since its start. */
    bool is_dated = whole->capture_count > 1 || (profile->cut_ns && whole->unix_start_ns > 0);
    for (uint32_t i = 0; i < whole->capture_count; i++)
        is_dated = is_dated && whole->captures[i]->unix_start_ns > 0;
    int64_t unix_ns = 0;
    if (is_dated && !__builtin_sub_overflow(profile->origin_ns, whole->start_ns, &unix_ns) &&
        !__builtin_add_overflow(whole->unix_start_ns, unix_ns, &unix_ns)) {
        timeline.is_dated = true;
        timeline.origin_ns = unix_ns;
    }
    return timeline;
}

size_t reel_count_slots(const reel_profile_key *rows, size_t count) {
    size_t end = 0;
    for (size_t row = 0; row < count; row++)
        if (rows[row].slot != REEL_NO_SLOT && rows[row].slot >= end)
            end = rows[row].slot + 1U;
    return end;
}

void reel_widen_slots(reel_page_timeline *timeline, reel_profile_key *rows, size_t count) {
    timeline->slot_ns *= 2;
    for (size_t row = 0; row < count; row++)
        if (rows[row].slot != REEL_NO_SLOT)
            rows[row].slot /= 2;
}
