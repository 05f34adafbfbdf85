/* --fail-growth and --fail-above. */
#ifndef REEL_GATES_H
#define REEL_GATES_H

#include "convert/diff/comparison.h"

/* Adds a note for each limit that was passed, and sets REEL_OUTCOME_REGRESSED if one was passed by
 * more than noise. Neither side may be empty. */
void reel_apply_gates(reel_comparison *comparison);

#endif
