/* Which of a recording's measures are read, and how each is described as a capture. */
#ifndef REEL_JFR_CAPTURES_H
#define REEL_JFR_CAPTURES_H

#include "reader/sources/jfr/survey.h"

typedef struct {
    reel_jfr_measure first; /* that of capture 0; any others are its alternatives */
    bool is_read[JFR_MEASURES];
    uint32_t numbers[JFR_MEASURES]; /* of their captures */
    uint32_t event_kinds;           /* a bit for each that those measures need */
} reel_jfr_captures;

/* Chooses by the options, and describes the first capture. Each has two metrics: the count, and one
 * with its measure's name. */
reel_status reel_jfr_choose_captures(reel_jfr_captures *captures, const reel_jfr_survey *survey,
                                     reel_source *source, reel_error *error);

reel_status reel_jfr_describe_alternatives(const reel_jfr_captures *captures,
                                           const reel_jfr_survey *survey, reel_source *source,
                                           reel_error *error);

/* Whether a sampled measure's metric is time. Otherwise it is the samples again. */
static inline bool reel_jfr_is_timed(const reel_jfr_survey *survey, reel_jfr_measure measure) {
    return survey->intervals_ns[measure] > 0;
}

#endif
