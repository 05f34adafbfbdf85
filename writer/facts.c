#include "writer/facts.h"

#include "format/base/text.h"
#include "format/system/clock.h"

/* A monotonic start that is older than this may be of another boot, or another machine. */
#define RECENT_NS INT64_C(3600000000000)

#define UPDATE(field, known_bit)                                                                   \
    (info->field = given.field != 0 || given.known & (known_bit) ? given.field : info->field)

uint32_t reel_evident_facts(const reel_info *info) {
    return (info->start_ns ? REEL_KNOWN_START : 0U) |
           (info->duration_seconds > 0 ? REEL_KNOWN_DURATION : 0U) |
           (info->attempts_per_second > 0 ? REEL_KNOWN_RATE : 0U) |
           (info->failed_percent > 0 ? REEL_KNOWN_FAILED : 0U) |
           (info->missed_percent > 0 ? REEL_KNOWN_MISSED : 0U) |
           (info->lost_samples ? REEL_KNOWN_LOST : 0U);
}

reel_status reel_update_facts(reel_metadata *metadata, const reel_info *news, reel_error *error) {
    reel_info *info = &metadata->info;
    reel_info given;
    REEL_TRY(reel_copy_sized(&given, sizeof given, news, error));
    info->known |= given.known | reel_evident_facts(&given);
    UPDATE(mode, 0);
    UPDATE(clock, 0);
    uint64_t start_ns = (uint64_t)info->start_ns;
    UPDATE(start_ns, REEL_KNOWN_START);
    if (info->unix_start_ns) /* which is the same moment */
        info->unix_start_ns =
            (int64_t)((uint64_t)info->unix_start_ns + (uint64_t)info->start_ns - start_ns);
    UPDATE(unix_start_ns, 0);
    UPDATE(interval_ns, 0);
    UPDATE(time_resolution_ns, 0);
    UPDATE(duration_seconds, REEL_KNOWN_DURATION);
    UPDATE(attempts_per_second, REEL_KNOWN_RATE);
    UPDATE(failed_percent, REEL_KNOWN_FAILED);
    UPDATE(missed_percent, REEL_KNOWN_MISSED);
    UPDATE(lost_samples, REEL_KNOWN_LOST);
    if (given.producer && *given.producer)
        info->producer = reel_metadata_keep(metadata, reel_text(given.producer));
    if (given.name && *given.name)
        info->name = reel_metadata_keep(metadata, reel_text(given.name));
    if (given.modules && given.module_count)
        metadata->modules.count = 0;
    for (uint32_t i = 0; given.modules && i < given.module_count; i++)
        reel_metadata_add_module(metadata, &given.modules[i]);
    for (const reel_pair *pair = given.properties; pair && pair->key; pair++)
        reel_metadata_set(metadata, reel_text(pair->key),
                          reel_text(pair->value ? pair->value : ""));
    return reel_metadata_check(metadata, error);
}

bool reel_note_wall_clock(reel_info *info) {
    bool is_from_a_reader = *info->format;
    if (info->unix_start_ns || is_from_a_reader)
        return false;
    uint32_t clock = info->known & REEL_KNOWN_START ? info->clock : REEL_CLOCK_UNKNOWN;
    int64_t age_ns = clock == REEL_CLOCK_MONOTONIC ? reel_monotonic_ns() - info->start_ns : 0;
    if (llabs(age_ns) > RECENT_NS)
        return false;
    info->unix_start_ns = clock == REEL_CLOCK_UNIX ? info->start_ns : reel_wall_clock_ns() - age_ns;
    return true;
}
