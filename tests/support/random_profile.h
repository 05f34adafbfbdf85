/* Seeded random profiles that use the whole model, edges included. */
#ifndef TEST_RANDOM_PROFILE_H
#define TEST_RANDOM_PROFILE_H

#include <stackreel/format.h>

/* Replays `rows` rows into a collector, from `begin` to `finish`. The seed decides the columns,
 * metrics, names and kind of clock, and where the batches end and the ids are retired. */
reel_status replay_random_profile(uint64_t seed, size_t rows, const reel_collector *collector,
                                  reel_error *error);

#endif
