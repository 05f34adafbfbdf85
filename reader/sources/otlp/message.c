#include "reader/sources/otlp/message.h"

#include "format/base/limits.h"
#include "format/base/text.h"

void reel_otlp_fail(otlp_message *message, const char *cause) {
    if (message->failure.code == REEL_OK)
        (void)reel_fail_at(&message->failure, REEL_ERROR_DAMAGED, message->offset,
                           "the OTLP message that starts here is damaged: %s", cause);
}

static void refuse_earlier(otlp_message *message) {
    if (message->failure.code == REEL_OK)
        (void)reel_fail_at(&message->failure, REEL_ERROR_UNSUPPORTED, message->offset,
                           OTLP_EARLIER_LAYOUT);
}

bool reel_otlp_has_room(otlp_message *message, bool has_room) {
    if (!has_room && message->failure.code == REEL_OK)
        (void)reel_fail_memory(&message->failure);
    return has_room;
}

reel_status reel_otlp_check(const otlp_message *message, reel_error *error) {
    if (message->failure.code != REEL_OK && error)
        *error = message->failure;
    return message->failure.code;
}

static bool take_field(otlp_message *message, reel_cursor *cursor, reel_field *field) {
    bool is_taken = message->failure.code == REEL_OK && reel_take_field(cursor, field);
    if (cursor->failed)
        reel_otlp_fail(message, "a field is cut short");
    return is_taken;
}

bool reel_otlp_take(otlp_message *message, reel_cursor *cursor, unsigned field,
                    reel_string *bytes) {
    for (reel_field found; take_field(message, cursor, &found);) {
        if (found.number == field && found.type == REEL_WIRE_BYTES) {
            *bytes = found.bytes;
            return true;
        }
    }
    return false;
}

otlp_fields reel_otlp_fields(otlp_message *message, reel_string bytes) {
    otlp_fields fields;
    for (size_t i = 0; i < REEL_COUNT(fields.of); i++)
        fields.of[i] = (reel_field){.bytes = {"", 0}};
    reel_cursor cursor = reel_open_message(bytes);
    for (reel_field field; take_field(message, &cursor, &field);)
        if (field.number < REEL_COUNT(fields.of))
            fields.of[field.number] = field;
    return fields;
}

reel_string reel_otlp_entry(otlp_message *message, otlp_table table, uint64_t index) {
    if (index < message->tables[table].count)
        return message->tables[table].items[index];
    if (index)
        reel_otlp_fail(message, "an index is beyond its table");
    return (reel_string){"", 0};
}

const otlp_attribute *reel_otlp_attribute(otlp_message *message, uint64_t index) {
    static const otlp_attribute none = {{"", 0}, {"", 0}, {.bytes = {"", 0}}, OTLP_OTHER_KEY};
    (void)reel_otlp_entry(message, OTLP_ATTRIBUTES, index);
    return index < message->attributes.count ? &message->attributes.items[index] : &none;
}

otlp_value reel_otlp_value(otlp_message *message, reel_string bytes) {
    otlp_value value = {.bytes = {"", 0}};
    reel_cursor cursor = reel_open_message(bytes);
    for (reel_field field; take_field(message, &cursor, &field);) {
        if (field.number == OTLP_VALUE_STRING_INDEX)
            value = (otlp_value){OTLP_VALUE_STRING, 0,
                                 reel_otlp_entry(message, OTLP_STRINGS, field.value)};
        else if (field.number < OTLP_VALUE_STRING_INDEX)
            value = (otlp_value){(otlp_value_type)field.number, field.value, field.bytes};
    }
    return value;
}

static otlp_attribute read_attribute(otlp_message *message, reel_string bytes) {
    otlp_fields fields = reel_otlp_fields(message, bytes);
    otlp_attribute attribute = {
        .key = reel_otlp_entry(message, OTLP_STRINGS, fields.of[OTLP_ATTRIBUTE_KEY].value),
        .unit = reel_otlp_entry(message, OTLP_STRINGS, fields.of[OTLP_ATTRIBUTE_UNIT].value),
        .value = reel_otlp_value(message, fields.of[OTLP_ATTRIBUTE_VALUE].bytes)};
    while (attribute.meaning < OTLP_OTHER_KEY &&
           !reel_equals(attribute.key, reel_otlp_key_text(attribute.meaning)))
        attribute.meaning++;
    return attribute;
}

