#include "reader/json/number.h"

#include "format/base/limits.h"
#include "reader/text/words.h"

#define ROOM_FOR_A_DIGIT INT64_C(100000000000000000)

enum {
    MAX_DIGITS = 18,
    FAR_EXPONENT = 1000 /* any further one gives zero or an overflow just the same */
};

static int64_t parse_exponent(reel_string text) {
    int64_t exponent = 0;
    for (size_t at = 0; at < text.length && exponent < INT32_MAX; at++)
        if (reel_is_digit(text.data[at]))
            exponent = exponent * 10 + (text.data[at] - '0');
    return *text.data == '-' ? -exponent : exponent;
}

static bool strip_digits(reel_string *text) {
    size_t count = 0;
    while (count < text->length && reel_is_digit(text->data[count]))
        count++;
    *text = reel_after(*text, count);
    return count > 0;
}

bool reel_json_is_number(reel_string text) {
    (void)reel_strip_start(&text, "-");
    if (!strip_digits(&text) || (reel_strip_start(&text, ".") && !strip_digits(&text)))
        return false;
    if (!reel_strip_start(&text, "e") && !reel_strip_start(&text, "E"))
        return !text.length;
    (void)(reel_strip_start(&text, "-") || reel_strip_start(&text, "+"));
    return reel_consists_of(text, "0123456789");
}

reel_json_number reel_json_parse_number(reel_string text) {
    bool is_negative = *text.data == '-';
    bool in_fraction = false;
    int64_t digits = 0;
    int64_t exponent = 0;
    for (size_t at = is_negative; at < text.length; at++) {
        char character = text.data[at];
        if (character == '.') {
            in_fraction = true;
        } else if (!reel_is_digit(character)) {
            exponent += parse_exponent(reel_after(text, at + 1));
            break;
        } else if (digits < ROOM_FOR_A_DIGIT) {
            digits = digits * 10 + (character - '0');
            exponent -= in_fraction;
        } else {
            exponent += !in_fraction;
        }
    }
    if (!digits || exponent < -FAR_EXPONENT)
        return (reel_json_number){0, 0};
    for (; exponent < 0 && digits % 10 == 0; exponent++)
        digits /= 10;
    for (; exponent > 0 && digits < ROOM_FOR_A_DIGIT; exponent--)
        digits *= 10;
    return (reel_json_number){is_negative ? -digits : digits,
                              (int32_t)(exponent < FAR_EXPONENT ? exponent : FAR_EXPONENT)};
}

bool reel_json_scale(reel_json_number number, uint32_t decimals, int64_t *value) {
    int32_t shift = number.exponent + (int32_t)decimals;
    int64_t size = number.digits < 0 ? -number.digits : number.digits;
    if (shift < -MAX_DIGITS) {
        size = 0;
    } else if (shift < 0) {
        int64_t unit = reel_power_of_ten((uint32_t)-shift);
        size = (size + unit / 2) / unit;
    }
    for (; shift > 0; shift--) {
        if (size > REEL_MAX_MAGNITUDE / 10)
            return false;
        size *= 10;
    }
    *value = number.digits < 0 ? -size : size;
    return true;
}
