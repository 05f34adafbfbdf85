#include "reader/sources/jfr/encoding.h"

#include <stdlib.h>

#include "format/base/text.h"
#include "reader/text/encoding.h"

enum {
    SURROGATE_BYTES = 3
};

reel_jfr_string reel_jfr_take_string(reel_cursor *cursor) {
    uint8_t form = reel_take_byte(cursor);
    reel_jfr_string string = {.bytes = {"", 0}};
    if (form > JFR_STRING_LATIN1) {
        (void)reel_cursor_fail(cursor);
        return string;
    }
    string.form = (reel_jfr_string_form)form;
    if (form == JFR_STRING_POOLED) {
        string.key = reel_jfr_take_number(cursor);
    } else if (form == JFR_STRING_UTF16) {
        size_t units = reel_jfr_take_count(cursor);
        const uint8_t *start = cursor->at;
        while (units--)
            (void)reel_jfr_take_number(cursor);
        string.bytes = (reel_string){(const char *)start, (size_t)(cursor->at - start)};
    } else if (form > JFR_STRING_POOLED) {
        string.bytes = reel_take_bytes(cursor, reel_jfr_take_number(cursor));
    }
    return string;
}

static bool is_ascii(reel_string text) {
    for (size_t i = 0; i < text.length; i++)
        if ((uint8_t)text.data[i] >= 0x80)
            return false;
    return true;
}

/* The UTF-16 unit that three bytes at `at` spell, if it is half of a pair; or else 0. */
static uint16_t surrogate_at(reel_string text, size_t at) {
    const uint8_t *bytes = (const uint8_t *)text.data + at;
    if (at + SURROGATE_BYTES > text.length || bytes[0] != 0xed || (bytes[1] & 0xe0) != 0xa0)
        return 0;
    return (uint16_t)(0xd000 | (bytes[1] & 0x3f) << 6 | (bytes[2] & 0x3f));
}

/* The JVM's UTF-8 spells each half of a UTF-16 pair by itself. */
static void put_modified_utf8(reel_buffer *out, reel_string text) {
    size_t copied = 0;
    for (size_t at = 0; at < text.length; at++) {
        uint16_t high = surrogate_at(text, at);
        uint16_t low = high ? surrogate_at(text, at + SURROGATE_BYTES) : 0;
        if (!low)
            continue;
        char pair[4];
        reel_store_le(pair, (uint32_t)low << 16 | high, sizeof pair);
        reel_put_string(out, reel_slice(text, copied, at));
        reel_put_utf16le(out, (reel_string){pair, sizeof pair});
        copied = at + SURROGATE_BYTES + SURROGATE_BYTES;
        at = copied - 1;
    }
    reel_put_string(out, reel_slice(text, copied, text.length));
}

void reel_jfr_put_string(reel_buffer *out, reel_jfr_string string) {
    if (is_ascii(string.bytes)) {
        reel_put_string(out, string.bytes);
        return;
    }
    if (string.form == JFR_STRING_UTF8) {
        put_modified_utf8(out, string.bytes);
        return;
    }
    reel_buffer units = {0};
    reel_cursor cursor = reel_cursor_over(string.bytes.data, string.bytes.length);
    while (reel_cursor_left(&cursor)) {
        bool is_wide = string.form == JFR_STRING_UTF16;
        reel_put_fixed(&units, is_wide ? reel_jfr_take_number(&cursor) : reel_take_byte(&cursor),
                       2);
    }
    reel_put_utf16le(out, reel_buffer_text(&units));
    out->failed = out->failed || units.failed;
    free(units.data);
}
