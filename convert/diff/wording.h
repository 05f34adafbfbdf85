/* A comparison's figures as people read them. Users' text is quoted as notes.h describes. */
#ifndef REEL_WORDING_H
#define REEL_WORDING_H

#include "convert/diff/change.h"

/* In the measure that is shown: a share as "12.5%", or a bare amount. */
void reel_put_figure(reel_buffer *out, const reel_comparison *comparison, double figure);
/* The same for the size of a change, where shares have points and no percent sign. */
void reel_put_distance(reel_buffer *out, const reel_comparison *comparison, double distance);
/* That with a sign, and with "~" before one within noise. */
void reel_put_difference(reel_buffer *out, const reel_comparison *comparison, reel_change change);

/* "from 1.92 s to 2.30 s per capture" */
void reel_put_from_to(reel_buffer *out, const reel_comparison *comparison, reel_change amounts);
/* "+20.1% ± 4.2%" */
void reel_put_growth(reel_buffer *out, reel_change change);

/* What happened to the whole: "Total: 10.0 s → 20.0 s, +100.0% ± 16.4%". */
void reel_put_headline(reel_buffer *out, const reel_comparison *comparison);
/* "base.bin, 1,000 samples in 5 captures" */
void reel_put_side(reel_buffer *out, const reel_comparison *comparison, int side);
/* A sentence each: what the figures are, and what is known of their noise. */
void reel_put_scale(reel_buffer *out, const reel_comparison *comparison);
void reel_put_noise_source(reel_buffer *out, const reel_comparison *comparison);

/* What moved a share that is displaced: "others shrank" or "others grew". */
const char *reel_displacement_remark(const reel_comparison *comparison);
/* That, "new", "gone" or "". */
const char *reel_function_remark(const reel_comparison *comparison, uint32_t frame);

/* "passed", "undecided" or "failed", or NULL without a gate. */
const char *reel_verdict_name(const reel_comparison *comparison);

#endif
