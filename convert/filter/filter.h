/* Replaying an input through the filters. */
#ifndef REEL_FILTER_H
#define REEL_FILTER_H

#include "convert/filter/rules.h"
#include "reader/core/hints.h"

typedef struct {
    reel_filter_rules *rules;
    reel_reader *reader;
    /* What the reader was opened with, for filters that need an earlier pass. */
    const char *const *paths;
    const reel_reader_options *options;
    const reel_reader_hints *hints;
    const reel_collector *collector; /* with all its callbacks set */
    bool shows_times;                /* it sets captures side by side in time, if it needs times */
    /* Optional: called in place of the collector's `finish` if the reading is stopped. */
    reel_status (*stopped)(void *self, const reel_info *info, reel_error *error);
    reel_outcome *outcome;
} reel_filtered_replay;

/* Adds what the rules mean for a reader to its hints. The rules must outlive that reader. */
void reel_hint_filters(reel_filter_rules *rules, reel_reader_hints *hints);

reel_status reel_replay_filtered(const reel_filtered_replay *replay, reel_error *error);

#endif
