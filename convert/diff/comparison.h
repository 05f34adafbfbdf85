/* Two profiles side by side, by function. A format that compares sets `create` to
 * reel_comparison_create and `data` to its reel_comparison_report. */
#ifndef REEL_COMPARISON_H
#define REEL_COMPARISON_H

#include "convert/tree/tree.h"

enum {
    REEL_BEFORE,
    REEL_AFTER,
    REEL_SIDES
};

typedef struct {
    const reel_profile *profile; /* for its metadata, `samples` and `weight` */
    reel_weights *stacks;        /* by stack id of the comparison's tables */
    reel_weights *functions;     /* by frame id of the comparison's tables */
} reel_side;

typedef struct {
    const reel_output_context *context;
    /* One frame for each function. One that moved has a single frame, with its later path. */
    reel_tables tables;
    reel_side sides[REEL_SIDES];
} reel_comparison;

typedef struct {
    /* Optional: checks the settings before any sample is read. */
    reel_status (*configure)(const reel_output_context *context, reel_error *error);
    reel_status (*render)(const reel_comparison *comparison, reel_buffer *out, reel_error *error);
    bool shows_stacks; /* or else it has only `functions` */
} reel_comparison_report;

const reel_collector *reel_comparison_create(const reel_output_context *context, reel_error *error);

/* The setting that every comparing format takes. */
#define REEL_FAIL_ABOVE_OPTION                                                                     \
    { "fail-above", "POINTS", "exit 4 if a function's share of self time grew by more than this" }

/* A weight as a percentage of its side. Comparing shares cancels out rate and length. */
double reel_share(const reel_comparison *comparison, int side, int64_t weight);

/* How many percentage points a share grew. */
double reel_change(const reel_comparison *comparison, int64_t before, int64_t after);

/* Whether sampling alone could explain that change: it is within three standard errors. */
bool reel_is_noise(const reel_comparison *comparison, int64_t before, int64_t after);

#endif
