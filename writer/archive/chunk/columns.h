/* The columns of the chunk being written, and their compression. */
#ifndef REEL_ARCHIVE_COLUMNS_H
#define REEL_ARCHIVE_COLUMNS_H

#include <zstd.h>

#include "format/archive/record.h"

/* A zeroed one is empty. */
typedef struct {
    reel_buffer bytes[ARCHIVE_COLUMNS];
    reel_buffer best, attempt;
    ZSTD_CCtx *zstd;
} archive_columns;

/* Appends each column that is not empty to `payload`, as a field, and empties it. */
reel_status reel_archive_put_columns(archive_columns *columns, uint32_t level, reel_buffer *payload,
                                     reel_error *error);
/* Leaves a codec and the shortest form of `bytes` in columns->best, which the caller empties. */
reel_status reel_archive_pack(archive_columns *columns, const reel_buffer *bytes, uint32_t level,
                              reel_error *error);
void reel_archive_columns_free(archive_columns *columns);

/* Writes a pair of columns of runs. It starts with the `value` that an empty pair stands for. */
typedef struct {
    reel_buffer *out;
    int64_t value;
    uint64_t length;
    bool varied;
} archive_run_writer;

static inline void reel_archive_put_run(archive_run_writer *runs) {
    if (!runs->length)
        return;
    reel_put_signed(&runs->out[0], runs->value);
    reel_put_varint(&runs->out[1], runs->length - 1);
}

static inline void reel_archive_add_to_runs(archive_run_writer *runs, int64_t value) {
    if (value != runs->value) {
        reel_archive_put_run(runs);
        *runs = (archive_run_writer){runs->out, value, 0, true};
    }
    runs->length++;
}

static inline void reel_archive_end_runs(archive_run_writer *runs) {
    if (runs->varied)
        reel_archive_put_run(runs);
}

#endif
