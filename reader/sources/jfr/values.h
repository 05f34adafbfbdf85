/* Reading a value of any type that the metadata declares. */
#ifndef REEL_JFR_VALUES_H
#define REEL_JFR_VALUES_H

#include "reader/sources/jfr/types.h"

/* An event, or another struct. */
typedef struct {
    const reel_jfr_type *type; /* NULL for one that is absent, which has no fields */
    /* By role: a number, or a constant's key; for anything else, where in the chunk it starts. */
    uint64_t fields[JFR_FIELD_ROLES];
} reel_jfr_record;

/* These fail the cursor on damage. `chunk` is the chunk's first byte. */
void reel_jfr_take_record(reel_cursor *cursor, const uint8_t *chunk, const reel_jfr_type *type,
                          reel_jfr_record *record);
void reel_jfr_skip_value(reel_cursor *cursor, const reel_jfr_type *type);

/* NULL if the record has none with this role. */
static inline const reel_jfr_field *reel_jfr_field_of(const reel_jfr_record *record,
                                                      reel_jfr_role role) {
    return record->type ? record->type->by_role[role] : NULL;
}

/* 0 if the record has no such number. */
static inline uint64_t reel_jfr_number(const reel_jfr_record *record, reel_jfr_role role) {
    const reel_jfr_field *field = reel_jfr_field_of(record, role);
    return field && (field->is_number || (field->type && field->type->storage == JFR_BYTE))
               ? record->fields[role]
               : 0;
}

#endif
