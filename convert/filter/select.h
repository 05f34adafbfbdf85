/* The filters that keep or drop whole samples. Each decides once for a thread, label set, state or
 * function, and a stack's verdict follows from its parent's. */
#ifndef REEL_SELECT_H
#define REEL_SELECT_H

#include "convert/filter/rules.h"
#include "format/model/rows.h"
#include "format/model/tables.h"

typedef REEL_ARRAY(uint8_t) reel_verdicts;

/* Where a warm-up ends: every sample before `time_ns` goes, and then `ties` samples at it. */
typedef struct {
    int64_t time_ns, ties;
} reel_cutoff;

/* Zero it, and set `rules` and `cutoff`. */
typedef struct {
    reel_filter_rules *rules;
    reel_cutoff cutoff;
    uint32_t columns; /* that it reads; 0 if it keeps everything */
    int64_t from_ns, to_ns;
    bool states[256];
    bool gc_counts;
    uint32_t metric_count, metric;
    reel_verdicts threads, labels, functions, stacks;
    reel_rows rows;
    uint16_t kept[REEL_BATCH_ROWS];
} reel_selector;

/* Refuses filters that need what the input lacks. */
reel_status reel_selector_start(reel_selector *selector, const reel_info *info, reel_error *error);
/* Replaces `*batch` with its kept rows, in the columns `needs`. */
reel_status reel_select(reel_selector *selector, const reel_tables *tables, uint32_t needs,
                        reel_batch *batch, reel_error *error);
void reel_selector_forget(reel_selector *selector);
void reel_selector_free(reel_selector *selector);

/* Copies the rows numbered in `kept` into `rows`. */
void reel_gather_rows(reel_rows *rows, const reel_batch *batch, const uint16_t *kept, size_t count,
                      uint32_t needs, uint32_t metric_count);

#endif
