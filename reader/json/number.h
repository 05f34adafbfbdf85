/* JSON's numbers, kept in decimal so that times and weights stay exact. */
#ifndef REEL_JSON_NUMBER_H
#define REEL_JSON_NUMBER_H

#include "format/io/cursor.h"

/* Stands for null, and for a value that is left out. */
#define REEL_JSON_NULL INT64_MIN

/* digits x 10^exponent. There are at most 18 digits, and a whole number that fits has exponent 0.
 */
typedef struct {
    int64_t digits;
    int32_t exponent;
} reel_json_number;

bool reel_json_is_number(reel_string text);

/* The text must be a valid JSON number. */
reel_json_number reel_json_parse_number(reel_string text);

/* A whole number of one to eight digits, without a branch on its length. Eight bytes must be
 * readable. False if it is a number of another kind. */
static inline bool reel_json_parse_digits(const char *text, size_t length, uint32_t *value) {
    uint64_t bytes = reel_load((const uint8_t *)text, 8, false) ^ UINT64_C(0x3030303030303030);
    bytes <<= 64 - 8 * length;
    if (bytes & UINT64_C(0xf0f0f0f0f0f0f0f0)) /* one of + - . e E */
        return false;
    uint64_t pairs = bytes * (10 << 8 | 1) >> 8 & UINT64_C(0x00ff00ff00ff00ff);
    uint64_t fours = pairs * (100 << 16 | 1) >> 16 & UINT64_C(0x0000ffff0000ffff);
    *value = (uint32_t)(fours * (UINT64_C(10000) << 32 | 1) >> 32);
    return true;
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
