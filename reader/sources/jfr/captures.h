/* Which of a recording's measures are read, and how each is described as a capture. */
#ifndef REEL_JFR_CAPTURES_H
#define REEL_JFR_CAPTURES_H

#include "reader/sources/jfr/survey.h"

/* The measure that the options ask for, or else the recording's first. */
reel_status reel_jfr_choose(const reel_jfr_survey *survey, const reel_source *source,
                            reel_jfr_measure *chosen, reel_error *error);

/* Says which measures there are besides the one that was read unasked. */
void reel_jfr_mention_others(const reel_jfr_survey *survey, const reel_source *source,
                             reel_jfr_measure chosen);

/* Whether a sampled measure's metric is time. Otherwise it is the samples again. */
bool reel_jfr_is_timed(const reel_jfr_survey *survey, reel_jfr_measure measure);

/* Its metrics are the count, and the one with the measure's name. */
reel_status reel_jfr_describe(const reel_jfr_survey *survey, reel_jfr_measure measure,
                              reel_metadata *metadata, reel_error *error);

#endif
