/* The reader's state. It looks at its inputs (look.c), admits their captures (roster.c), derives
 * the whole (merge.c), plans units of work (units.c), and delivers their rows (pull.c). */
#ifndef REEL_READER_STATE_H
#define REEL_READER_STATE_H

#include "format/system/pool.h"
#include "reader/core/adapter.h"
#include "reader/core/events.h"
#include "reader/core/hints.h"
#include "reader/core/paths.h"
#include "reader/core/reading.h"

#define REEL_UNWANTED UINT32_MAX

/* What one source reads: a file, or one of the archives that are joined in it. */
typedef struct {
    uint64_t offset;
    reel_ids places; /* by capture number: its index in the roster plus one, or REEL_UNWANTED */
    size_t first_stretch, stretch_count;
    bool is_settled; /* its captures are all known, in their final form */
} reel_part;

typedef struct {
    const reel_path *file;
    const char *name;
    const reel_source_kind *kind; /* NULL if it was skipped, or has not been looked at */
    reel_source *source;          /* kept from the look, for an input that is opened only once */
    reel_input *bytes;            /* the same for one that was outlined */
    bool is_ruled_out;            /* by its folders' names */
    bool can_seek;                /* reading may start inside it */
    bool is_damaged;              /* so it is read whole, for the reading to say what is lost */
    size_t first_part, part_count;
    uint64_t bytes_before; /* of the inputs before it */
} reel_reader_input;

/* What the reader knows of a capture, beside its description. */
typedef struct {
    reel_time_range times;
    uint64_t delivered, skipped;
    bool is_settled;
    bool is_late; /* it came after the whole was derived, and has not been held against it */
} reel_tally;

/* Bytes of one input that are decoded by themselves, with tables of their own. */
typedef struct {
    size_t input, part; /* the part is SIZE_MAX for an input that has not been looked at */
    uint64_t offset, stop_offset;
    bool starts_inside, captures_are_known, is_open_already;
    int64_t shift_ns; /* of the part's capture 0 */
} reel_unit;

typedef struct {
    size_t inputs;
    size_t text_at; /* these two are set once it has more inputs than are named */
    bool is_skipped;
} reel_warning_tally;

typedef struct {
    REEL_SET(uint64_t) hashes;
    REEL_ARRAY(reel_warning_tally) tallies; /* by the place of its hash */
    reel_buffer texts;
} reel_repeated_warnings;

struct reel_reader {
    reel_reader_options options;
    reel_reader_options source_options; /* the same with no callbacks, and the threads left over */
    reel_reader_hints hints;
    int64_t given_start_ns; /* from options.start, or 0 */
    reel_paths paths;
    REEL_ARRAY(reel_reader_input) inputs;
    size_t looked_at; /* how many of them */
    REEL_ARRAY(reel_part) parts;
    REEL_ARRAY(reel_stretch) stretches;

    reel_captures captures; /* the roster: those that are read */
    REEL_ARRAY(reel_tally) tallies;
    uint64_t captures_seen; /* wanted or not */
    reel_stored_events events;
    reel_info *first_seen; /* gives the whole its metrics if none is wanted */
    reel_metadata scratch; /* of the capture being admitted */
    bool has_warned_of_folder;
    reel_metadata whole;
    bool is_derived;

    reel_request request;
    REEL_ARRAY(reel_unit) units;
    size_t next_unit;
    reel_pool *pool;
    REEL_ARRAY(reel_reading) readings; /* by unit, modulo their number */
    reel_reading *reading;             /* the one being delivered, or NULL */
    reel_unit unit;                    /* what that reads */
    size_t next_part;                  /* where to start looking for a joined one */
    size_t abandoned_input;            /* plus one: its remaining units do not hold */
    reel_adapter adapter;
    reel_batch batch;
    uint32_t last_capture;                    /* plus one: that of the latest batch */
    uint64_t magnitudes[2][REEL_MAX_METRICS]; /* of the whole's metrics, and of captures' own */

    reel_statistics statistics;
    reel_progress progress;
    reel_buffer held_warnings; /* while it assumes */
    reel_repeated_warnings repeats;
    uint32_t flags;
    bool has_ended, failed, is_cancelled;
    bool is_stopped;      /* by the progress callback */
    int64_t last_read_ns; /* until when streams are then read, by the machine's clock */
};

static inline bool reel_is_assuming(const reel_reader *reader) {
    return reader->looked_at < reader->inputs.count;
}

/* A reel_warn_fn for the reader as `user`. It holds the warning back while the reader assumes. */
void reel_reader_warn(void *user, const char *message);
void reel_reader_release_warnings(reel_reader *reader);
/* Of many inputs with the same warning, the first are named and the rest counted. */
void reel_warn_of_input(reel_reader *reader, const char *name, bool is_skipped, const char *text);
/* Releases the warnings, and gives those counts. */
void reel_reader_end_warnings(reel_reader *reader);

/* A stream's `keep_waiting`, for the reader as `context`. */
bool reel_reader_may_read_on(void *context);

#endif
