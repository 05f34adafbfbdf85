/* A side's captures as repeated runs, and how widely they differ. */
#ifndef REEL_SPREAD_H
#define REEL_SPREAD_H

#include "convert/diff/comparison.h"

/* Counts the runs of a side whose `profile` is finished, and parts them into batches. */
void reel_count_runs(reel_side *side, const reel_diff_settings *settings);

/* The batch that a row of the side's profile belongs to. */
size_t reel_batch_of_row(const reel_side *side, size_t row);

/* Sets the noise limits and the scatter of a comparison whose sides are joined. */
reel_status reel_measure_spread(reel_comparison *comparison, reel_error *error);

#endif
