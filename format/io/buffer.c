#include "format/io/buffer.h"

#include <math.h>
#include <stdio.h>

#include "format/base/array.h"

enum {
    MAX_DIGITS = 20,
    PIECE_BYTES = 1 << 15
};

bool reel_buffer_make_room(reel_buffer *buffer, size_t length) {
    if (!buffer->failed && buffer->drain && buffer->length)
        buffer->failed = !buffer->drain(buffer);
    if (!buffer->failed && buffer->capacity - buffer->length < length)
        buffer->failed =
            length > SIZE_MAX - buffer->length ||
            !reel_array_reserve(&buffer->data, &buffer->capacity, buffer->length + length, 1);
    return !buffer->failed;
}

void reel_put_long(reel_buffer *buffer, const char *bytes, size_t length) {
    while (length) {
        /* A draining buffer takes long runs in pieces, and keeps its size. */
        size_t piece = buffer->drain && length > PIECE_BYTES ? PIECE_BYTES : length;
        char *room = reel_buffer_room(buffer, piece);
        if (!room)
            return;
        memcpy(room, bytes, piece);
        buffer->length += piece;
        bytes += piece;
        length -= piece;
    }
}

void reel_put_unsigned(reel_buffer *buffer, uint64_t value) {
    char *room = reel_buffer_room(buffer, MAX_DIGITS);
    if (!room)
        return;
    size_t length = 1;
    for (uint64_t rest = value; rest >= 10; rest /= 10)
        length++;
    buffer->length += length;
    for (; length; value /= 10)
        room[--length] = (char)('0' + value % 10);
}

static uint64_t put_sign(reel_buffer *buffer, int64_t value) {
    if (value >= 0)
        return (uint64_t)value;
    reel_put_char(buffer, '-');
    return -(uint64_t)value;
}

void reel_put_integer(reel_buffer *buffer, int64_t value) {
    reel_put_unsigned(buffer, put_sign(buffer, value));
}

void reel_put_decimal(reel_buffer *buffer, int64_t value, uint32_t decimals) {
    uint64_t magnitude = put_sign(buffer, value);
    char fraction[MAX_DIGITS] = {'.'};
    size_t length = 0;
    for (size_t place = decimals; place > 0; place--, magnitude /= 10) {
        fraction[place] = (char)('0' + magnitude % 10);
        if (!length && magnitude % 10)
            length = place + 1;
    }
    reel_put_unsigned(buffer, magnitude);
    reel_put(buffer, fraction, length);
}

void reel_put_double(reel_buffer *buffer, double value, uint32_t decimals) {
    uint32_t places = 0;
    for (; places < decimals && value < 1e17 && value > -1e17; places++)
        value *= 10;
    if (value < 9e18 && value > -9e18)
        reel_put_decimal(buffer, (int64_t)(value + (value < 0 ? -0.5 : 0.5)), places);
    else
        reel_put_format(buffer, "%.0f", isfinite(value) ? value : 0);
}

void reel_put_vformat(reel_buffer *buffer, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    char *room = length < 0 ? NULL : reel_buffer_room(buffer, (size_t)length + 1);
    if (room)
        buffer->length += (size_t)vsnprintf(room, (size_t)length + 1, format, arguments);
    else
        buffer->failed = true;
}

void reel_put_format(reel_buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    reel_put_vformat(buffer, format, arguments);
    va_end(arguments);
}
