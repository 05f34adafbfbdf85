#include "reader/sources/jfr/encoding.h"

#include <stdlib.h>

#include "reader/text/encoding.h"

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

void reel_jfr_put_string(reel_buffer *out, reel_jfr_string string) {
    if (string.form == JFR_STRING_UTF8 || is_ascii(string.bytes)) {
        reel_put_string(out, string.bytes);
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
