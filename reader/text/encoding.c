#include "reader/text/encoding.h"

#include <errno.h>
#include <iconv.h>
#include <stdlib.h>

#include "format/base/text.h"
#include "format/io/cursor.h"

#define REPLACEMENT "\xef\xbf\xbd"

enum {
    RETURN_SEARCH_BYTES = 1 << 16,
    UNMARKED_BYTES = 8 /* of ASCII in UTF-16, by which text with no mark is known */
};

/* Half a surrogate pair, or half a unit at the end, becomes U+FFFD. */
static reel_status decode_utf16(reel_input *input, reel_buffer *out, reel_error *error) {
    (void)error;
    reel_input *from = input->inner;
    char *next = (char *)from->data;
    char *to = out->data + out->length;
    size_t left = from->length;
    size_t room = out->capacity - out->length;
    bool stuck = iconv(input->state, &next, &left, &to, &room) == (size_t)-1;
    if (stuck && (errno == EILSEQ || (errno == EINVAL && from->ended)) &&
        room >= strlen(REPLACEMENT)) {
        memcpy(to, REPLACEMENT, sizeof REPLACEMENT - 1);
        room -= strlen(REPLACEMENT);
        left -= left < 2 ? left : 2;
    }
    out->length = out->capacity - room;
    reel_input_consume(from, from->length - left);
    input->ended = from->ended && !from->length;
    return REEL_OK;
}

static void close_utf16(void *state) {
    (void)iconv_close(state);
}

static reel_status open_utf16(reel_input **input, bool big_endian, reel_error *error) {
    static const reel_decoder decoder = {.decode = decode_utf16, .destroy = close_utf16};
    iconv_t state = iconv_open("UTF-8", big_endian ? "UTF-16BE" : "UTF-16LE");
    if ((intptr_t)state == -1)
        return reel_fail_errno(error, errno, "this is UTF-16 text, and iconv cannot convert it");
    return reel_input_decode(input, &decoder, state, error);
}

void reel_put_utf16le(reel_buffer *out, reel_string units) {
    reel_input *input = reel_input_open_memory(units.data, units.length, NULL);
    if (input && open_utf16(&input, false, NULL) == REEL_OK &&
        reel_input_fill(input, SIZE_MAX, NULL) == REEL_OK)
        reel_put_string(out, reel_input_text(input));
    else
        out->failed = true;
    reel_input_close(input);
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
    static const reel_decoder returns = {.decode = decode_returns, .destroy = free};
    REEL_TRY(reel_input_fill(*input, 2, error));
    if (memchr((*input)->data, 0, (*input)->length < 2 ? (*input)->length : 2))
        REEL_TRY(reel_input_fill(*input, UNMARKED_BYTES, error));
    bool big_endian = is_utf16(*input, true);
    if (big_endian || is_utf16(*input, false))
        REEL_TRY(open_utf16(input, big_endian, error));
    size_t mark_length = strlen(REEL_BYTE_ORDER_MARK);
    REEL_TRY(reel_input_fill(*input, mark_length, error));
    if (reel_starts_with(reel_input_text(*input), REEL_BYTE_ORDER_MARK))
        reel_input_consume(*input, mark_length);
    return has_bare_returns(*input) ? reel_input_decode(input, &returns, NULL, error) : REEL_OK;
}
