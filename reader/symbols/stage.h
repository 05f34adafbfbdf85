/* The stage after the cursor. It gives frames that have only an address their function, file and
 * line, and turns one into several where calls were inlined. Until it can name one, it passes the
 * batches on as they are. */
#ifndef REEL_SYMBOLS_STAGE_H
#define REEL_SYMBOLS_STAGE_H

#include "reader/core/feedback.h"
#include "reader/core/stage.h"
#include "reader/plan/plan.h"

/* It borrows all three. `whole` is the cursor's. */
reel_status reel_add_symbols_stage(reel_stages *stages, const reel_plan *plan,
                                   const reel_info *whole, reel_feedback *feedback,
                                   reel_error *error);

#endif