static void add_numbers(otlp_message *message, const reel_field *field, bool is_fixed,
                        otlp_numbers *numbers) {
    if (field->type != REEL_WIRE_BYTES)
        (void)reel_otlp_has_room(message, REEL_PUSH(*numbers, field->value));
    reel_cursor packed = reel_open_message(field->bytes);
    while (reel_cursor_left(&packed) && message->failure.code == REEL_OK) {
        uint64_t number = is_fixed ? reel_take_fixed(&packed, 8, false) : reel_take_varint(&packed);
        (void)reel_otlp_has_room(message, REEL_PUSH(*numbers, number));
        if (packed.failed)
            reel_otlp_fail(message, "a list of numbers is cut short");
    }
}

void reel_otlp_numbers(otlp_message *message, reel_string bytes, unsigned field,
                       otlp_numbers *numbers) {
    reel_cursor cursor = reel_open_message(bytes);
    numbers->count = 0;
    for (reel_field found; take_field(message, &cursor, &found);)
        if (found.number == field)
            add_numbers(message, &found, false, numbers);
}

/* Before 1.10, a sample had its values where its attributes are now, and those in place of the
 * link. The file names no version, so only what cannot be right gives that away. */
static bool has_values_for_attributes(const otlp_message *message, const otlp_sample *sample) {
    const otlp_numbers *indexes = &sample->attributes;
    for (size_t i = 0; i < indexes->count; i++)
        if (indexes->items[i] && (indexes->items[i] >= message->attributes.count ||
                                  (i && indexes->items[i] == indexes->items[i - 1])))
            return true;
    return indexes->count && !sample->count;
}

bool reel_otlp_take_sample(otlp_message *message, reel_cursor *profile, otlp_sample *sample) {
    reel_string bytes;
    if (!reel_otlp_take(message, profile, OTLP_PROFILE_SAMPLE, &bytes))
        return false;
    sample->stack = sample->link = 0;
    sample->attributes.count = sample->values.count = sample->times.count = 0;
    reel_cursor cursor = reel_open_message(bytes);
    for (reel_field field; take_field(message, &cursor, &field);) {
        if (field.number == OTLP_SAMPLE_STACK)
            sample->stack = field.value;
        else if (field.number == OTLP_SAMPLE_ATTRIBUTE)
            add_numbers(message, &field, false, &sample->attributes);
        else if (field.number == OTLP_SAMPLE_LINK && field.type == REEL_WIRE_BYTES)
            refuse_earlier(message);
        else if (field.number == OTLP_SAMPLE_LINK)
            sample->link = field.value;
        else if (field.number == OTLP_SAMPLE_VALUE)
            add_numbers(message, &field, false, &sample->values);
        else if (field.number == OTLP_SAMPLE_TIME)
            add_numbers(message, &field, true, &sample->times);
    }
    sample->count = sample->values.count ? sample->values.count : sample->times.count;
    if (has_values_for_attributes(message, sample))
        reel_otlp_fail(message, "a sample's attributes cannot be right, unless it has the layout "
                                "of an opentelemetry-proto before 1.10, which is not read");
    else if (!sample->count)
        reel_otlp_fail(message, "a sample has neither values nor timestamps");
    else if (sample->times.count && sample->times.count != sample->count)
        reel_otlp_fail(message, "a sample's values and timestamps differ in number");
    return message->failure.code == REEL_OK;
}

void reel_otlp_sample_free(otlp_sample *sample) {
    free(sample->attributes.items);
    free(sample->values.items);
    free(sample->times.items);
}

/* An entry takes two bytes in the file, and far more here. */
static bool is_within_limit(otlp_message *message, size_t entries, uint64_t max_memory) {
    return reel_check_memory((uint64_t)entries * sizeof(otlp_attribute), max_memory,
                             &message->failure) == REEL_OK;
}

