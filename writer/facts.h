/* Adding what a recorder has learnt since it started to its metadata. */
#ifndef REEL_WRITER_FACTS_H
#define REEL_WRITER_FACTS_H

#include "format/model/metadata.h"

/* Takes the facts that `news` sets, and its properties, but not its columns or metrics. */
reel_status reel_update_facts(reel_metadata *metadata, const reel_info *news, reel_error *error);

/* The REEL_KNOWN_* bits of the facts that are not 0. */
uint32_t reel_evident_facts(const reel_info *info);

/* For a recording that starts now: sets `unix_start_ns` if it lacks that, unless the rest of `info`
 * shows it to be an old one. Returns whether it did. */
bool reel_note_wall_clock(reel_info *info);

#endif
