/* One file of a rotating archive, and the parts of captures that it holds. */
#ifndef REEL_ROTATION_PIECE_H
#define REEL_ROTATION_PIECE_H

#include "format/model/captures.h"
#include "format/model/tables.h"
#include "writer/archive/encoder.h"

/* Times here are nanoseconds since the start of the whole recording. */

typedef enum {
    PLACED_BY_TIMES,   /* of its samples */
    PLACED_BY_ARRIVAL, /* it is live, and its samples have no times */
    PLACED_WHOLE       /* it has no parts in time, so each piece describes it as it is */
} rotation_placing;

/* A capture of the recording, across all pieces. */
typedef struct {
    reel_info *info; /* NULL until it has samples */
    rotation_placing placing;
    int64_t start_ns, latest_ns;
    /* What closed pieces have already told of. */
    int64_t told_until_ns;
    uint64_t lost_samples;
} rotation_capture;

typedef struct {
    uint32_t capture;
    int64_t earliest_ns, latest_ns;
    reel_info *info; /* as the encoder was first told */
} rotation_part;

typedef struct {
    const reel_writer_options *options;
    reel_sink *sink;
    const reel_collector *encoder;
    reel_span period; /* all of time, unless it rotates by time */
    bool is_late;     /* an earlier piece has already told of the period's duration */
    bool is_final;    /* it is closed because the input has ended */
    REEL_ARRAY(rotation_part) parts;
    reel_ids part_numbers; /* by capture, plus one */
    uint64_t rows, flushed_rows;
    size_t flushed_tables; /* their bytes at that flush */
    int64_t fed_at_ns;     /* by the machine's clock */
} rotation_piece;

/* Takes over `sink`, even on failure. `options` must outlive it. A frugal one saves memory by
 * shorter chunks. NULL on failure. */
rotation_piece *reel_piece_open(reel_sink *sink, const reel_writer_options *options,
                                const reel_pair *properties, reel_span period, bool is_frugal,
                                reel_error *error);

/* Adds a batch, whose rows lie from `times.from_ns` up to and including `times.to_ns`. */
reel_status reel_piece_add(rotation_piece *piece, const rotation_capture *capture,
                           const reel_tables *tables, const reel_batch *batch, reel_span times,
                           reel_error *error);

/* Whether the rows that wait seem to fill it, which only a flush can tell for sure. */
bool reel_piece_may_be_full(const rotation_piece *piece);
bool reel_piece_is_full(const rotation_piece *piece);
reel_status reel_piece_flush(rotation_piece *piece, reel_error *error);

/* Ends the archive and publishes it. `goes_on`: the recording has outlasted the period. */
reel_status reel_piece_finish(rotation_piece *piece, rotation_capture *captures, bool goes_on,
                              reel_error *error);
void reel_piece_free(rotation_piece *piece);

#endif
