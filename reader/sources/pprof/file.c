#include "reader/sources/pprof/file.h"

#include "reader/text/scanner.h"

enum {
    TYPICAL_FIELDS = 8,      /* after so many good ones, a bad one is damage */
    MAX_UNKNOWN_FIELDS = 64, /* before those: text reads as a long run of them */
    MAX_COMMENTS = 1 << 14,
    ENTRY_BYTES = 64, /* roughly, of what is kept for a mapping, function or location */
    FIELDS_BETWEEN_CHECKS = 1024
};

static bool is_known(const reel_field *field) {
    return field->number <= PPROF_DOC_URL;
}

static bool fits_profile(const reel_field *field) {
    if (field->number <= PPROF_STRING || field->number == PPROF_PERIOD_TYPE)
        return field->type == REEL_WIRE_BYTES;
    return !is_known(field) || field->number == PPROF_COMMENT || field->type == REEL_WIRE_VARINT;
}

/* Text has no bytes as low as the tags and indexes inside a profile's messages. */
static bool is_typical(const reel_field *field) {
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
    size_t typical = 0;
    size_t unknown = 0;
    reel_field field = {.number = PPROF_STRING, .type = REEL_WIRE_BYTES};
    while (typical < TYPICAL_FIELDS && unknown < MAX_UNKNOWN_FIELDS &&
           reel_take_field(&cursor, &field) && fits_profile(&field)) {
        typical += is_known(&field) && is_typical(&field);
        unknown += !is_known(&field);
    }
    if (typical == TYPICAL_FIELDS)
        return 100;
    bool is_cut_or_whole = !cursor.failed || (field.number && is_known(&field));
    return typical >= 2 && is_cut_or_whole && fits_profile(&field) ? 85 : 0;
}

reel_status reel_pprof_damaged(const reel_pprof_file *file, reel_string message, const char *what,
                               const char *cause, reel_error *error) {
    return reel_fail_at(error, REEL_ERROR_DAMAGED, (uint64_t)(message.data - file->bytes.data),
                        "a pprof %s is damaged: %s", what, cause);
}

static reel_status concatenated(reel_error *error) {
    return reel_fail(error, REEL_ERROR_FORMAT,
                     "this is several pprof profiles, concatenated; name the files as separate "
                     "inputs, which merges them");
}

bool reel_pprof_find_other(reel_pprof_ids *ids, uint64_t id, uint32_t *position) {
    uint32_t hash = 0;
    const reel_slot *slot =
        ids->others.count
            ? reel_set_probe(ids->others.items, &ids->others.index, &id, sizeof id, &hash)
            : NULL;
    if (!slot || !slot->id_plus_one)
        return false;
    *position = (uint32_t)ids->counted + slot->id_plus_one - 1;
    return true;
}

reel_status reel_pprof_add_other_id(const reel_pprof_file *file, reel_pprof_ids *ids, uint64_t id,
                                    reel_string message, const char *what, reel_error *error) {
    uint32_t position = 0;
    if (!id)
        return reel_pprof_damaged(file, message, what, "it has the id 0, which pprof forbids",
                                  error);
    if (reel_pprof_find(ids, id, &position))
        return file->has_second_empty_string
                   ? concatenated(error)
                   : reel_pprof_damaged(file, message, what, "an earlier one has the same id",
                                        error);
    /* With room for one more, so that no look-up can fail for want of memory. */
    return REEL_INTERN(ids->others, &id, &position) && reel_index_prepare(&ids->others.index)
               ? REEL_OK
               : reel_fail_memory(error);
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
            file->value_bits[column] |= value;
    }
}

static bool survey_string(reel_pprof_file *file, reel_string text) {
    if (text.length > REEL_MAX_NAME_BYTES)
        (void)reel_tables_fail(&file->source->tables, REEL_TABLES_NAME_TOO_LONG);
    file->has_second_empty_string |= !text.length && file->strings.count;
    return REEL_PUSH(file->strings, (reel_pprof_text){text.data, (uint32_t)text.length, 0});
}

static bool survey_comments(reel_pprof_file *file, const reel_field *field) {
    reel_repeated indexes = reel_open_repeated(field);
    for (uint64_t index = 0;
         file->comments.count < MAX_COMMENTS && reel_take_repeated(&indexes, &index);)
        if (!REEL_PUSH(file->comments, index))
            return false;
    return true;
}

