/* Replaying an input through the filters. */
#ifndef REEL_FILTER_H
#define REEL_FILTER_H

#include "convert/filter/rules.h"

typedef struct {
    reel_filter_rules *rules;
    reel_reader *reader;
    /* What the reader was opened with, for filters that need an earlier pass. */
    const char *const *paths;
    const reel_reader_options *options;
    const reel_collector *collector; /* with all its callbacks set */
    reel_outcome *outcome;
} reel_filtered_replay;

reel_status reel_replay_filtered(const reel_filtered_replay *replay, reel_error *error);

#endif
