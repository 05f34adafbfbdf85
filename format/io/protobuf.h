/* The wire format of protocol buffers. Damage and failure are remembered in cursor or buffer. */
#ifndef REEL_PROTOBUF_H
#define REEL_PROTOBUF_H

#include "format/io/buffer.h"
#include "format/io/cursor.h"

typedef enum {
    REEL_WIRE_VARINT = 0,
    REEL_WIRE_FIXED64 = 1,
    REEL_WIRE_BYTES = 2,
    REEL_WIRE_FIXED32 = 5
} reel_wire_type;

/* ---- Reading ---- */

typedef struct {
    uint64_t number;
    unsigned type;     /* a reel_wire_type */
    uint64_t value;    /* 0 for bytes */
    reel_string bytes; /* empty for a number */
} reel_field;

static inline reel_cursor reel_open_message(reel_string bytes) {
    return reel_cursor_over(bytes.data, bytes.length);
}

/* False at the end of the message, and on damage. Always inlined, so that the cursor and the field
 * stay in registers. */
__attribute__((always_inline)) static inline bool reel_take_field(reel_cursor *message,
                                                                  reel_field *field) {
    if (!reel_cursor_left(message))
        return false;
    uint64_t tag = reel_take_varint(message);
    *field = (reel_field){.number = tag >> 3, .type = tag & 7, .bytes = {"", 0}};
    if (field->type == REEL_WIRE_VARINT)
        field->value = reel_take_varint(message);
    else if (field->type == REEL_WIRE_BYTES)
        field->bytes = reel_take_bytes(message, reel_take_varint(message));
    else if (field->type == REEL_WIRE_FIXED64)
        field->value = reel_take_fixed(message, 8, false);
    else if (field->type == REEL_WIRE_FIXED32)
        field->value = reel_take_fixed(message, 4, false);
    else
        (void)reel_cursor_fail(message);
    if (!field->number)
        (void)reel_cursor_fail(message);
    return !message->failed;
}

/* The values of one occurrence of a repeated number, be it packed or not. */
typedef struct {
    reel_cursor packed;
    uint64_t single;
    bool has_single;
} reel_repeated;

static inline reel_repeated reel_open_repeated(const reel_field *field) {
    return (reel_repeated){reel_open_message(field->bytes), field->value,
                           field->type != REEL_WIRE_BYTES};
}

static inline bool reel_take_repeated(reel_repeated *values, uint64_t *value) {
    if (values->has_single) {
        values->has_single = false;
        *value = values->single;
        return true;
    }
    if (!reel_cursor_left(&values->packed))
        return false;
    *value = reel_take_varint(&values->packed);
    return !values->packed.failed;
}

/* ---- Writing ---- */

/* 0 is every number's default, and is left out. */
static inline void reel_put_number_field(reel_buffer *out, unsigned field, uint64_t value) {
    if (!value)
        return;
    reel_put_varint(out, field << 3 | REEL_WIRE_VARINT);
    reel_put_varint(out, value);
}

static inline void reel_put_bytes_field(reel_buffer *out, unsigned field, reel_string bytes) {
    reel_put_varint(out, field << 3 | REEL_WIRE_BYTES);
    reel_put_varint(out, bytes.length);
    reel_put_string(out, bytes);
}

/* Moves a finished message, or packed numbers, into the message around it. */
static inline void reel_put_message(reel_buffer *out, unsigned field, reel_buffer *message) {
    reel_put_bytes_field(out, field, reel_buffer_text(message));
    message->length = 0;
}

#endif
