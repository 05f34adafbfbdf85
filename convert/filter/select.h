/* The filters that keep or drop whole samples. Each decides once for a thread, label set, state or
 * function, and a stack's verdict follows from its parent's. */
#ifndef REEL_SELECT_H
#define REEL_SELECT_H

#include "convert/filter/keep.h"
#include "convert/filter/where.h"
#include "convert/filter/windows.h"

typedef REEL_ARRAY(uint8_t) reel_verdicts;

/* Where a warm-up ends: every sample before `time_ns` goes, and then `ties` samples at it. */
typedef struct {
    int64_t time_ns, ties;
} reel_cutoff;

/* Zero it, and set the first four. */
typedef struct {
    reel_filter_rules *rules;
    reel_cutoff cutoff;
    bool expects_more;         /* captures, from a stream */
    bool expects_alternatives; /* which a source describes only as it reads them */
    uint32_t columns;          /* that it reads; 0 if it keeps everything */
    reel_windows windows;
    bool is_cut; /* the windows leave some time out */
    bool needs_states, needs_cpu_state;
    uint32_t judged_capture; /* plus one: the one that the next two are for */
    bool drops_capture;
    uint64_t passed_keys;
    bool states[256];
    bool gc_counts;
    reel_verdicts threads, functions, stacks;
    REEL_ARRAY(uint64_t) labels; /* the key bits that pass */
    reel_keeper keeper;
} reel_selector;

/* Refuses filters that need what the input lacks. */
reel_status reel_selector_start(reel_selector *selector, const reel_info *info, reel_error *error);
/* Why it can keep nothing of a capture, in words that go before its name; or NULL. */
const char *reel_selector_objection(const reel_selector *selector, const reel_info *capture);
/* Replaces `*batch` with its kept rows, in the columns `needs`. */
reel_status reel_select(reel_selector *selector, const reel_tables *tables, uint32_t needs,
                        reel_batch *batch, reel_error *error);
void reel_selector_forget(reel_selector *selector);
void reel_selector_free(reel_selector *selector);

#endif
