#include "reader/sources/mojo/events.h"

#include "format/base/limits.h"
#include "format/io/cursor.h"
#include "reader/text/words.h"

enum {
    NEWEST_VERSION = 4,
    MAX_NUMBERS_BYTES = 1 + 7 * 11, /* of an event */
    MAX_EVENT_BYTES = 2 * REEL_MAX_NAME_BYTES
};

typedef struct {
    uint8_t numbers, texts;
} event_shape;

static event_shape shape_of(uint8_t type, int64_t version) {
    static const event_shape shapes[MOJO_EVENT_TYPES] = {[MOJO_METADATA] = {0, 2},
                                                         [MOJO_STACK] = {2, 1},
                                                         [MOJO_FRAME] = {7, 0},
                                                         [MOJO_FRAME_REFERENCE] = {1, 0},
                                                         [MOJO_KERNEL_FRAME] = {0, 1},
                                                         [MOJO_TIME] = {1, 0},
                                                         [MOJO_MEMORY] = {1, 0},
                                                         [MOJO_STRING] = {1, 1},
                                                         [MOJO_STRING_REFERENCE] = {1, 0},
                                                         [MOJO_TASK_STACK] = {2, 0},
                                                         [MOJO_TASK_WAITER] = {2, 0}};
    if (type == MOJO_HEADER)
        return (event_shape){1, 0};
    if (type == MOJO_FRAME && version < 2)
        return (event_shape){4, 0};
    if (type == MOJO_STACK && version < 3)
        return (event_shape){1, 1};
    return shapes[type];
}

/* The first byte has six bits and the sign, and LEB128 has the rest. Keys use all 64 bits. */
static int64_t take_number(reel_cursor *cursor) {
    uint8_t first = reel_take_byte(cursor);
    uint64_t magnitude = first & 0x3fU;
    if (first & 0x80)
        magnitude |= reel_take_varint(cursor) << 6;
    return (int64_t)(first & 0x40 ? -magnitude : magnitude);
}

static reel_string take_text(reel_cursor *cursor) {
    reel_string rest = {(const char *)cursor->at, reel_cursor_left(cursor)};
    reel_string text = reel_take_bytes(cursor, reel_first_of(rest, '\0'));
    (void)reel_take_byte(cursor);
    return text;
}

reel_status reel_mojo_peek(const reel_input *input, int64_t version, reel_mojo_event *event,
                           reel_error *error) {
    *event = (reel_mojo_event){.offset = input->offset};
    if (!input->length)
        return REEL_OK;
    reel_string window = reel_first_bytes(reel_input_text(input), MAX_EVENT_BYTES);
    reel_cursor cursor = reel_cursor_over(window.data, window.length);
    uint8_t type = reel_take_byte(&cursor);
    bool is_header =
        type == MOJO_HEADER && (window.length < 3 || reel_starts_with(window, REEL_MOJO_MAGIC));
    if (is_header)
        (void)reel_take_bytes(&cursor, 2);
    else if (!version)
        return reel_fail(error, REEL_ERROR_FORMAT, "this does not start as MOJO does");
    else if (!type || type >= MOJO_EVENT_TYPES)
        return reel_fail_at(error, REEL_ERROR_DAMAGED, input->offset,
                            "MOJO has no event of type %u", type);
    event_shape shape = shape_of(type, version);
    for (size_t i = 0; i < shape.numbers; i++)
        event->numbers[i] = take_number(&cursor);
    if (cursor.failed && window.length > MAX_NUMBERS_BYTES)
        return reel_fail_at(error, REEL_ERROR_DAMAGED, input->offset, "a MOJO number is too long");
    for (size_t i = 0; i < shape.texts; i++)
        event->texts[i] = take_text(&cursor);
    if (cursor.failed && window.length == MAX_EVENT_BYTES)
        return reel_fail_at(error, REEL_ERROR_DAMAGED, input->offset,
                            "a MOJO event passes the limit of 2 MiB");
    if (cursor.failed)
        return REEL_OK;
    if (is_header && (event->numbers[0] < 1 || event->numbers[0] > NEWEST_VERSION))
        return reel_fail_at(error, REEL_ERROR_NEWER, input->offset,
                            "this is MOJO version %lld, and stackreel reads 1 to %d; "
                            "`mojo2austin` makes it readable",
                            (long long)event->numbers[0], NEWEST_VERSION);
    event->type = (reel_mojo_type)type;
    event->length = window.length - reel_cursor_left(&cursor);
    return REEL_OK;
}
