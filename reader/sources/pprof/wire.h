/* Reading protocol buffers. Damage sets the cursor's `failed`. */
#ifndef REEL_PPROF_WIRE_H
#define REEL_PPROF_WIRE_H

#include "format/base/array.h"
#include "format/io/cursor.h"
#include "format/layout/pprof.h"

typedef struct {
    uint64_t number;
    unsigned type;     /* PPROF_VARINT and its like */
    uint64_t value;    /* 0 for bytes */
    reel_string bytes; /* empty for a number */
} reel_field;

/* False at the end of the message, and on damage. */
bool reel_take_field(reel_cursor *message, reel_field *field);

static inline reel_cursor reel_open_message(reel_string bytes) {
    return reel_cursor_over(bytes.data, bytes.length);
}

/* The numeric fields of a small message, by number. Absent ones are 0. */
typedef struct {
    uint64_t standard[16];
    uint64_t own[4];
} reel_numbers;

/* Adds the field if it is one of them. */
void reel_keep_number(reel_numbers *numbers, const reel_field *field);
/* False on damage. */
bool reel_read_numbers(reel_string message, reel_numbers *numbers);

static inline uint64_t reel_number(const reel_numbers *numbers, unsigned field) {
    return field < PPROF_OWN ? numbers->standard[field] : numbers->own[field - PPROF_OWN];
}

/* The values of one occurrence of a repeated number, be it packed or not. */
typedef struct {
    reel_cursor packed;
    uint64_t single;
    bool has_single;
} reel_repeated;

static inline reel_repeated reel_open_repeated(const reel_field *field) {
    return (reel_repeated){reel_open_message(field->bytes), field->value,
                           field->type != PPROF_BYTES};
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

#endif
