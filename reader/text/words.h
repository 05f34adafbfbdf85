/* Taking a line of text apart. Locales play no part. */
#ifndef REEL_WORDS_H
#define REEL_WORDS_H

#include "format/base/text.h"

static inline bool reel_is_space(char character) {
    return character == ' ' || character == '\t' || character == '\r' || character == '\n';
}

static inline bool reel_is_digit(char character) {
    return character >= '0' && character <= '9';
}

static inline reel_string reel_after(reel_string text, size_t from) {
    return reel_slice(text, from, text.length);
}

/* All of the text if it is shorter. */
static inline reel_string reel_first_bytes(reel_string text, size_t most) {
    return reel_slice(text, 0, text.length < most ? text.length : most);
}

static inline reel_string reel_last_bytes(reel_string text, size_t most) {
    return reel_after(text, text.length < most ? 0 : text.length - most);
}

static inline reel_string reel_trim_end(reel_string text) {
    while (text.length && reel_is_space(text.data[text.length - 1]))
        text.length--;
    return text;
}

static inline reel_string reel_trim(reel_string text) {
    size_t start = 0;
    while (start < text.length && reel_is_space(text.data[start]))
        start++;
    return reel_trim_end(reel_after(text, start));
}

/* The position of the first or last `wanted`, or text.length if there is none. */
static inline size_t reel_first_of(reel_string text, char wanted) {
    const char *found = memchr(text.data, wanted, text.length);
    return found ? (size_t)(found - text.data) : text.length;
}
size_t reel_last_of(reel_string text, char wanted);

/* These shorten `*text` if it starts or ends so, and say whether it did. */
bool reel_strip_start(reel_string *text, const char *start);
bool reel_strip_end(reel_string *text, const char *end);

/* Removes and returns what lies before the first `separator`, or all of the text. */
reel_string reel_take_until(reel_string *text, char separator);
/* Remove and return a run of non-spaces, which is empty once none is left. */
reel_string reel_take_word(reel_string *text);
reel_string reel_take_last_word(reel_string *text);

/* Splits "head (inside)", where `inside` may hold balanced parentheses. */
bool reel_split_parenthesis(reel_string text, reel_string *head, reel_string *inside);

/* Whether the text is not empty and has only characters of `allowed`. */
bool reel_consists_of(reel_string text, const char *allowed);

/* By its ending, or by the angle brackets of one such as <frozen runpy>. */
bool reel_is_python_file(reel_string file);

/* One to sixteen hexadecimal digits. */
bool reel_parse_hex(reel_string text, uint64_t *value);
/* Digits only, up to INT32_MAX. */
bool reel_parse_line_number(reel_string text, int32_t *line);
/* The digits that a decimal number has after its point, trailing zeros aside. */
size_t reel_count_decimals(reel_string number);

/* value / 10^decimals, for a value >= 0. What rounding gains or loses is carried to the next call
 * in `*remainder`, so that the sum stays right. */
int64_t reel_round_carrying(int64_t *remainder, int64_t value, uint32_t decimals);

/* Digits as a number is printed, with no zero before them. */
static inline bool reel_is_plain_number(reel_string digits) {
    return reel_consists_of(digits, "0123456789") && (digits.length == 1 || *digits.data != '0');
}

#endif
