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
    const char *key;      /* for messages, as is `position` */
    uint64_t position;    /* in the input */
    uint64_t start, end;  /* in the spool */
    uint64_t count;       /* of items */
    uint64_t small_total; /* of the items that are small whole numbers */
    double other_total;
} reel_column;

typedef enum {
    REEL_CELL_NULL,
    REEL_CELL_OTHER,
    REEL_CELL_ROW_START,
    REEL_CELL_ROW_END,
    REEL_CELL_NUMBER
} reel_cell_tag;

/* A cell starts with 16 bits, whose range tells its kind. Unlike a varint's, that seldom changes
 * from one cell to the next, so the branches on it are predicted. */
enum {
    REEL_CELL_MEDIUM = 0x8000, /* below it, the number itself; from it, the high half of one */
    REEL_CELL_TAGGED = 0xc000, /* plus a reel_cell_tag */
    REEL_CELL_SHORT = 0xd000,  /* with the exponent in 12 bits, and 32 bits of digits to follow */
    REEL_CELL_LONG = 0xe000,   /* the same, with 64 */
    REEL_SMALL_NUMBERS = 1 << 30
};

void reel_column_start(reel_columns *columns, reel_column *column, const char *key,
                       uint64_t position);

static inline void reel_column_end(const reel_columns *columns, reel_column *column) {
    column->end = reel_sink_position(columns->spool);
}

/* These write a cell. The caller counts the items. */
void reel_column_put_tag(reel_columns *columns, reel_cell_tag tag);
void reel_column_put(reel_columns *columns, reel_json_number number);

/* For a value below REEL_SMALL_NUMBERS. False if the buffer has no room for it. */
static inline bool reel_column_put_small(reel_buffer *buffer, uint32_t value) {
    if (REEL_UNLIKELY(buffer->capacity - buffer->length < 4))
        return false;
    char *at = buffer->data + buffer->length;
    bool is_medium = value >= REEL_CELL_MEDIUM;
    buffer->length += is_medium ? 4 : 2;
    reel_store_le(at, is_medium ? value << 16 | value >> 16 | REEL_CELL_MEDIUM : value, 4);
    return true;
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
    bool is_lenient;  /* an item that cannot be read is null; may be set once it is opened */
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
/* For a reader that reel_column_next is not used on: as `count` calls of that would give. */
void reel_column_read(reel_column_reader *reader, int64_t *values, size_t count);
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
