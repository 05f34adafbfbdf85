#include "reader/sources/pprof/wire.h"

bool reel_take_field(reel_cursor *message, reel_field *field) {
    if (!reel_cursor_left(message))
        return false;
    uint64_t tag = reel_take_varint(message);
    *field = (reel_field){.number = tag >> 3, .type = tag & 7, .bytes = {"", 0}};
    if (field->type == PPROF_VARINT)
        field->value = reel_take_varint(message);
    else if (field->type == PPROF_BYTES)
        field->bytes = reel_take_bytes(message, reel_take_varint(message));
    else if (field->type == PPROF_FIXED64 || field->type == PPROF_FIXED32)
        field->value = reel_take_fixed(message, field->type == PPROF_FIXED64 ? 8 : 4, false);
    else
        (void)reel_cursor_fail(message);
    if (!field->number)
        (void)reel_cursor_fail(message);
    return !message->failed;
}

void reel_keep_number(reel_numbers *numbers, const reel_field *field) {
    if (field->number < REEL_COUNT(numbers->standard))
        numbers->standard[field->number] = field->value;
    else if (field->number - PPROF_OWN < REEL_COUNT(numbers->own))
        numbers->own[field->number - PPROF_OWN] = field->value;
}

bool reel_read_numbers(reel_string message, reel_numbers *numbers) {
    *numbers = (reel_numbers){0};
    reel_cursor cursor = reel_open_message(message);
    for (reel_field field; reel_take_field(&cursor, &field);)
        reel_keep_number(numbers, &field);
    return !cursor.failed;
}
