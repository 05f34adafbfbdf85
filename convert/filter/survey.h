/* Earlier passes over the input, for the filters that must know what lies ahead. */
#ifndef REEL_SURVEY_H
#define REEL_SURVEY_H

#include "convert/filter/select.h"
#include "reader/core/hints.h"

/* The input, in a form that can be read again. */
typedef struct {
    const char *const *paths;
    reel_reader_options options;
    const reel_info *info; /* as far as it is known before reading */
    reel_reader_hints hints;
} reel_rereadable;

/* Whether any sample passes through the application's own code. It stops at the first. */
reel_status reel_survey_application(const reel_rereadable *input, bool *found, reel_error *error);

/* Finds where the rules' warm-up ends in order of time, in flat memory. */
reel_status reel_survey_warm_up(const reel_rereadable *input, const reel_filter_rules *rules,
                                reel_cutoff *cutoff, reel_error *error);

#endif
