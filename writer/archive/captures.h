/* The captures of an archive being written. */
#ifndef REEL_ARCHIVE_WRITE_CAPTURES_H
#define REEL_ARCHIVE_WRITE_CAPTURES_H

#include "format/archive/info.h"

typedef struct {
    uint64_t samples;
    int64_t earliest, latest;
    bool has_times;
    uint64_t listed_in_segment; /* the last that describes it, counted from 1 */
} archive_capture_tally;

/* Zero it, and set what every capture is to be given. */
typedef struct {
    reel_metadata added; /* its properties */
    int64_t time_resolution_ns;
    reel_captures infos;
    REEL_ARRAY(archive_capture_tally) tallies;
    reel_ids unlisted; /* those that rows of this segment use before it has described them */
    reel_metadata scratch;
} archive_captures;

/* Sets a capture's description, as it is to be written. One that was set before keeps its columns
 * and metrics. */
reel_status reel_archive_set_capture(archive_captures *captures, uint32_t number,
                                     const reel_info *info, reel_error *error);

static inline const reel_info *reel_archive_capture(const archive_captures *captures,
                                                    uint32_t number) {
    return number < captures->infos.count ? captures->infos.items[number] : NULL;
}

/* Notes that a segment, counted from 1, has rows of a capture. False when memory runs out. */
bool reel_archive_use_capture(archive_captures *captures, uint32_t number, uint64_t segment);

/* Appends the list for a captures record, and empties `unlisted`. */
void reel_archive_put_unlisted(archive_captures *captures, reel_buffer *list);
/* Appends the list of all, with their figures, for the end record. */
void reel_archive_put_capture_table(const archive_captures *captures, reel_buffer *list);

void reel_archive_captures_free(archive_captures *captures);

#endif
