/* All of a pprof profile but its samples, turned into tables and metadata. */
#ifndef REEL_PPROF_FILE_H
#define REEL_PPROF_FILE_H

#include "reader/core/source.h"
#include "reader/sources/pprof/numbers.h"

/* Entries by the ids that the file gave them, which may be any numbers but 0. Writers nearly always
 * count from 1, and such ids need no table. */
typedef struct {
    size_t counted; /* the first entries, whose id is their position plus one */
    REEL_SET(uint64_t) others;
} reel_pprof_ids;

typedef REEL_ARRAY(reel_string) reel_pprof_messages;

/* It is copied into the tables when it is first used. */
typedef struct {
    const char *data;
    uint32_t length, id;
} reel_pprof_text;

typedef struct {
    uint32_t first, count; /* frame ids, innermost first */
} reel_pprof_location;

/* A zeroed one is empty. */
typedef struct {
    reel_source *source;
    reel_string bytes; /* the whole message */
    reel_numbers numbers;
    reel_pprof_messages sample_types, mapping_messages, function_messages, location_messages;
    reel_string period_type;
    REEL_ARRAY(uint64_t) comments; /* string indexes */
    bool has_second_empty_string;  /* as where a second profile starts */
    REEL_ARRAY(reel_pprof_text) strings;
    reel_pprof_ids location_ids;
    REEL_ARRAY(reel_pprof_location) locations;
    uint32_t metrics[REEL_MAX_METRICS]; /* for each of a sample's values */
    uint32_t value_count;
    bool has_labels;
    size_t sample_count, sample_bytes;
    uint64_t value_bits[REEL_MAX_METRICS]; /* of all samples together */
} reel_pprof_file;

/* As in reel_source_kind. */
int reel_pprof_sniff(reel_string start);

/* The three steps of opening, in this order. The source's window must hold the whole input. */
reel_status reel_pprof_survey(reel_pprof_file *file, reel_source *source, reel_error *error);
reel_status reel_pprof_read_metadata(reel_pprof_file *file, reel_error *error);
reel_status reel_pprof_read_locations(reel_pprof_file *file, reel_error *error);
void reel_pprof_file_free(reel_pprof_file *file);

/* Fails if the tables have, or all that was read has passed the limit of memory. */
reel_status reel_pprof_check_size(const reel_pprof_file *file, reel_error *error);

/* The string id for an index. False if the file has no such string. */
static inline bool reel_pprof_string(const reel_pprof_file *file, uint64_t index, uint32_t *id) {
    *id = 0;
    if (index >= file->strings.count)
        return false;
    /* A file's strings are distinct as a rule, and the model allows them not to be. */
    reel_pprof_text *text = &file->strings.items[index];
    if (!text->id && text->length)
        text->id = reel_push_string(&file->source->tables, (reel_string){text->data, text->length});
    *id = text->id;
    return true;
}

bool reel_pprof_find_other(reel_pprof_ids *ids, uint64_t id, uint32_t *position);

/* The position of an id that was added. False if it was not. */
static inline bool reel_pprof_find(reel_pprof_ids *ids, uint64_t id, uint32_t *position) {
    *position = (uint32_t)(id - 1);
    return id - 1 < ids->counted || reel_pprof_find_other(ids, id, position);
}

reel_status reel_pprof_add_other_id(const reel_pprof_file *file, reel_pprof_ids *ids, uint64_t id,
                                    reel_string message, const char *what, reel_error *error);

/* Adds the id of the next entry of a table, which `message` is and `what` names. */
static inline reel_status reel_pprof_add_id(const reel_pprof_file *file, reel_pprof_ids *ids,
                                            uint64_t id, reel_string message, const char *what,
                                            reel_error *error) {
    if (ids->others.count || id != ids->counted + 1)
        return reel_pprof_add_other_id(file, ids, id, message, what, error);
    ids->counted++;
    return REEL_OK;
}

/* "byte N: a <what> is damaged: <cause>", where N is the place of `message`. */
reel_status reel_pprof_damaged(const reel_pprof_file *file, reel_string message, const char *what,
                               const char *cause, reel_error *error);

#define REEL_PPROF_CUT "it is cut short"
#define REEL_PPROF_NO_STRING "it names a string that the file lacks"

#endif
