#include "convert/outputs/svg/lettering.h"

#include "convert/text/escape.h"
#include "format/base/text.h"

enum {
    /* Every script from here on counts as wide, which at worst cuts a label early. */
    FIRST_WIDE_POINT = 0x1100,
    LEAST_QUALIFIER_CELLS = 7,
    LEAST_OWN_NAME_BYTES = 3
};

static size_t take_letter(reel_string text, size_t *at) {
    uint32_t point = 0;
    *at += reel_decode_utf8(text.data + *at, text.length - *at, &point);
    return point < FIRST_WIDE_POINT ? 1 : 2;
}

size_t reel_count_cells(reel_string text) {
    size_t cells = 0;
    for (size_t at = 0; at < text.length;)
        cells += take_letter(text, &at);
    return cells;
}

reel_string reel_fitting_start(reel_string text, size_t cells) {
    size_t length = 0;
    for (size_t at = 0, used = 0; at < text.length; length = at) {
        used += take_letter(text, &at);
        if (used > cells)
            break;
    }
    return reel_slice(text, 0, length);
}

void reel_put_fitted(reel_buffer *out, reel_string text, size_t cells) {
    bool fits = reel_fitting_start(text, cells).length == text.length;
    reel_put_xml(out, fits ? text : reel_fitting_start(text, cells - 1));
    reel_put_text(out, fits ? "" : "\xe2\x80\xa6");
}

static bool is_in_word(char letter) {
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
           (letter >= '0' && letter <= '9') || letter == '_' || letter == '$';
}

size_t reel_own_name_start(reel_string name) {
    const char *arguments = reel_ends_with(name, "]") ? reel_find(name, "[") : NULL;
    name.length = arguments ? (size_t)(arguments - name.data) : name.length;
    bool is_bracketed = reel_ends_with(name, ">"); /* as <lambda> and <init> are */
    size_t start = name.length - is_bracketed;
    while (start && is_in_word(name.data[start - 1]))
        start--;
    if (is_bracketed && (!start || name.data[--start] != '<'))
        return 0;
    reel_string qualifiers = reel_slice(name, 0, start);
    reel_string own = reel_slice(name, start, name.length);
    bool is_qualified = reel_ends_with(qualifiers, ".") || reel_ends_with(qualifiers, "::");
    bool is_telling = own.length >= LEAST_OWN_NAME_BYTES && !reel_equals(own, "cold") &&
                      (own.data[0] < '0' || own.data[0] > '9');
    return is_qualified && is_telling ? start : 0;
}

void reel_put_fitted_name(reel_buffer *out, reel_string name, size_t cells) {
    bool fits = reel_fitting_start(name, cells).length == name.length;
    size_t start = fits ? 0 : reel_own_name_start(name);
    reel_string own = reel_slice(name, start, name.length);
    size_t own_cells = start ? reel_count_cells(own) : cells;
    if (own_cells + LEAST_QUALIFIER_CELLS <= cells)
        reel_put_fitted(out, reel_slice(name, 0, start), cells - own_cells);
    reel_put_fitted(out, own, cells);
}
