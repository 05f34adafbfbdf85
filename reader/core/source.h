/* What an input format implements. The reader drives it, and does all that formats share. */
#ifndef REEL_SOURCE_H
#define REEL_SOURCE_H

#include <stackreel/reader.h>

#include "format/model/metadata.h"
#include "format/model/resolution.h"
#include "format/model/rows.h"
#include "format/model/tables.h"
#include "reader/input/input.h"

typedef struct reel_source reel_source;
typedef REEL_ARRAY(size_t) reel_offsets;

/* A file that people take for a readable profile. Lists end with a NULL description. */
typedef struct {
    reel_string start;       /* its first bytes, after any spaces */
    const char *inside;      /* optional: must also occur */
    const char *description; /* follows "this is": what it is, and how to get a readable one */
} reel_lookalike;

#define REEL_BYTES(literal)                                                                        \
    { literal, sizeof(literal) - 1 }
#define REEL_READ_THE_CAPTURE "; read the capture that it was made from"

typedef struct {
    reel_pair about;   /* name and description */
    size_t state_size; /* of the zeroed memory at source->state */
    /* How sure it is, from 0 to 100, that an input with these first bytes is its own. */
    int (*sniff)(reel_string start);
    /* Reads enough to fill source->metadata. The metrics and columns must not change after. */
    reel_status (*open)(reel_source *source, reel_error *error);
    /* Fills source->rows with valid ids, or sets source->ended, or both. It returns early, with
     * what it has, when the input stalls. Rows that it filled count even if it then fails. */
    reel_status (*next)(reel_source *source, reel_error *error);
    /* Optional: shrinks the tables, whose ids have ended. Called between two calls of `next`, when
     * that set source->retiring or the tables have outgrown their budget. */
    reel_status (*retire)(reel_source *source, reel_error *error);
    /* Optional: lists where in the window the joined profiles after this one start. Called right
     * after `open`, if the window holds the whole input. */
    reel_status (*find_joined)(reel_source *source, reel_offsets *starts, reel_error *error);
    /* Frees what the state points to, even after `open` failed. */
    void (*close)(reel_source *source);
    const reel_option *settings;      /* optional: those that it asks reel_source_setting for */
    const reel_lookalike *lookalikes; /* optional: its unreadable relatives */
    /* Optional, NULL-terminated: a file with no content is an empty profile of this format if its
     * name has one of these endings. "-" stands for a pipe. */
    const char *const *empty_endings;
    /* It sets source->retiring itself, because its ids can end only at certain places. */
    bool retires_itself;
    bool has_lines; /* `sniff` is shown whole lines only */
} reel_source_kind;

typedef struct {
    const char *name;
    uint64_t value;
} reel_statistic;

typedef struct {
    reel_statistic items[48];
    size_t count;
} reel_statistics;

/* Which times a source must keep apart. Between them, it may fold equal rows in one. */
typedef enum {
    REEL_TIMES_EXACT,
    REEL_TIMES_BY_STEP, /* those in different steps of `grid` */
    REEL_TIMES_BY_RANGE /* those on different sides of from_ns or to_ns */
} reel_time_precision;

struct reel_source {
    const reel_source_kind *kind;
    void *state;
    const char *name; /* of the input, for messages */
    const reel_reader_options *options;
    reel_statistics *statistics; /* NULL when only the metadata is wanted */
    reel_input *input;           /* owned; `open` may wrap it in a decoder */
    reel_metadata metadata;
    reel_tables tables;
    reel_rows rows;

    /* Set before the first `next`. Without REEL_COLUMN_TIMES, equal rows may be folded in one. */
    uint32_t needs;
    reel_time_precision precision;
    reel_time_grid grid;
    int64_t from_ns, to_ns; /* samples outside this half-open range may be skipped */

    bool ended;
    bool retiring;     /* all ids end after these rows */
    bool incomplete;   /* the input was unfinished, or damage was skipped */
    bool joined;       /* set with `ended`: another profile starts at the window */
    uint64_t position; /* optional: input bytes done, where the window does not tell */
};

/* Takes over `input`, even on failure. `kind` NULL detects the format. */
reel_source *reel_source_open(reel_input *input, const reel_source_kind *kind, const char *name,
                              const reel_reader_options *options, reel_statistics *statistics,
                              reel_error *error);
void reel_source_close(reel_source *source);

/* The value that was given for a setting ("" for a switch), or NULL. */
const char *reel_source_setting(const reel_source *source, const char *name);

/* Warns, with the input's name first. */
void reel_source_warn(const reel_source *source, const char *format, ...) REEL_PRINTF(2);
/* Adds to a decode statistic. `name` must be a static string. */
void reel_source_count(const reel_source *source, const char *name, uint64_t amount);

/* The `retire` of a format that keeps no ids between batches. */
reel_status reel_source_reset_tables(reel_source *source, reel_error *error);

#endif
