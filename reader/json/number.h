/* JSON's numbers, kept in decimal so that times and weights stay exact. */
#ifndef REEL_JSON_NUMBER_H
#define REEL_JSON_NUMBER_H

#include "format/base/error.h"

/* Stands for null, and for a value that is left out. */
#define REEL_JSON_NULL INT64_MIN

/* digits x 10^exponent. There are at most 18 digits, and a whole number that fits has exponent 0.
 */
typedef struct {
    int64_t digits;
    int32_t exponent;
} reel_json_number;

reel_json_number reel_json_parse_any_number(reel_string text);

/* The text must be a valid JSON number. */
static inline reel_json_number reel_json_parse_number(reel_string text) {
    int64_t digits = 0;
    if (REEL_UNLIKELY(text.length > 18))
        return reel_json_parse_any_number(text);
    for (size_t at = 0; at < text.length; at++) {
        unsigned digit = (unsigned)(text.data[at] - '0');
        if (REEL_UNLIKELY(digit > 9))
            return reel_json_parse_any_number(text);
        digits = digits * 10 + digit;
    }
    return (reel_json_number){digits, 0};
}

static inline double reel_json_approximate(reel_json_number number) {
    double value = (double)number.digits;
    for (int32_t left = number.exponent; left; left += left < 0 ? 1 : -1)
        value *= left < 0 ? 0.1 : 10;
    return value;
}

/* The number x 10^decimals, rounded. False if that passes REEL_MAX_MAGNITUDE. */
bool reel_json_scale(reel_json_number number, uint32_t decimals, int64_t *value);

#endif