/* False when memory runs out. */
static bool survey_field(reel_pprof_file *file, const reel_field *field) {
    switch (field->number) {
    case PPROF_SAMPLE_TYPE:
        return REEL_PUSH(file->sample_types, field->bytes);
    case PPROF_SAMPLE:
        file->sample_count++;
        file->sample_bytes += field->bytes.length;
        survey_sample(file, field->bytes);
        return true;
    case PPROF_MAPPING:
        return REEL_PUSH(file->mapping_messages, field->bytes);
    case PPROF_LOCATION:
        return REEL_PUSH(file->location_messages, field->bytes);
    case PPROF_FUNCTION:
        return REEL_PUSH(file->function_messages, field->bytes);
    case PPROF_STRING:
        return survey_string(file, field->bytes);
    case PPROF_PERIOD_TYPE:
        file->period_type = field->bytes;
        return true;
    case PPROF_COMMENT:
        return survey_comments(file, field);
    default:
        reel_keep_number(&file->numbers, field);
        return true;
    }
}

reel_status reel_pprof_check_size(const reel_pprof_file *file, reel_error *error) {
    reel_tables *tables = &file->source->tables;
    uint64_t entries = (uint64_t)file->sample_types.count + file->mapping_messages.count +
                       file->function_messages.count + file->location_messages.count;
    if (entries >= REEL_MAX_ENTRIES || file->strings.count >= REEL_MAX_ENTRIES)
        (void)reel_tables_fail(tables, REEL_TABLES_TOO_MANY_ENTRIES);
    REEL_TRY(reel_tables_check(tables, error));
    return reel_check_memory(reel_tables_bytes(tables) + entries * ENTRY_BYTES +
                                 (uint64_t)file->strings.count * sizeof(reel_pprof_text),
                             file->source->options->max_memory, error);
}

reel_status reel_pprof_survey(reel_pprof_file *file, reel_source *source, reel_error *error) {
    file->source = source;
    file->bytes = reel_input_text(source->input);
    reel_cursor cursor = reel_open_message(file->bytes);
    file->period_type = reel_text("");
    /* A guess, since threads that grow arrays wait for each other. */
    size_t entries = (file->bytes.length < 1 << 17 ? file->bytes.length : 1 << 17) / ENTRY_BYTES;
    if (!REEL_RESERVE(file->strings, 2 * entries) ||
        !REEL_RESERVE(file->function_messages, entries) ||
        !REEL_RESERVE(file->location_messages, 2 * entries))
        return reel_fail_memory(error);
    for (size_t count = 1; reel_cursor_left(&cursor); count++) {
        reel_string place = {(const char *)cursor.at, 0};
        reel_field field;
        if (!reel_take_field(&cursor, &field))
            return reel_pprof_damaged(file, place, "field", "it is cut short, or is none", error);
        if (!fits_profile(&field))
            return reel_pprof_damaged(file, place, "field", "it has the wrong type", error);
        if (field.number == PPROF_TIME_NANOS && reel_number(&file->numbers, PPROF_TIME_NANOS))
            return concatenated(error);
        if (!survey_field(file, &field))
            return reel_fail_memory(error);
        if (count % FIELDS_BETWEEN_CHECKS == 0)
            REEL_TRY(reel_pprof_check_size(file, error));
    }
    REEL_TRY(reel_pprof_check_size(file, error));
    /* With room for all, the tables' strings stay where they are while more are used. */
    if (!REEL_RESERVE(source->tables.strings, file->strings.count + 1))
        return reel_fail_memory(error);
    if (!file->strings.count || file->strings.items[0].length)
        return reel_fail_at(error, REEL_ERROR_DAMAGED, file->bytes.length,
                            "the pprof profile has no string table, so it may be cut short");
    return REEL_OK;
}

void reel_pprof_file_free(reel_pprof_file *file) {
    free(file->strings.items);
    free(file->sample_types.items);
    free(file->mapping_messages.items);
    free(file->function_messages.items);
    free(file->location_messages.items);
    free(file->comments.items);
    REEL_SET_FREE(file->location_ids.others);
    free(file->locations.items);
}
