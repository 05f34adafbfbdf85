/* One ProfilesData message in protobuf, taken apart into its tables and profiles.
 * A failure is remembered for reel_otlp_check, and what could not be read is empty or 0. */
#ifndef REEL_OTLP_MESSAGE_H
#define REEL_OTLP_MESSAGE_H

#include "format/base/array.h"
#include "format/io/protobuf.h"
#include "format/layout/otlp.h"

#define OTLP_EARLIER_LAYOUT                                                                        \
    "this OTLP profile has the layout of an opentelemetry-proto before 1.10, which is not read; "  \
    "update the profiler or collector that wrote it"

typedef REEL_ARRAY(uint64_t) otlp_numbers;

typedef struct {
    otlp_value_type type; /* a string that is given by its index is an OTLP_VALUE_STRING */
    uint64_t number;      /* the bits, for a double */
    reel_string bytes;
} otlp_value;

typedef struct {
    reel_string key, unit;
    otlp_value value;
    otlp_key meaning;
} otlp_attribute;

typedef struct {
    reel_string resource, scope, bytes;
    bool follows_in_scope;
} otlp_profile;

/* A zeroed one is empty. It points into the message's bytes. */
typedef struct {
    uint64_t offset; /* in the input */
    REEL_ARRAY(reel_string) tables[OTLP_TABLES];
    REEL_ARRAY(otlp_attribute) attributes;
    REEL_ARRAY(otlp_profile) profiles;
    reel_error failure;
} otlp_message;

/* The last occurrence of each field of a small message. */
typedef struct {
    reel_field of[OTLP_PROFILE_ATTRIBUTE + 2];
} otlp_fields;

/* It has as many observations as values or as times, whichever it has. */
typedef struct {
    uint64_t stack, link;
    otlp_numbers attributes, values, times;
    size_t count;
} otlp_sample;

/* Replaces the message. */
void reel_otlp_split(otlp_message *message, reel_string bytes, uint64_t offset,
                     uint64_t max_memory);
void reel_otlp_message_free(otlp_message *message);

void reel_otlp_fail(otlp_message *message, const char *cause);
/* For the result of growing an array, which it passes on. */
bool reel_otlp_has_room(otlp_message *message, bool has_room);
reel_status reel_otlp_check(const otlp_message *message, reel_error *error);

reel_string reel_otlp_entry(otlp_message *message, otlp_table table, uint64_t index);
const otlp_attribute *reel_otlp_attribute(otlp_message *message, uint64_t index);
otlp_value reel_otlp_value(otlp_message *message, reel_string bytes);
otlp_fields reel_otlp_fields(otlp_message *message, reel_string bytes);
/* The next occurrence of a field that holds bytes. */
bool reel_otlp_take(otlp_message *message, reel_cursor *cursor, unsigned field, reel_string *bytes);
/* Replaces `numbers` with all the values of a repeated field. */
void reel_otlp_numbers(otlp_message *message, reel_string bytes, unsigned field,
                       otlp_numbers *numbers);

/* The next sample of a profile. */
bool reel_otlp_take_sample(otlp_message *message, reel_cursor *profile, otlp_sample *sample);
void reel_otlp_sample_free(otlp_sample *sample);

#endif
