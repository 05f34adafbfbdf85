/* What the two formats that write whole stacks as text share. */
#ifndef REEL_DIFF_SPELLED_H
#define REEL_DIFF_SPELLED_H

#include "convert/diff/comparison.h"

/* Fills zeroed tables with the comparison's stacks, under the same ids, and with each function
 * named as in collapsed text. Namesakes get as much of their paths as tells them apart. */
reel_status reel_spell_comparison(const reel_comparison *comparison, reel_tables *spelled,
                                  reel_error *error);

/* An earlier weight, as the later side would have it if nothing that is compared had changed. */
double reel_rescale(const reel_comparison *comparison, int64_t before);

#endif
