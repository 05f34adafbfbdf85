#include "reader/json/column.h"

#include <inttypes.h>
#include <stdio.h>

#include "format/base/limits.h"
#include "format/base/text.h"

enum {
    LONGEST_CELL_BYTES = 10,
    EXPONENT_BIAS = 0x800,
    GROUP = 16 /* cells that are decoded at once, if all are of 16 bits */
};

void reel_column_start(reel_columns *columns, reel_column *column, const char *key,
                       uint64_t position) {
    uint64_t start = reel_sink_position(columns->spool);
    *column = (reel_column){.key = key, .position = position, .start = start, .end = start};
}

void reel_column_put_tag(reel_columns *columns, reel_cell_tag tag) {
    reel_put_fixed(&columns->spool->buffer, REEL_CELL_TAGGED + tag, 2);
}

void reel_column_put(reel_columns *columns, reel_json_number number) {
    reel_buffer *buffer = &columns->spool->buffer;
    if (!reel_buffer_room(buffer, LONGEST_CELL_BYTES))
        return;
    if (!number.exponent && (uint64_t)number.digits < REEL_SMALL_NUMBERS) {
        (void)reel_column_put_small(buffer, (uint32_t)number.digits);
        return;
    }
    bool is_short = number.digits >= INT32_MIN && number.digits <= INT32_MAX;
    char *at = buffer->data + buffer->length;
    int kind = is_short ? REEL_CELL_SHORT : REEL_CELL_LONG;
    reel_store_le(at, (uint16_t)(kind + EXPONENT_BIAS + number.exponent), 2);
    reel_store_le(at + 2, (uint64_t)number.digits, 8);
    buffer->length += is_short ? 6 : 10;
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
    reader->is_lenient = false;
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

/* A row that was cut short ends where its column does. */
static reel_cell_tag take_cell(reel_column_reader *reader, reel_json_number *number) {
    if (reel_cursor_left(&reader->cursor) < LONGEST_CELL_BYTES &&
        reader->column.start < reader->column.end)
        fetch(reader);
    reel_cursor *cursor = &reader->cursor;
    int32_t head = (int32_t)reel_take_fixed(cursor, 2, false);
    *number = (reel_json_number){head, 0};
    if (head >= REEL_CELL_SHORT) {
        number->exponent = (head & 0xfff) - EXPONENT_BIAS;
        number->digits = head >= REEL_CELL_LONG ? (int64_t)reel_take_fixed(cursor, 8, false)
                                                : (int32_t)reel_take_fixed(cursor, 4, false);
    } else if (head >= REEL_CELL_TAGGED) {
        return (reel_cell_tag)(head - REEL_CELL_TAGGED);
    } else if (head >= REEL_CELL_MEDIUM) {
        number->digits =
            (head - REEL_CELL_MEDIUM) << 16 | (int32_t)reel_take_fixed(cursor, 2, false);
    }
    return cursor->failed ? REEL_CELL_ROW_END : REEL_CELL_NUMBER;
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

static void refuse(reel_column_reader *reader, reel_status code, const char *reason) {
    reel_error *failure = &reader->columns->failure;
    if (reader->is_lenient || failure->code != REEL_OK)
        return;
    (void)reel_column_fail(&reader->column, reader->decoded - 1, failure, "%s", reason);
    failure->code = code;
}

bool reel_column_next_exact(reel_column_reader *reader, reel_json_number *number) {
    if (reader->decoded == reader->column.count || reader->columns->failure.code != REEL_OK)
        return false;
    reader->decoded++;
    reel_cell_tag tag = reader->place == REEL_WHOLE_ITEMS ? take_cell(reader, number)
                                                          : take_from_row(reader, number);
    if (tag != REEL_CELL_NUMBER && tag != REEL_CELL_NULL)
        refuse(reader, REEL_ERROR_DAMAGED, "is not of the kind that belongs there");
    return tag == REEL_CELL_NUMBER;
}

static int64_t take_value(reel_column_reader *reader) {
    reel_json_number number = {0};
    int64_t value = REEL_JSON_NULL;
    if (!reel_column_next_exact(reader, &number))
        return value;
    if (number.exponent < 0 && !reader->decimals)
        refuse(reader, REEL_ERROR_DAMAGED, "is not a whole number");
    else if (!reel_json_scale(number, reader->decimals, &value))
        refuse(reader, REEL_ERROR_LIMIT, "passes the limit of 2^62");
    return value;
}

static bool take_group(const uint8_t *restrict bytes, uint32_t factor, int64_t *restrict values) {
    uint64_t bits = 0;
    for (size_t at = 0; at < (size_t)2 * GROUP; at += 8)
        bits |= reel_load(bytes + at, 8, false);
    if (bits & UINT64_C(0x8000800080008000))
        return false;
    for (size_t i = 0; i < GROUP; i++)
        values[i] = (int64_t)((uint16_t)reel_load(bytes + 2 * i, 2, false) * (uint64_t)factor);
    return true;
}

/* Nearly all items are small whole numbers, which need no check. Returns how many it took. */
static size_t take_small_values(reel_column_reader *reader, int64_t *values, size_t most) {
    const uint8_t *at = reader->cursor.at;
    uint32_t factor = (uint32_t)reel_power_of_ten(reader->decimals);
    size_t left = reel_cursor_left(&reader->cursor) / 4;
    size_t count = 0;
    most = most < left ? most : left;
    for (; most - count >= GROUP && take_group(at, factor, values + count); count += GROUP)
        at += (size_t)2 * GROUP;
    for (size_t since_medium = 0; count < most && since_medium < GROUP; count++) {
        uint32_t cell = (uint32_t)reel_load(at, 4, false);
        if ((cell & 0xffff) >= REEL_CELL_TAGGED)
            break;
        bool is_medium = cell & REEL_CELL_MEDIUM;
        values[count] =
            (int64_t)(is_medium ? (cell & 0x3fff) << 16 | cell >> 16 : cell & 0xffff) * factor;
        at += is_medium ? 4 : 2;
        since_medium = is_medium ? 0 : since_medium + 1;
    }
    reader->cursor.at = at;
    reader->decoded += count;
    return count;
}

void reel_column_read(reel_column_reader *reader, int64_t *values, size_t count) {
    for (size_t done = 0; done < count;) {
        values[done++] = take_value(reader);
        if (reader->place == REEL_WHOLE_ITEMS && reader->columns->failure.code == REEL_OK)
            done += take_small_values(reader, values + done, count - done);
    }
}

void reel_column_refill(reel_column_reader *reader) {
    uint64_t left = reader->column.count - reader->decoded;
    reader->next = 0;
    reader->count = left >= REEL_COLUMN_BLOCK ? REEL_COLUMN_BLOCK : (size_t)left + 1;
    reel_column_read(reader, reader->values, reader->count);
}
