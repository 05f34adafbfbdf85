/* Several captures as one profile: its columns, its metrics and its clock. */
#ifndef REEL_MERGE_H
#define REEL_MERGE_H

#include <stackreel/reader.h>

#include "format/model/metadata.h"

/* Gives a cleared `whole` every column and metric of one or more captures, and chooses the metric
 * to show: the one with this name, unless that is NULL. */
reel_status reel_merge_metrics(reel_metadata *whole, const reel_captures *captures,
                               const char *name, reel_error *error);

/* Says where adding the captures up may mislead. */
void reel_warn_of_differences(const reel_info *whole, bool metric_was_named, reel_warn_fn warn,
                              void *user);

/* Gives `whole` its clock and start, and each capture its shift. */
reel_status reel_merge_clocks(reel_info *whole, const reel_captures *captures, reel_error *error);

/* These are for a capture that turned up after the whole was derived. The first sets its shift. */
reel_status reel_place_late_capture(const reel_info *whole, reel_info *capture, reel_error *error);
/* Whether the whole would have had the same columns and metrics with it. */
bool reel_fits_the_whole(const reel_info *whole, const reel_info *capture);

#endif
