#include "writer/facts.h"

#include "format/base/text.h"

#define UPDATE(field, known_bit)                                                                   \
    (info->field = given.field != 0 || given.known & (known_bit) ? given.field : info->field)

reel_status reel_update_facts(reel_metadata *metadata, const reel_info *news, reel_error *error) {
    reel_info *info = &metadata->info;
    reel_info given;
    REEL_TRY(reel_copy_sized(&given, sizeof given, news, error));
    info->known |= given.known;
    UPDATE(mode, 0);
    UPDATE(clock, 0);
    UPDATE(start_ns, REEL_KNOWN_START);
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
    for (const reel_pair *pair = given.properties; pair && pair->key; pair++)
        reel_metadata_set(metadata, reel_text(pair->key),
                          reel_text(pair->value ? pair->value : ""));
    return reel_metadata_check(metadata, error);
}
