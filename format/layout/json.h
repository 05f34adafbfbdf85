/* What stackreel's JSON outputs add to their formats, so that they read back as they were. */
#ifndef REEL_LAYOUT_JSON_H
#define REEL_LAYOUT_JSON_H

#define REEL_JSON_EXPORTER "stackreel"

/* In a speedscope file whose times stand for sample counts: the samples in a second. */
#define REEL_SPEEDSCOPE_RATE_KEY "samplesPerSecond"

/* True for an interpreted frame whose file does not show that by its ending. */
#define REEL_SPEEDSCOPE_INTERPRETED_KEY "interpreted"

/* True in a gecko profile's `meta`, where the format demands what the input did not have. */
#define REEL_GECKO_NO_TIMES_KEY "timesAreMadeUp"
#define REEL_GECKO_NO_INTERVAL_KEY "intervalIsMadeUp"

#endif
