/* The first stage: it pulls a plan's batches in order, in the terms of the whole. */
#ifndef REEL_BATCH_CURSOR_H
#define REEL_BATCH_CURSOR_H

#include "reader/core/stage.h"
#include "reader/plan/plan.h"

typedef struct reel_batch_cursor reel_batch_cursor;

/* It takes over the open sources as it gets to them; without any, it opens every input again. NULL
 * on failure. */
reel_batch_cursor *reel_add_cursor(reel_stages *stages, const reel_plan *plan,
                                   reel_open_sources *open_sources, reel_feedback *feedback,
                                   reel_error *error);

/* The whole, as far as it is known yet. */
const reel_info *reel_cursor_whole(const reel_batch_cursor *cursor);
const reel_statistics *reel_cursor_statistics(const reel_batch_cursor *cursor);
/* Whether an input was unfinished, or damage was skipped. */
bool reel_cursor_met_loss(const reel_batch_cursor *cursor);
/* Whether a capture has REEL_CAPTURE_HAS_ALTERNATIVES, which perf's learn only at their end. */
bool reel_cursor_met_alternatives(const reel_batch_cursor *cursor);
/* Asks whether to stop, and says whether that cancels the reading: a recording reads on. */
bool reel_cursor_poll_stop(reel_batch_cursor *cursor);

#endif
