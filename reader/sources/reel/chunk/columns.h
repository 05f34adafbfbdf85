/* Finding and decompressing the columns of a chunk. */
#ifndef REEL_ARCHIVE_READ_COLUMNS_H
#define REEL_ARCHIVE_READ_COLUMNS_H

#include <zstd.h>

#include "format/archive/record.h"
#include "reader/core/source.h"

/* A zeroed one is ready. */
typedef struct {
    reel_cursor bodies[ARCHIVE_COLUMNS];  /* as they are stored; `at` is NULL if absent */
    reel_cursor cursors[ARCHIVE_COLUMNS]; /* empty for a column that is absent or not wanted */
    REEL_ARRAY(uint8_t) bytes;            /* of those that were decompressed */
    ZSTD_DCtx *zstd;
} archive_column_reader;

/* Sets `bodies`, and adds their sizes to the source's statistics. */
reel_status reel_archive_find_columns(archive_column_reader *reader, reel_cursor fields,
                                      const reel_source *source, reel_error *error);
/* Sets `cursors` from `bodies`. `wanted` has a cell for each column. */
reel_status reel_archive_load_columns(archive_column_reader *reader, const bool *wanted,
                                      uint64_t max_memory, reel_error *error);
/* Replaces bytes that are stored as a column is with their plain form, until the next load. */
reel_status reel_archive_unpack(archive_column_reader *reader, reel_cursor *bytes,
                                uint64_t max_memory, reel_error *error);
void reel_archive_column_reader_free(archive_column_reader *reader);

#endif
