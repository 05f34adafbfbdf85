/* A profile's metadata, as the fields of an archive's segment and end records. */
#ifndef REEL_ARCHIVE_INFO_H
#define REEL_ARCHIVE_INFO_H

#include "format/archive/record.h"
#include "format/model/metadata.h"

/* Whether its times are within the limits, as an archive's must be. */
bool reel_archive_times_fit(const reel_info *info);

/* Whether stored values mean the same under both. */
bool reel_archive_same_metrics(const reel_info *a, const reel_info *b);

void reel_archive_put_info(reel_buffer *out, const reel_info *info);

/* Replaces `metadata`. Sets `index` to the index field, if there is one. */
reel_status reel_archive_take_info(reel_cursor fields, reel_metadata *metadata, reel_cursor *index,
                                   reel_error *error);

#endif
