#include "reader/sources/collapsed/number.h"

#include "reader/text/words.h"

enum {
    MAX_MANTISSA_BYTES = 40,
    MAX_SHIFT = 48 /* beyond it, a count is too large, or nothing */
};

/* Spells "2.5e-3" as ".0025". */
static bool move_point(reel_string text, reel_count *count) {
    reel_string mantissa =
        reel_take_until(&text, reel_first_of(text, 'E') < text.length ? 'E' : 'e');
    bool is_down = reel_strip_start(&text, "-");
    uint64_t shift = 0;
    int64_t unused = 0;
    (void)(is_down || reel_strip_start(&text, "+"));
    if (text.length > 3 || !reel_parse_unsigned(text, &shift) ||
        mantissa.length > MAX_MANTISSA_BYTES || !reel_parse_decimal(mantissa, 0, &unused))
        return false;
    int places = shift < MAX_SHIFT ? (int)shift : MAX_SHIFT;
    reel_string whole = reel_take_until(&mantissa, '.');
    int length = (int)(whole.length + mantissa.length);
    int point = (int)whole.length + (is_down ? -places : places);
    size_t size = 0;
    for (int at = point < 0 ? point : 0; at < length || at < point; at++) {
        if (at == point)
            count->room[size++] = '.';
        const char *digit = at < 0 || at >= length   ? "0"
                            : at < (int)whole.length ? whole.data + at
                                                     : mantissa.data + (at - (int)whole.length);
        count->room[size++] = *digit;
    }
    count->digits = (reel_string){count->room, size};
    return true;
}

bool reel_parse_count(reel_string text, reel_count *count) {
    count->is_negative = text.length && *text.data == '-';
    count->digits = reel_after(text, count->is_negative);
    return reel_parse_decimal(count->digits, 0, &count->whole) ||
           (move_point(count->digits, count) &&
            reel_parse_decimal(count->digits, 0, &count->whole));
}
