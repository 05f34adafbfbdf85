/* Ordering a comparison's functions so that the first is the likeliest cause of the change. */
#ifndef REEL_CAUSES_H
#define REEL_CAUSES_H

#include "convert/diff/comparison.h"

/* Sets `ranked` and `cause`. False when memory runs out. */
bool reel_rank_causes(reel_comparison *comparison);

/* A reel_order_fn for a comparison's frames: by the size of the change in self, then in total. */
int reel_order_by_self_change(const void *comparison, uint32_t a, uint32_t b);

#endif
