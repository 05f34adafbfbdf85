#include "reader/sources/pprof/file.h"

#include "reader/text/scanner.h"

enum {
    CONVINCING_FIELDS = 8 /* after so many good ones, a bad one is damage */
};

static bool fits_profile(const reel_field *field) {
    if (field->number <= PPROF_STRING || field->number == PPROF_PERIOD_TYPE)
        return field->type == REEL_WIRE_BYTES;
    return field->number == PPROF_COMMENT ||
           (field->type == REEL_WIRE_VARINT &&
            (field->number <= PPROF_DOC_URL || field->number >= PPROF_OWN));
}

/* Text has no bytes as low as the tags and indexes inside a profile's messages. */
static bool is_convincing(const reel_field *field) {
    reel_numbers numbers;
    if (field->number == PPROF_STRING)
        return !field->bytes.length;
    return field->bytes.length &&
           (*field->bytes.data == '\b' || *field->bytes.data == '\x10' ||
            field->number == PPROF_SAMPLE) &&
           reel_read_numbers(field->bytes, &numbers) && (uint8_t)*field->bytes.data < ' ';
}

int reel_pprof_sniff(reel_string start) {
    reel_cursor cursor = reel_open_message(start);
    size_t convincing = 0;
    reel_field field = {.number = PPROF_STRING, .type = REEL_WIRE_BYTES};
    while (convincing < CONVINCING_FIELDS && reel_take_field(&cursor, &field) &&
           fits_profile(&field))
        convincing += is_convincing(&field);
    return convincing >= 2 && field.number && fits_profile(&field) ? 85 : 0;
}

reel_status reel_pprof_damaged(const reel_pprof_file *file, reel_string message, const char *what,
                               const char *cause, reel_error *error) {
    return reel_fail_at(error, REEL_ERROR_DAMAGED, (uint64_t)(message.data - file->bytes.data),
                        "a pprof %s is damaged: %s", what, cause);
}

reel_status reel_pprof_concatenated(reel_error *error) {
    return reel_fail(error, REEL_ERROR_FORMAT,
                     "this is several pprof profiles, concatenated; name the files as separate "
                     "inputs, which merges them");
}

bool reel_pprof_find(reel_pprof_ids *ids, uint64_t id, uint32_t *position) {
    /* Writers nearly always count from 1. */
    if (id - 1 < ids->count && ids->items[id - 1] == id) {
        *position = (uint32_t)(id - 1);
        return true;
    }
    size_t count = ids->count;
    return REEL_INTERN(*ids, &id, position) && *position < count;
}

/* Damage is left for the reading of the samples to report. */
static void survey_sample(reel_pprof_file *file, reel_string sample) {
    reel_cursor cursor = reel_open_message(sample);
    size_t column = 0;
    for (reel_field field; reel_take_field(&cursor, &field);) {
        reel_repeated values = reel_open_repeated(&field);
        file->has_labels = file->has_labels || field.number == PPROF_SAMPLE_LABEL;
        for (uint64_t value = 0; field.number == PPROF_SAMPLE_VALUE && column < REEL_MAX_METRICS &&
                                 reel_take_repeated(&values, &value);
             column++)
            file->has_negative[column] = file->has_negative[column] || value > INT64_MAX;
    }
}

static reel_status survey_field(reel_pprof_file *file, const reel_field *field, reel_error *error) {
    reel_tables *tables = &file->source->tables;
    if (field->number == PPROF_SAMPLE)
        survey_sample(file, field->bytes);
    if (field->number == PPROF_TIME_NANOS && reel_number(&file->numbers, PPROF_TIME_NANOS))
        return reel_pprof_concatenated(error);
    reel_keep_number(&file->numbers, field);
    if (field->number != PPROF_STRING)
        return REEL_OK;
    if (!REEL_PUSH(file->strings, reel_add_string(tables, field->bytes)))
        return reel_fail_memory(error);
    REEL_TRY(reel_tables_check(tables, error));
    return reel_check_memory(reel_tables_bytes(tables) + (uint64_t)file->strings.count * 4,
                             file->source->options->max_memory, error);
}

reel_status reel_pprof_survey(reel_pprof_file *file, reel_source *source, reel_error *error) {
    file->source = source;
    file->bytes = reel_input_text(source->input);
    reel_cursor cursor = reel_open_message(file->bytes);
    while (reel_cursor_left(&cursor)) {
        reel_string place = {(const char *)cursor.at, 0};
        reel_field field;
        if (!reel_take_field(&cursor, &field))
            return reel_pprof_damaged(file, place, "field", "it is cut short, or is none", error);
        if (field.number <= PPROF_DOC_URL && !fits_profile(&field))
            return reel_pprof_damaged(file, place, "field", "it has the wrong type", error);
        REEL_TRY(survey_field(file, &field, error));
    }
    if (!file->strings.count || file->strings.items[0])
        return reel_fail_at(error, REEL_ERROR_DAMAGED, file->bytes.length,
                            "the pprof profile has no string table, so it may be cut short");
    return REEL_OK;
}

void reel_pprof_file_free(reel_pprof_file *file) {
    free(file->strings.items);
    REEL_SET_FREE(file->location_ids);
    free(file->locations.items);
    free(file->frames.items);
}
