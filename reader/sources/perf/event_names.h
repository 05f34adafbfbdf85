/* The many spellings of a perf event. */
#ifndef REEL_PERF_EVENT_NAMES_H
#define REEL_PERF_EVENT_NAMES_H

#include <stackreel/format.h>

/* What the forms that are added up have in common: "cycles" for "cycles:ppp" and for
 * "cpu_core/cycles/P", which is one event on one kind of core. */
reel_string reel_perf_event_identity(reel_string event);

/* An identity without the terms that only say how to sample: "cpu-clock" for
 * "cpu-clock/period=1000/". */
reel_string reel_perf_event_base(reel_string identity);

/* Whether the user's word stands for the event. */
bool reel_perf_event_is_called(reel_string event, const char *word);

#endif
