#include "reader/core/events.h"

#include <stdio.h>

#include "format/base/text.h"
#include "reader/sources/table.h"

bool reel_pick_stored_event(reel_stored_events *events, const reel_reader_options *options,
                            reel_info *capture) {
    const char *word = reel_setting_of(options, "event");
    if (!word)
        return true;
    const reel_source_kind *const *kind = reel_source_kinds;
    while (*kind && strcmp((*kind)->about.key, capture->format) != 0)
        kind++;
    if (!*kind || !(*kind)->event_is_called)
        return true;
    const char *event = reel_pair_value(capture->properties, "event");
    events->met_unnamed = events->met_unnamed || !event;
    if (!event)
        return true;
    if ((*kind)->event_is_called(reel_text(event), word)) {
        capture->flags &= ~(uint32_t)REEL_CAPTURE_ALTERNATIVE;
        return events->picked_any = true;
    }
    size_t length = strlen(events->others);
    if (!strstr(events->others, event))
        (void)snprintf(events->others + length, sizeof events->others - length, "%s%s",
                       length ? ", " : "", event);
    return false;
}

reel_status reel_report_stored_events(const reel_stored_events *events,
                                      const reel_reader_options *options, bool has_captures,
                                      reel_error *error) {
    if (*events->others && !events->picked_any && !has_captures)
        return reel_fail(error, REEL_ERROR_UNSUPPORTED, "there is no event '%s', only: %s",
                         reel_setting_of(options, "event"), events->others);
    if (events->met_unnamed)
        reel_warn(options->warn, options->user,
                  "--event has no effect on stored captures that name no event");
    return REEL_OK;
}
