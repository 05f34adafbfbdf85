/* Finding and decompressing the columns of a chunk. */
#ifndef REEL_ARCHIVE_READ_COLUMNS_H
#define REEL_ARCHIVE_READ_COLUMNS_H

#include <zstd.h>

#include "format/archive/record.h"
#include "reader/core/source.h"

/* A zeroed one is ready. */
typedef struct {
    reel_cursor cursors[ARCHIVE_COLUMNS]; /* empty for a column that is absent or not wanted */
    REEL_ARRAY(uint8_t) bytes;            /* of those that were decompressed */
    ZSTD_DCtx *zstd;
} archive_column_reader;

/* `wanted` has a cell for each column. Adds the columns' sizes to the source's statistics. */
reel_status reel_archive_take_columns(archive_column_reader *reader, reel_cursor fields,
                                      const bool *wanted, const reel_source *source,
                                      reel_error *error);
void reel_archive_column_reader_free(archive_column_reader *reader);

#endif
