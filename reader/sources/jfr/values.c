#include "reader/sources/jfr/values.h"

enum {
    MAX_NESTING = 16
};

/* It recurses up to MAX_NESTING times. Every value takes a byte or fails the cursor, so the work
 * follows the input's length. */
// NOLINTBEGIN(misc-no-recursion)
static void skip_value(reel_cursor *cursor, const reel_jfr_type *type, unsigned depth);

static void skip_field(reel_cursor *cursor, const reel_jfr_field *field, unsigned depth) {
    size_t count = field->is_array ? reel_jfr_take_count(cursor) : 1;
    for (; count && !cursor->failed; count--) {
        if (field->is_pooled)
            (void)reel_jfr_take_number(cursor);
        else
            skip_value(cursor, field->type, depth + 1);
    }
}

static void skip_struct(reel_cursor *cursor, const reel_jfr_type *type, unsigned depth) {
    if (!type->field_count || depth == MAX_NESTING)
        (void)reel_cursor_fail(cursor);
    for (size_t i = 0; i < type->field_count && !cursor->failed; i++) {
        if (type->fields[i].is_number)
            (void)reel_jfr_take_number(cursor);
        else
            skip_field(cursor, &type->fields[i], depth);
    }
}

static void skip_value(reel_cursor *cursor, const reel_jfr_type *type, unsigned depth) {
    static const uint8_t widths[] = {[JFR_BYTE] = 1, [JFR_FLOAT] = 4, [JFR_DOUBLE] = 8};
    if (!type)
        (void)reel_cursor_fail(cursor);
    else if (type->storage == JFR_STRUCT)
        skip_struct(cursor, type, depth);
    else if (type->storage == JFR_NUMBER)
        (void)reel_jfr_take_number(cursor);
    else if (type->storage == JFR_STRING)
        (void)reel_jfr_take_string(cursor);
    else
        (void)reel_take_bytes(cursor, widths[type->storage]);
}
// NOLINTEND(misc-no-recursion)

void reel_jfr_skip_value(reel_cursor *cursor, const reel_jfr_type *type) {
    skip_value(cursor, type, 0);
}

static uint64_t take_other_field(reel_cursor *cursor, const uint8_t *chunk,
                                 const reel_jfr_field *field) {
    if (!field->is_array && field->type && field->type->storage == JFR_BYTE)
        return reel_take_byte(cursor);
    uint64_t start = (uint64_t)(cursor->at - chunk);
    skip_field(cursor, field, 0);
    return start;
}

void reel_jfr_take_record(reel_cursor *cursor, const uint8_t *chunk, const reel_jfr_type *type,
                          reel_jfr_record *record) {
    const reel_jfr_field *field = type->fields;
    for (size_t left = type->field_count; left && !cursor->failed; left--, field++)
        record->fields[field->role] = field->is_number ? reel_jfr_take_number(cursor)
                                                       : take_other_field(cursor, chunk, field);
    record->type = cursor->failed ? NULL : type;
}
