/* Turning chunks into rows, and the state that the chunks of one segment share. */
#ifndef REEL_ARCHIVE_READ_CHUNK_H
#define REEL_ARCHIVE_READ_CHUNK_H

#include "reader/sources/reel/chunk/columns.h"
#include "reader/sources/reel/chunk/stacks.h"

/* The run at hand in a column of runs. */
typedef struct {
    int64_t value;
    uint64_t left;
} archive_run;

/* It points into itself, so it must not be moved. */
typedef struct {
    reel_source *source;
    archive_column_reader columns;
    archive_stack_reader stacks;
    REEL_ARRAY(int64_t) clock;
    archive_run runs[ARCHIVE_COLUMNS];
    uint8_t row_columns[ARCHIVE_COLUMNS]; /* the columns of runs that are read, but for ticks */
    size_t row_column_count;
    uint64_t tick; /* of the last row */
    int64_t earliest, latest;
    uint64_t rows_left;
    uint64_t samples, samples_read; /* of this chunk */
    bool is_unwanted;               /* it is read only for what later chunks need of it */
    bool gives_times, folds;
} archive_chunk_reader;

/* Forgets all that depends on the source's tables. A zeroed reader starts with this. */
void reel_archive_reset_chunks(archive_chunk_reader *reader, reel_source *source);
/* The payload must stay in place while there are `rows_left`. One that `is_repeat` gives no rows.
 */
reel_status reel_archive_open_chunk(archive_chunk_reader *reader, reel_cursor payload,
                                    bool is_repeat, reel_error *error);
/* Fills the source's empty rows with the next ones, or leaves them empty on failure. */
reel_status reel_archive_read_rows(archive_chunk_reader *reader, reel_error *error);
void reel_archive_chunk_reader_free(archive_chunk_reader *reader);

#endif
