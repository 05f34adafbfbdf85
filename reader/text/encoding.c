#include "reader/text/encoding.h"

#include <stdlib.h>

#include "format/base/text.h"
#include "format/io/cursor.h"

enum {
    REPLACEMENT = 0xfffd,
    MAX_POINT_BYTES = 4,
    RETURN_SEARCH_BYTES = 1 << 16,
    UNMARKED_BYTES = 8 /* of ASCII in UTF-16, by which text with no mark is known */
};

static void put_point(reel_buffer *out, uint32_t point) {
    static const uint8_t leads[] = {0, 0xc0, 0xe0, 0xf0};
    unsigned tail = point < 0x80 ? 0 : point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
    out->data[out->length++] = (char)(leads[tail] | point >> 6 * tail);
    while (tail--)
        out->data[out->length++] = (char)(0x80 | (point >> 6 * tail & 0x3f));
}

/* Returns the bytes that the first code point takes, or 0 if it needs more of them. */
static size_t read_point(const reel_input *from, bool big_endian, uint32_t *point) {
    *point = REPLACEMENT;
    if (from->length < 2)
        return from->ended ? from->length : 0;
    uint32_t first = (uint32_t)reel_load(from->data, 2, big_endian);
    if ((first & 0xf800) != 0xd800) {
        *point = first;
        return 2;
    }
    if (from->length < 4)
        return from->ended ? 2 : 0;
    uint32_t second = (uint32_t)reel_load(from->data + 2, 2, big_endian);
    if (first >= 0xdc00 || (second & 0xfc00) != 0xdc00)
        return 2;
    *point = 0x10000 + ((first & 0x3ff) << 10 | (second & 0x3ff));
    return 4;
}

static void transcode(reel_input *input, reel_buffer *out, bool big_endian) {
    while (out->capacity - out->length >= MAX_POINT_BYTES) {
        uint32_t point = 0;
        size_t width = read_point(input->inner, big_endian, &point);
        if (!width)
            break;
        put_point(out, point);
        reel_input_consume(input->inner, width);
    }
    input->ended = input->inner->ended && !input->inner->length;
}

static reel_status decode_little(reel_input *input, reel_buffer *out, reel_error *error) {
    (void)error;
    transcode(input, out, false);
    return REEL_OK;
}

static reel_status decode_big(reel_input *input, reel_buffer *out, reel_error *error) {
    (void)error;
    transcode(input, out, true);
    return REEL_OK;
}

static bool is_utf16(const reel_input *input, bool big_endian) {
    if (input->length >= 2 && reel_load(input->data, 2, big_endian) == 0xfeff)
        return true;
    for (size_t at = 0; at < UNMARKED_BYTES; at += 2) {
        uint64_t unit = input->length < at + 2 ? 0 : reel_load(input->data + at, 2, big_endian);
        if (unit < '\t' || unit > '~')
            return false;
    }
    return true;
}

static reel_status decode_returns(reel_input *input, reel_buffer *out, reel_error *error) {
    (void)error;
    reel_input *from = input->inner;
    size_t length = 0;
    for (; length < from->length && out->length < out->capacity; length++)
        out->data[out->length++] = (char)(from->data[length] == '\r' ? '\n' : from->data[length]);
    reel_input_consume(from, length);
    input->ended = from->ended && !from->length;
    return REEL_OK;
}

/* Whether the window is text whose lines end in a carriage return alone. */
static bool has_bare_returns(const reel_input *input) {
    bool found = false;
    for (size_t at = 0; at < input->length && at < RETURN_SEARCH_BYTES; at++) {
        uint8_t byte = input->data[at];
        if (byte < ' ' && byte != '\t' && byte != '\r')
            return false;
        found = found || (byte == '\r' && at + 1 < input->length);
    }
    return found;
}

reel_status reel_input_normalise_text(reel_input **input, reel_error *error) {
    static const reel_decoder decoders[] = {{.decode = decode_little, .destroy = free},
                                            {.decode = decode_big, .destroy = free}};
    static const reel_decoder returns = {.decode = decode_returns, .destroy = free};
    REEL_TRY(reel_input_fill(*input, 2, error));
    if (memchr((*input)->data, 0, (*input)->length < 2 ? (*input)->length : 2))
        REEL_TRY(reel_input_fill(*input, UNMARKED_BYTES, error));
    bool big_endian = is_utf16(*input, true);
    if (big_endian || is_utf16(*input, false))
        REEL_TRY(reel_input_decode(input, &decoders[big_endian], NULL, error));
    size_t mark_length = strlen(REEL_BYTE_ORDER_MARK);
    REEL_TRY(reel_input_fill(*input, mark_length, error));
    if (reel_starts_with(reel_input_text(*input), REEL_BYTE_ORDER_MARK))
        reel_input_consume(*input, mark_length);
    return has_bare_returns(*input) ? reel_input_decode(input, &returns, NULL, error) : REEL_OK;
}