static void add_profiles(otlp_message *message, reel_string resource_group, uint64_t max_memory) {
    otlp_profile profile = {
        .resource = reel_otlp_fields(message, resource_group).of[OTLP_GROUP_HEAD].bytes};
    reel_cursor scopes = reel_open_message(resource_group);
    for (reel_string group; reel_otlp_take(message, &scopes, OTLP_GROUP_MEMBER, &group);) {
        profile.scope = reel_otlp_fields(message, group).of[OTLP_GROUP_HEAD].bytes;
        profile.follows_in_scope = false;
        reel_cursor members = reel_open_message(group);
        while (reel_otlp_take(message, &members, OTLP_GROUP_MEMBER, &profile.bytes) &&
               is_within_limit(message, message->profiles.count, max_memory) &&
               reel_otlp_has_room(message, REEL_PUSH(message->profiles, profile)))
            profile.follows_in_scope = true;
    }
}

static void add_dictionary(otlp_message *message, reel_string bytes, uint64_t max_memory) {
    reel_cursor cursor = reel_open_message(bytes);
    size_t entries = 0;
    for (reel_field field; take_field(message, &cursor, &field);)
        if (field.number < OTLP_TABLES && is_within_limit(message, ++entries, max_memory))
            (void)reel_otlp_has_room(message,
                                     REEL_PUSH(message->tables[field.number], field.bytes));
}

/* Up to 1.7 there was no table of stacks, and the table of attributes had its keys as text. In 1.8
 * a profile's later fields had other numbers. */
static bool has_earlier_fields(otlp_message *message) {
    bool has_stacks = message->tables[OTLP_STACKS].count;
    for (size_t i = 0; i < message->tables[OTLP_ATTRIBUTES].count; i++)
        if (reel_otlp_fields(message, message->tables[OTLP_ATTRIBUTES].items[i])
                .of[OTLP_ATTRIBUTE_KEY]
                .type == REEL_WIRE_BYTES)
            return true;
    for (size_t i = 0; i < message->profiles.count; i++) {
        otlp_fields fields = reel_otlp_fields(message, message->profiles.items[i].bytes);
        if ((fields.of[OTLP_PROFILE_SAMPLE].number && !has_stacks) ||
            fields.of[OTLP_PROFILE_TIME].type == REEL_WIRE_BYTES ||
            fields.of[OTLP_PROFILE_DROPPED_ATTRIBUTES].type == REEL_WIRE_BYTES)
            return true;
    }
    return false;
}

void reel_otlp_split(otlp_message *message, reel_string bytes, uint64_t offset,
                     uint64_t max_memory) {
    message->offset = offset;
    message->attributes.count = message->profiles.count = 0;
    for (size_t table = 0; table < OTLP_TABLES; table++)
        message->tables[table].count = 0;
    size_t dictionaries = 0;
    reel_cursor cursor = reel_open_message(bytes);
    for (reel_field field; take_field(message, &cursor, &field);) {
        if (field.number == OTLP_DATA_RESOURCE)
            add_profiles(message, field.bytes, max_memory);
        else if (field.number == OTLP_DATA_DICTIONARY && dictionaries++)
            reel_otlp_fail(
                message,
                "it has two dictionaries, as files that were concatenated do; name each of them");
        else if (field.number == OTLP_DATA_DICTIONARY)
            add_dictionary(message, field.bytes, max_memory);
    }
    if (has_earlier_fields(message))
        refuse_earlier(message);
    for (size_t i = 0; i < message->tables[OTLP_ATTRIBUTES].count; i++)
        if (!reel_otlp_has_room(
                message,
                REEL_PUSH(message->attributes,
                          read_attribute(message, message->tables[OTLP_ATTRIBUTES].items[i]))))
            return;
}

void reel_otlp_message_free(otlp_message *message) {
    for (size_t table = 0; table < OTLP_TABLES; table++)
        free(message->tables[table].items);
    free(message->attributes.items);
    free(message->profiles.items);
}
