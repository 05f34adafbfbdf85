/* Going through an archive's records, and finding the way again after damage. */
#ifndef REEL_ARCHIVE_WALKER_H
#define REEL_ARCHIVE_WALKER_H

#include "format/archive/record.h"
#include "reader/input/input.h"

typedef enum {
    ARCHIVE_FOUND,   /* an intact record starts at the window */
    ARCHIVE_WAITING, /* a pipe is silent */
    ARCHIVE_ENDED,   /* the input ends between records */
    ARCHIVE_CUT,     /* it ends inside the record at the window */
    ARCHIVE_BROKEN   /* no intact record starts at the window */
} archive_finding;

typedef struct {
    archive_finding finding;
    archive_header header;
    reel_cursor payload; /* lasts until the input is next read */
} archive_record;

/* Zero it and set `input`. */
typedef struct {
    reel_input *input;
    uint64_t chain;       /* the checksum of the last record that cannot be skipped */
    uint64_t suspect_end; /* of the last record whose payload failed its checksum */
    bool searching;       /* for a segment or end record; cleared when one is found */
    bool skims;           /* chunks are not checked */
} archive_walker;

/* Where a segment or end record says that it lies in its archive. */
typedef struct {
    uint64_t offset, samples;
    reel_cursor fields;
} archive_place;

/* Looks at the next record, without consuming it. */
reel_status reel_archive_peek(archive_walker *walker, archive_record *record, reel_error *error);
/* Moves past a record that was found. */
void reel_archive_pass(archive_walker *walker, const archive_record *record);
/* Gives up on the record at the window, which need not have been found, and starts searching. */
void reel_archive_abandon(archive_walker *walker, const archive_record *record);

/* False if the record is malformed. */
bool reel_archive_take_place(const archive_record *record, archive_place *place);

/* The first intact header in `bytes`, or NULL. Without `any_kind` it must be a landmark: a segment
 * or end record, which can be checked by itself. */
const uint8_t *reel_archive_find_header(const uint8_t *bytes, size_t length, bool any_kind);

#endif
