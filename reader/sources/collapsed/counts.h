/* The numbers that end collapsed lines: samples, with or without fractions, or Austin's metrics. */
#ifndef REEL_COLLAPSED_COUNTS_H
#define REEL_COLLAPSED_COUNTS_H

#include "reader/core/source.h"

typedef enum {
    REEL_COUNTS_SAMPLES,
    REEL_COUNTS_TIME,   /* microseconds */
    REEL_COUNTS_MEMORY, /* bytes, which may be negative */
    REEL_COUNTS_FULL    /* time,idle,memory */
} reel_counts_meaning;

/* A zeroed one counts whole samples. */
typedef struct {
    reel_counts_meaning meaning;
    uint32_t decimals;
    double seen_total;  /* by the look-ahead */
    int64_t remainder;  /* that did not fit in `decimals`, in billionths of the last place */
    int64_t fraction;   /* that the whole sample count still owes, in the last place */
    uint64_t too_exact; /* counts with more than `decimals` places */
} reel_counts;

/* Takes in a "# key: value" comment. Only those before the first stack can set the meaning. */
void reel_counts_read_property(reel_counts *counts, reel_metadata *metadata, reel_string key,
                               reel_string value, bool is_settled);

bool reel_counts_accept(const reel_counts *counts, reel_string text);
/* Widens `decimals` for a count that the look-ahead found. */
void reel_counts_foresee(reel_counts *counts, reel_string text);
/* Adds the metrics. Unless the look-ahead saw all counts, fractions get places to spare. */
void reel_counts_settle(reel_counts *counts, reel_metadata *metadata, bool saw_all);

/* Fills in the values of the next row. False if the text is no count. */
bool reel_counts_store(reel_counts *counts, reel_string text, reel_rows *rows);

#endif
