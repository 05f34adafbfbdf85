/* The numeric fields of one of pprof's small messages, by number. Absent ones are 0. */
#ifndef REEL_PPROF_NUMBERS_H
#define REEL_PPROF_NUMBERS_H

#include "format/io/protobuf.h"
#include "format/layout/pprof.h"

typedef struct {
    uint64_t standard[16];
    uint64_t own[4];
} reel_numbers;

/* Adds the field if it is one of them. */
static inline void reel_keep_number(reel_numbers *numbers, const reel_field *field) {
    if (field->number < REEL_COUNT(numbers->standard))
        numbers->standard[field->number] = field->value;
    else if (field->number - PPROF_OWN < REEL_COUNT(numbers->own))
        numbers->own[field->number - PPROF_OWN] = field->value;
}

/* False on damage. */
static inline bool reel_read_numbers(reel_string message, reel_numbers *numbers) {
    *numbers = (reel_numbers){0};
    reel_cursor cursor = reel_open_message(message);
    for (reel_field field; reel_take_field(&cursor, &field);)
        reel_keep_number(numbers, &field);
    return !cursor.failed;
}

/* The same for the fields below `count` alone, which is quicker. */
static inline bool reel_read_first_numbers(reel_string message, uint64_t *values, size_t count) {
    memset(values, 0, count * sizeof *values);
    reel_cursor cursor = reel_open_message(message);
    for (reel_field field; reel_take_field(&cursor, &field);)
        if (field.number < count)
            values[field.number] = field.value;
    return !cursor.failed;
}

static inline uint64_t reel_number(const reel_numbers *numbers, unsigned field) {
    return field < PPROF_OWN ? numbers->standard[field] : numbers->own[field - PPROF_OWN];
}

#endif
