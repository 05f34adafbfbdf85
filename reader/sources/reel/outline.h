/* What can be learnt of an archive without decoding it: where it ends, what is joined after it, and
 * what its index lets a reader pass over. */
#ifndef REEL_ARCHIVE_OUTLINE_H
#define REEL_ARCHIVE_OUTLINE_H

#include "reader/core/source.h"
#include "reader/sources/reel/walker.h"

/* Tells one archive's segments from those of the next. */
typedef struct {
    uint64_t start;       /* the input's offset at the archive's offset 0; it may have wrapped */
    uint64_t last_offset; /* of its latest segment */
    uint64_t fingerprint; /* of its metadata */
} archive_identity;

/* For the segment record at the window. */
archive_identity reel_archive_identify(const reel_input *input, const archive_place *segment);
bool reel_archive_continues(const archive_identity *archive, const archive_identity *segment);

/* These two need an input that has ended, whose window starts at a segment of `archive`. */
/* False if the archive has no intact end record in its right place. */
bool reel_archive_find_end(const reel_input *input, const archive_identity *archive,
                           archive_place *end);
reel_status reel_archive_find_joined(const reel_input *input, const archive_identity *archive,
                                     reel_offsets *starts, reel_error *error);

/* From one offset in an archive to a segment or end record. */
typedef struct {
    uint64_t from, to, samples;
} archive_jump;

typedef REEL_ARRAY(archive_jump) archive_jumps;

/* Lists, in order, the stretches that no sample from `from_ns` up to `to_ns` depends on. An index
 * that does not add up to `end` gives none. False when memory runs out. */
bool reel_archive_plan_jumps(reel_cursor index, const archive_place *end, int64_t from_ns,
                             int64_t to_ns, archive_jumps *jumps);

#endif
