/* JFR's integers and strings. */
#ifndef REEL_JFR_ENCODING_H
#define REEL_JFR_ENCODING_H

#include "format/io/buffer.h"
#include "format/io/cursor.h"

/* LEB128, except that a ninth byte is the last and gives all its eight bits. */
static inline uint64_t reel_jfr_take_number(reel_cursor *cursor) {
    const uint8_t *at = cursor->at;
    uint64_t value = 0;
    for (unsigned shift = 0; at < cursor->end; shift += 7) {
        uint64_t byte = *at++;
        if (byte < 0x80 || shift == 56) {
            cursor->at = at;
            return value | byte << shift;
        }
        value |= (byte & 0x7f) << shift;
    }
    return reel_cursor_fail(cursor);
}

/* A number of items that take a byte or more each. */
static inline size_t reel_jfr_take_count(reel_cursor *cursor) {
    uint64_t count = reel_jfr_take_number(cursor);
    return (size_t)(count <= reel_cursor_left(cursor) ? count : reel_cursor_fail(cursor));
}

typedef enum {
    JFR_STRING_NULL,
    JFR_STRING_EMPTY,
    JFR_STRING_POOLED,
    JFR_STRING_UTF8,
    JFR_STRING_UTF16, /* each unit as a number */
    JFR_STRING_LATIN1
} reel_jfr_string_form;

typedef struct {
    reel_jfr_string_form form;
    reel_string bytes; /* as stored, which for ASCII is the text in every form */
    uint64_t key;      /* of a pooled one */
} reel_jfr_string;

reel_jfr_string reel_jfr_take_string(reel_cursor *cursor);

/* Appends one that is not pooled, as UTF-8. */
void reel_jfr_put_string(reel_buffer *out, reel_jfr_string string);

#endif
