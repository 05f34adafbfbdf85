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
    bool slots_suffice;              /* for its times: see format/model/slots.h */
    reel_outcome *outcome;
    /* Optional: called once the collector has accepted the input, before any sample. */
    reel_status (*started)(void *context, reel_error *error);
    void (*ended)(void *context); /* optional: after the last sample, before it finishes */
    void *context;
} reel_filtered_replay;

reel_status reel_replay_filtered(const reel_filtered_replay *replay, reel_error *error);

#endif
