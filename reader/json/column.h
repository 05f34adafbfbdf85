/* Lists of numbers that wait in a temporary file while the rest of the JSON is parsed. Keys come in
 * any order, so a list often arrives before what gives it meaning. */
#ifndef REEL_JSON_COLUMN_H
#define REEL_JSON_COLUMN_H

#include "format/base/array.h"
#include "format/io/cursor.h"
#include "format/io/sink.h"
#include "reader/json/number.h"

/* All the columns of one input. A failure is remembered for reel_columns_check. */
typedef struct {
    reel_sink *spool;
    reel_error failure;
} reel_columns;

/* A zeroed one was not in the file. One column is written at a time. */
typedef struct {
    const char *key;     /* for messages, as is `position` */
    uint64_t position;   /* in the input */
    uint64_t start, end; /* in the spool */
    uint64_t count;      /* of items */
    double total;        /* of its numbers */
} reel_column;

/* What a column holds besides whole numbers. The tags from REEL_CELL_EXPONENT on are followed by
 * a number's digits. */
typedef enum {
    REEL_CELL_NULL,
    REEL_CELL_OTHER,
    REEL_CELL_ROW_START,
    REEL_CELL_ROW_END,
    REEL_CELL_EXPONENT
} reel_cell_tag;

void reel_column_start(reel_columns *columns, reel_column *column, const char *key,
                       uint64_t position);

static inline void reel_column_end(const reel_columns *columns, reel_column *column) {
    column->end = reel_sink_position(columns->spool);
}

/* These write a cell. The caller counts the items. */
static inline void reel_column_put_tag(reel_columns *columns, uint64_t tag) {
    reel_put_varint(&columns->spool->buffer, tag << 1 | 1);
}

static inline void reel_column_put(reel_columns *columns, reel_json_number number) {
    if (REEL_UNLIKELY(number.exponent))
        reel_column_put_tag(columns, REEL_CELL_EXPONENT + reel_zigzag(number.exponent));
    reel_put_varint(&columns->spool->buffer, reel_zigzag(number.digits) << 1);
}

reel_status reel_columns_check(const reel_columns *columns, reel_error *error);

/* Fails with "byte N: item I of "key" " and the text. */
reel_status reel_column_fail(const reel_column *column, uint64_t item, reel_error *error,
                             const char *format, ...) REEL_PRINTF(4);

/* Refuses a column that is there, and has another length than the one that it goes with. */
reel_status reel_column_match(const reel_column *column, const reel_column *other,
                              reel_error *error);

enum {
    REEL_COLUMN_BLOCK = 512,
    REEL_WHOLE_ITEMS = -1 /* as a place: the items are numbers, not rows of them */
};

/* It points into itself, so it must not be moved once opened. */
typedef struct {
    reel_columns *columns;
    reel_column column; /* `start` moves on */
    int64_t place;
    uint32_t decimals;
    uint64_t decoded; /* items */
    size_t next, count;
    reel_cursor cursor;
    int64_t values[REEL_COLUMN_BLOCK];
    char bytes[1 << 14];
} reel_column_reader;

/* Reads the items, or the cell at `place` of each, times 10^decimals and rounded. With no decimals,
 * a fraction is a failure. */
void reel_column_open(reel_column_reader *reader, reel_columns *columns, const reel_column *column,
                      int64_t place, uint32_t decimals);
void reel_column_refill(reel_column_reader *reader);

/* REEL_JSON_NULL for null, past the end, and after a failure. */
static inline int64_t reel_column_next(reel_column_reader *reader) {
    if (REEL_UNLIKELY(reader->next == reader->count))
        reel_column_refill(reader);
    return reader->values[reader->next++];
}

/* The next item as it was written, for a reader that reel_column_next is not used on. False where
 * that gives REEL_JSON_NULL. */
bool reel_column_next_exact(reel_column_reader *reader, reel_json_number *number);

#endif
