/* What all parts of a pprof file are written with: the string table, and room for two levels of
 * messages. Failures are remembered. */
#ifndef REEL_PPROF_MESSAGE_H
#define REEL_PPROF_MESSAGE_H

#include "convert/tree/profile.h"
#include "format/io/protobuf.h"
#include "format/layout/pprof.h"

/* Zero it, set the first two fields, and call reel_pprof_writer_start. */
typedef struct {
    const reel_profile *profile;
    reel_buffer *out;
    reel_tables strings; /* valid UTF-8, as proto3 demands; only its strings are used */
    reel_ids string_ids; /* plus one, by the profile's id */
    reel_buffer message, part;
    reel_buffer text; /* for reel_pprof_built_text */
    reel_buffer valid;
    uint64_t factors[REEL_MAX_METRICS]; /* of each metric's values; set with the metadata */
    bool failed;
} reel_pprof_writer;

reel_status reel_pprof_writer_start(reel_pprof_writer *writer, reel_error *error);
/* Writes the string table, and reports any failure since the start. */
reel_status reel_pprof_writer_finish(reel_pprof_writer *writer, reel_error *error);
void reel_pprof_writer_free(reel_pprof_writer *writer);

/* These give an index in the string table. */
uint32_t reel_pprof_text(reel_pprof_writer *writer, const char *text);
uint32_t reel_pprof_text_of_id(reel_pprof_writer *writer, uint32_t id);
/* Of writer->text, which it empties. */
uint32_t reel_pprof_built_text(reel_pprof_writer *writer);

/* A whole that lists no captures stands for its only one. */
static inline uint32_t reel_pprof_capture_count(const reel_info *whole) {
    return whole->capture_count ? whole->capture_count : 1;
}

static inline const reel_info *reel_pprof_capture(const reel_info *whole, uint32_t index) {
    return index < whole->capture_count ? whole->captures[index] : whole;
}

#endif
