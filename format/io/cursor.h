/* Bounds-checked reading of bytes. A failed read gives 0 and sets `failed`, which stays set. */
#ifndef REEL_CURSOR_H
#define REEL_CURSOR_H

#include <string.h>

#include "format/base/error.h"

typedef struct {
    const uint8_t *at, *end;
    bool failed;
} reel_cursor;

static inline reel_cursor reel_cursor_over(const void *bytes, size_t length) {
    return (reel_cursor){bytes, (const uint8_t *)bytes + length, false};
}

static inline size_t reel_cursor_left(const reel_cursor *cursor) {
    return (size_t)(cursor->end - cursor->at);
}

static inline uint64_t reel_cursor_fail(reel_cursor *cursor) {
    cursor->at = cursor->end;
    cursor->failed = true;
    return 0;
}

/* An unsigned integer of `width` bytes. Compilers reduce this to a load. */
static inline uint64_t reel_load(const uint8_t *bytes, size_t width, bool big_endian) {
    uint64_t value = 0;
    memcpy(&value, bytes, width);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    value = __builtin_bswap64(value);
#endif
    return big_endian ? __builtin_bswap64(value) >> (64 - 8 * width) : value;
}

static inline double reel_double_from_bits(uint64_t bits) {
    double value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline reel_string reel_take_bytes(reel_cursor *cursor, uint64_t length) {
    if (REEL_UNLIKELY(length > reel_cursor_left(cursor)))
        return (reel_string){"", (size_t)reel_cursor_fail(cursor)};
    cursor->at += length;
    return (reel_string){(const char *)cursor->at - length, (size_t)length};
}

static inline uint64_t reel_take_fixed(reel_cursor *cursor, size_t width, bool big_endian) {
    if (REEL_UNLIKELY(width > reel_cursor_left(cursor)))
        return reel_cursor_fail(cursor);
    cursor->at += width;
    return reel_load(cursor->at - width, width, big_endian);
}

static inline uint8_t reel_take_byte(reel_cursor *cursor) {
    return (uint8_t)reel_take_fixed(cursor, 1, false);
}

/* Unsigned LEB128, of at most ten bytes. */
static inline uint64_t reel_take_varint(reel_cursor *cursor) {
    if (!REEL_UNLIKELY(cursor->at == cursor->end || *cursor->at >= 0x80))
        return *cursor->at++;
    uint64_t value = 0;
    for (unsigned shift = 0; shift < 64 && cursor->at < cursor->end; shift += 7) {
        uint8_t byte = *cursor->at++;
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return value;
    }
    return reel_cursor_fail(cursor);
}

static inline int64_t reel_unzigzag(uint64_t value) {
    return (int64_t)(value >> 1) ^ -(int64_t)(value & 1);
}

static inline int64_t reel_take_signed(reel_cursor *cursor) {
    return reel_unzigzag(reel_take_varint(cursor));
}

#endif
