/* What an input format implements. The reader drives it, and does all that formats share. */
#ifndef REEL_SOURCE_H
#define REEL_SOURCE_H

#include <stackreel/reader.h>

#include "format/model/metadata.h"
#include "format/model/resolution.h"
#include "format/model/rows.h"
#include "format/model/tables.h"
#include "format/system/queue.h"
#include "reader/input/input.h"

typedef struct reel_source reel_source;

/* No time is outside these two, on a capture's own clock. */
typedef struct {
    int64_t earliest, latest;
} reel_time_range;

#define REEL_ANY_TIME ((reel_time_range){INT64_MIN, INT64_MAX})

/* Bytes of an input, and what their rows hold. */
typedef struct {
    uint64_t start, end;
    reel_time_range times;
    uint64_t first_capture, last_capture;
    bool can_start; /* reading can start here: it needs nothing from the stretches before it */
} reel_stretch;

/* Is told what an input holds. Each part, such as one of several joined archives, is read by a
 * source of its own and numbers its captures from 0. All calls after `part` are about that part. */
typedef struct {
    void *self;
    reel_status (*part)(void *self, uint64_t offset, reel_error *error);
    /* In order, if at all. Together they hold all of the part's rows. */
    reel_status (*stretch)(void *self, const reel_stretch *stretch, reel_error *error);
    reel_status (*capture)(void *self, uint32_t number, const reel_info *info,
                           reel_time_range times, reel_error *error);
    void (*settle)(void *self); /* those were all of its captures, in their final form */
    void (*damage)(void *self); /* it passed over broken bytes, which may have held any capture */
} reel_outliner;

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
    /* Optional, for a format that holds many captures: tells of them without reading samples. It is
     * called in place of `open`, on an input that can seek, and leaves damage for the reading. A
     * format that has it also follows `starts_inside`, `stop_offset` and `captures_are_known`. */
    reel_status (*outline)(reel_source *source, const reel_outliner *outliner, reel_error *error);
    /* Frees what the state points to, even after `open` failed. */
    void (*close)(reel_source *source);
    /* Optional: if a directory is one recording, the name of the file in it that stands for it. */
    const char *(*head_of_directory)(const char *directory);
    /* Optional, for a format that stores the captures of others: whether the setting "event" picks
     * one whose property of that name is `event`. Other formats pick as they read. */
    bool (*event_is_called)(reel_string event, const char *word);
    /* Optional: the kind of one of a capture's metrics, as REEL_METRIC_* bits; and the value of its
     * REEL_SUBJECT_PROPERTY, or NULL. Archives did not always store these, nor do they store the
     * format, so both are asked about any archive's captures and must know their own. */
    uint32_t (*metric_kind)(const reel_info *capture, const reel_metric *metric);
    const char *(*subject)(const reel_info *capture);
    const reel_option *settings;      /* optional: those that it asks reel_source_setting for */
    const reel_lookalike *lookalikes; /* optional: its unreadable relatives */
    /* Optional, NULL-terminated: a name with one of these endings says that its file is a profile.
     */
    const char *const *endings;
    /* Optional, NULL-terminated: a file with no content is an empty profile of this format if its
     * name has one of these endings. "-" stands for a pipe. */
    const char *const *empty_endings;
    /* It sets source->retiring itself, because its ids can end only at certain places. */
    bool retires_itself;
    bool joins;      /* it has no outline, and may set source->joined */
    bool has_lines;  /* `sniff` is shown whole lines only */
    bool is_picture; /* it is drawn from profiles, so beside those in a folder it is left out */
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

typedef struct {
    uint32_t number;
    reel_info *info;
} reel_description;

struct reel_source {
    const reel_source_kind *kind;
    void *state;
    const char *name; /* of the input, for messages */
    const reel_reader_options *options;
    reel_workers *workers;       /* to read ahead with, if no other source needs them; or NULL */
    reel_statistics *statistics; /* NULL when only the metadata is wanted */
    reel_buffer *warnings;       /* each ends with a NUL, until the reader passes them on */
    reel_input *input;           /* owned; `open` may wrap it in a decoder */
    reel_metadata metadata;      /* of its capture, or of number 0 if it has several */
    REEL_ARRAY(reel_description) descriptions; /* of the others, until the reader takes them */
    bool starts_inside; /* the window starts at a later stretch of a part, and not at damage */
    reel_tables tables;
    reel_rows rows;

    /* Set before the first `next`. Without REEL_COLUMN_TIMES, equal rows may be folded in one. */
    uint32_t needs;
    reel_time_precision precision;
    reel_time_grid grid;
    int64_t from_ns, to_ns; /* samples outside this half-open range may be skipped */
    uint64_t stop_offset;   /* it ends on arriving exactly here, between two stretches */
    /* Optional: whether another input has the block with this hash, which is then passed over. */
    bool (*is_known_block)(const reel_source *source, uint64_t hash);
    const void *known_blocks, *catalog_input; /* for that */
    bool captures_are_known;                  /* from the outline, so it need not describe them */

    /* From its first bytes, whether or not they have a format that is read. A kind that was chosen
     * without this is only the best guess, as for text that could be any. */
    bool looks_like_profile;
    bool ended;
    bool retiring;   /* all ids end after these rows */
    bool incomplete; /* the input was unfinished, or damage was skipped; also after `open` failed */
    bool met_damage; /* which ended it, for a reader that salvages */
    bool is_torn;    /* set by `open`: the input breaks off before it describes any capture */
    bool joined;     /* set with `ended`: another profile starts at the window */
    /* What else the input holds, which an archive does not keep: a static phrase such as "its GC
     * and other events", or NULL. It may be set at any time before the source ends. */
    const char *not_kept;
    uint64_t skipped_samples; /* of capture 0, for being outside the range */
    uint64_t position;        /* optional: input bytes done, where the window does not tell */
    reel_statistics counted;
    reel_buffer held_warnings;
};

/* Takes over `input`, even on failure. Set its `kind`, and then open it. */
reel_source *reel_source_create(reel_input *input, const char *name,
                                const reel_reader_options *options, bool is_for_samples,
                                reel_error *error);
reel_status reel_source_open(reel_source *source, reel_error *error);
void reel_source_close(reel_source *source);

/* For a source of several captures: describes the one with a number above 0, before its first row
 * and again whenever more is known, with the same columns and metrics. From then on the source sets
 * rows.captures for every row, and fills the values of that capture's own metrics. Not in `open`.
 */
reel_status reel_source_describe(reel_source *source, uint32_t number, const reel_info *info,
                                 reel_error *error);

void reel_source_drop_descriptions(reel_source *source);

/* For a source that leaves out other events. True if the caller offers those itself, so that no
 * warning need name them. */
bool reel_source_offers_others(reel_source *source);

/* The value that was given for a setting ("" for a switch), or NULL. */
const char *reel_source_setting(const reel_source *source, const char *name);

/* Warns, with the input's name first. A source may be on any thread, so it never calls the options'
 * callbacks itself. */
void reel_source_warn(const reel_source *source, const char *format, ...) REEL_PRINTF(2);
/* These add to a decode statistic. `name` must be a static string. */
void reel_add_statistic(reel_statistics *statistics, const char *name, uint64_t amount);
void reel_source_count(const reel_source *source, const char *name, uint64_t amount);

/* The `retire` of a format that keeps no ids between batches. */
reel_status reel_source_reset_tables(reel_source *source, reel_error *error);

#endif
