/* What the records around the chunks say: which archive they are of, and which captures it has. */
#ifndef REEL_ARCHIVE_RECORDS_H
#define REEL_ARCHIVE_RECORDS_H

#include "format/archive/info.h"
#include "reader/sources/reel/chunk/columns.h"
#include "reader/sources/reel/walker.h"

/* Tells one archive's segments from those of the next. */
typedef struct {
    uint64_t start;       /* the input's offset at the archive's offset 0; it may have wrapped */
    uint64_t last_offset; /* of its latest segment */
    uint64_t fingerprint; /* of its metadata */
} archive_identity;

/* For the segment record at the window. */
archive_identity reel_archive_identify(const reel_input *input, const archive_place *segment);

/* A segment that is out of order still belongs to its archive, and must not count as another. */
static inline bool reel_archive_continues(const archive_identity *archive,
                                          const archive_identity *segment) {
    return segment->last_offset && segment->fingerprint == archive->fingerprint;
}

/* Reads an end record's description of the capture that its segments describe as `first`. */
reel_status reel_archive_take_end(const archive_place *end, const reel_info *first,
                                  reel_metadata *final, archive_directory *directory,
                                  reel_error *error);

typedef reel_status (*archive_capture_fn)(void *context, const archive_capture_entry *entry,
                                          reel_info *info, reel_error *error);

/* Visits each capture of a captures record's payload, or of an end record's table. */
reel_status reel_archive_visit_captures(reel_cursor packed, const reel_source *source,
                                        archive_capture_fn visit, void *context, reel_error *error);

#endif
