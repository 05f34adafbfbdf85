#include "reader/json/column.h"

#include <inttypes.h>
#include <stdio.h>

#include "format/base/limits.h"
#include "format/base/text.h"

enum {
    LONGEST_CELL_BYTES = 20
};

void reel_column_start(reel_columns *columns, reel_column *column, const char *key,
                       uint64_t position) {
    uint64_t start = reel_sink_position(columns->spool);
    *column = (reel_column){.key = key, .position = position, .start = start, .end = start};
}

reel_status reel_columns_check(const reel_columns *columns, reel_error *error) {
    if (columns->failure.code == REEL_OK)
        return reel_sink_check(columns->spool, error);
    *error = columns->failure;
    return error->code;
}

reel_status reel_column_fail(const reel_column *column, uint64_t item, reel_error *error,
                             const char *format, ...) {
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return reel_fail_at(error, REEL_ERROR_DAMAGED, column->position,
                        "item %" PRIu64 " of \"%s\" %s", item + 1, column->key, text);
}

reel_status reel_column_match(const reel_column *column, const reel_column *other,
                              reel_error *error) {
    if (!column->key || column->count == other->count)
        return REEL_OK;
    return reel_fail_at(error, REEL_ERROR_DAMAGED, column->position,
                        "\"%s\" has %" PRIu64 " items, but should have %" PRIu64, column->key,
                        column->count, other->count);
}

void reel_column_open(reel_column_reader *reader, reel_columns *columns, const reel_column *column,
                      int64_t place, uint32_t decimals) {
    reader->columns = columns;
    reader->column = *column;
    reader->place = place;
    reader->decimals = decimals;
    reader->decoded = reader->next = reader->count = 0;
    reader->cursor = reel_cursor_over(reader->bytes, 0);
}

static void fetch(reel_column_reader *reader) {
    reel_column *column = &reader->column;
    size_t kept = reel_cursor_left(&reader->cursor);
    memmove(reader->bytes, reader->cursor.at, kept);
    reel_buffer window = {.data = reader->bytes, .length = kept, .capacity = sizeof reader->bytes};
    uint64_t length = window.capacity - kept - 1; /* a full buffer would try to grow */
    if (length > column->end - column->start)
        length = column->end - column->start;
    (void)reel_spool_copy(reader->columns->spool, column->start, length, &window,
                          &reader->columns->failure);
    column->start += length;
    reader->cursor = reel_cursor_over(reader->bytes, window.length);
}

/* A number has the tag REEL_CELL_EXPONENT. A row that was cut short ends where its column does. */
static reel_cell_tag take_cell(reel_column_reader *reader, reel_json_number *number) {
    if (reel_cursor_left(&reader->cursor) < LONGEST_CELL_BYTES &&
        reader->column.start < reader->column.end)
        fetch(reader);
    uint64_t word = reel_take_varint(&reader->cursor);
    if (reader->cursor.failed)
        return REEL_CELL_ROW_END;
    number->exponent = 0;
    if (word & 1) {
        if (word >> 1 < REEL_CELL_EXPONENT)
            return (reel_cell_tag)(word >> 1);
        number->exponent = (int32_t)reel_unzigzag((word >> 1) - REEL_CELL_EXPONENT);
        word = reel_take_varint(&reader->cursor);
    }
    number->digits = reel_unzigzag(word >> 1);
    return REEL_CELL_EXPONENT;
}

static reel_cell_tag take_from_row(reel_column_reader *reader, reel_json_number *number) {
    reel_cell_tag found = REEL_CELL_NULL;
    reel_json_number other;
    if (take_cell(reader, &other) != REEL_CELL_ROW_START)
        return REEL_CELL_OTHER;
    for (int64_t place = 0;; place++) {
        reel_cell_tag tag = take_cell(reader, place == reader->place ? number : &other);
        if (tag == REEL_CELL_ROW_END)
            return found;
        if (place == reader->place)
            found = tag;
    }
}

static void refuse(reel_column_reader *reader, const char *reason) {
    if (reader->columns->failure.code == REEL_OK)
        (void)reel_column_fail(&reader->column, reader->decoded - 1, &reader->columns->failure,
                               "%s", reason);
}

bool reel_column_next_exact(reel_column_reader *reader, reel_json_number *number) {
    if (reader->decoded == reader->column.count || reader->columns->failure.code != REEL_OK)
        return false;
    reader->decoded++;
    reel_cell_tag tag = reader->place == REEL_WHOLE_ITEMS ? take_cell(reader, number)
                                                          : take_from_row(reader, number);
    if (tag != REEL_CELL_EXPONENT && tag != REEL_CELL_NULL)
        refuse(reader, "is not of the kind that belongs there");
    return tag == REEL_CELL_EXPONENT;
}

static int64_t take_value(reel_column_reader *reader) {
    reel_json_number number = {0};
    int64_t value = REEL_JSON_NULL;
    if (!reel_column_next_exact(reader, &number))
        return value;
    if (number.exponent < 0 && !reader->decimals) {
        refuse(reader, "is not a whole number");
    } else if (!reel_json_scale(number, reader->decimals, &value)) {
        refuse(reader, "passes the limit of 2^62");
        reader->columns->failure.code = REEL_ERROR_LIMIT;
    }
    return value;
}

/* Nearly all items are small whole numbers, which need no check. Returns the new count. */
static size_t take_small_values(reel_column_reader *reader, size_t count) {
    const uint8_t *at = reader->cursor.at;
    int64_t factor = reel_power_of_ten(reader->decimals);
    size_t first = count;
    for (; count < REEL_COLUMN_BLOCK && reader->cursor.end - at >= 4; count++) {
        uint32_t bytes = (uint32_t)reel_load(at, 4, false);
        uint32_t ends = ~bytes & 0x80808080U;
        if (!ends || bytes & 1)
            break;
        bytes &= ends ^ (ends - 1);
        uint32_t word = (bytes & 0x7f) | (bytes >> 1 & 0x3f80) | (bytes >> 2 & 0x1fc000) |
                        (bytes >> 3 & 0xfe00000);
        reader->values[count] = reel_unzigzag(word >> 1) * factor;
        at += (__builtin_ctz(ends) + 1) / 8;
    }
    reader->cursor.at = at;
    reader->decoded += count - first;
    return count;
}

void reel_column_refill(reel_column_reader *reader) {
    size_t count = 0;
    do {
        reader->values[count++] = take_value(reader);
        if (reader->place == REEL_WHOLE_ITEMS && reader->columns->failure.code == REEL_OK)
            count = take_small_values(reader, count);
    } while (count < REEL_COLUMN_BLOCK && reader->decoded < reader->column.count);
    reader->next = 0;
    reader->count = count;
}
