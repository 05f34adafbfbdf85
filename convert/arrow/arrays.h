/* Arrow's schemas and arrays, in memory that their consumer frees. */
#ifndef REEL_ARROW_ARRAYS_H
#define REEL_ARROW_ARRAYS_H

#include <stackreel/arrow.h>

#include "format/io/buffer.h"

typedef struct reel_field {
    const char *name;
    const char *format; /* Arrow's spelling of the type */
    const char *unit;   /* optional: goes into the field's metadata */
    const struct reel_field *children;
    size_t child_count;
    bool is_required;
    bool has_dictionary; /* it holds 32-bit indices of strings */
} reel_field;

/* Both leave nothing to release when memory runs out. */
bool reel_arrow_schema(const reel_field *field, struct ArrowSchema *schema);
/* An empty array of the field's shape, to fill and then seal. */
bool reel_arrow_array(const reel_field *field, struct ArrowArray *array);

enum {
    REEL_ARROW_VALIDITY,
    REEL_ARROW_VALUES, /* or offsets, which start with their 0 */
    REEL_ARROW_TEXT
};

static inline reel_buffer *reel_arrow_buffer(struct ArrowArray *array, size_t index) {
    return (reel_buffer *)array->private_data + index;
}

/* Room for `count` more values of `width` bytes, which count as written; NULL on failure. */
void *reel_arrow_extend(struct ArrowArray *array, size_t count, size_t width);

/* Marks one of the array's `length` values as null. */
void reel_arrow_set_null(struct ArrowArray *array, size_t index);

/* Appends the offset at which a string, list or map ends. */
static inline void reel_arrow_end_item(struct ArrowArray *array, size_t end) {
    reel_buffer *offsets = reel_arrow_buffer(array, REEL_ARROW_VALUES);
    offsets->failed |= end > INT32_MAX;
    reel_put(offsets, &(int32_t){(int32_t)end}, sizeof(int32_t));
    array->length++;
}

static inline void reel_arrow_put_string(struct ArrowArray *array, reel_string text) {
    reel_buffer *bytes = reel_arrow_buffer(array, REEL_ARROW_TEXT);
    reel_put_string(bytes, text);
    reel_arrow_end_item(array, bytes->length);
}

/* Makes a filled array ready for its consumer. False if memory ran out on the way. */
bool reel_arrow_seal(struct ArrowArray *array);

#endif
