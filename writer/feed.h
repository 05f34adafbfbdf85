/* The public writer's state, and how its rows and a replay's reach the encoder. A failure stays in
 * `failure`, and the functions then do nothing. */
#ifndef REEL_WRITER_FEED_H
#define REEL_WRITER_FEED_H

#include <stackreel/writer.h>

#include "format/model/metadata.h"
#include "format/model/rows.h"
#include "format/model/tables.h"
#include "writer/encoder.h"
#include "writer/recording.h"

struct reel_writer {
    reel_collector collector;
    reel_sink *sink; /* NULL for a rotation */
    reel_encoder *encoder;
    reel_recording recording;
    reel_metadata metadata;
    /* Of a reader's info that it was opened with, until the replay; then that replay's, if several.
     */
    reel_captures replayed;
    bool keeps_captures;  /* the next replay is that reader's, so its captures stay apart */
    bool has_own_capture; /* `metadata` describes it; it comes after several that were replayed */
    reel_tables tables;
    reel_ids path; /* of the last stack that was added by names */
    reel_rows rows;
    uint64_t magnitudes[REEL_MAX_METRICS];
    reel_error failure;
    long owner; /* the process */
    bool syncs, has_begun;
    bool is_live; /* an archive that grows in place */
    bool caller_holds_ids;
    bool has_replayed; /* so its samples are not of this moment */
    bool has_own_wall_clock;
    bool fed_own_ids; /* the encoder last saw ids of `tables`, and not a replay's */
};

/* A forked child has a copy of the writer, which must leave the parent's file alone. */
void reel_writer_check_process(reel_writer *writer);
/* It waits for the first batch if that has to give the start. `batch` may be NULL. */
void reel_writer_begin(reel_writer *writer, const reel_batch *batch);
void reel_writer_feed(reel_writer *writer, const reel_tables *tables, const reel_batch *batch);
void reel_writer_feed_rows(reel_writer *writer);
void reel_writer_retire(reel_writer *writer, const reel_tables *tables);
void reel_writer_write_out(reel_writer *writer);

/* When an entry could not be added, the samples that were accepted before it are written out. */
static inline reel_status reel_writer_report(reel_writer *writer, reel_error *error) {
    if (REEL_UNLIKELY(writer->tables.failure) && !writer->failure.code) {
        reel_writer_write_out(writer);
        if (!writer->failure.code)
            writer->failure.code = reel_tables_check(&writer->tables, &writer->failure);
    }
    if (REEL_UNLIKELY(writer->failure.code) && error)
        *error = writer->failure;
    return writer->failure.code;
}

#endif
