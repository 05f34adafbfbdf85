/* The setting "event" among stored captures. */
#ifndef REEL_STORED_EVENTS_H
#define REEL_STORED_EVENTS_H

#include <stackreel/reader.h>

/* A zeroed one is ready. */
typedef struct {
    bool picked_any, met_unnamed;
    char others[200]; /* some of the events that were passed over */
} reel_stored_events;

/* Whether the setting keeps a capture. One that it picks is no longer an alternative. */
bool reel_pick_stored_event(reel_stored_events *events, const reel_reader_options *options,
                            reel_info *capture);

/* At the end: an error if the event was nowhere, or a warning if a capture named none. */
reel_status reel_report_stored_events(const reel_stored_events *events,
                                      const reel_reader_options *options, bool has_captures,
                                      reel_error *error);

#endif
