/* A value: every capture of the inputs, where its bytes are, and every file that was passed over,
 * with the reason. A pipe, and a format that tells of its captures only as it reads them, can have
 * more than are listed here. */
#ifndef REEL_CATALOG_H
#define REEL_CATALOG_H

#include "reader/catalog/paths.h"
#include "reader/core/feedback.h"
#include "reader/core/reading.h"

typedef struct {
    reel_info *info; /* NULL if damage hides the capture with this number */
    reel_time_range times;
    reel_info *final; /* with its id and its count, if its samples had to be read for those */
} reel_catalog_entry;

/* What one source reads: a file, or one of the archives that are joined in it. */
typedef struct {
    uint64_t offset;
    size_t first_entry, entry_count; /* by the number that the source gives them */
    size_t entries_before;           /* in its input */
    size_t first_stretch, stretch_count;
    bool is_settled; /* its captures are all known, in their final form */
} reel_part;

typedef enum {
    REEL_SKIP_NONE,
    REEL_SKIP_RULED_OUT, /* by its folders' names, so nothing is said */
    REEL_SKIP_HARMLESS,  /* it holds no samples, or none that other inputs lack */
    REEL_SKIP_LOST       /* it looks like a profile, and could not be read */
} reel_skip;

typedef struct {
    const reel_path *file;
    const char *name;
    const reel_source_kind *kind; /* NULL if it is skipped */
    reel_skip skip;
    char *why_skipped;
    reel_input *bytes; /* optional: all of them, decompressed, so that it is not opened again */
    reel_input_stamp stamp; /* otherwise, to know the file by */
    bool is_outlined;       /* its format holds many captures, and has listed them */
    bool can_seek;          /* reading may start inside it */
    bool is_damaged;        /* so it is read whole, for the reading to say what is lost */
    size_t first_part, part_count;
    uint64_t bytes_before; /* of the inputs before it */
} reel_catalog_input;

/* A zeroed one is empty. */
typedef struct {
    const char *name; /* of the first input as it was given; it lasts while the reader opens */
    reel_paths paths;
    REEL_ARRAY(reel_catalog_input) inputs;
    REEL_ARRAY(reel_part) parts;
    REEL_ARRAY(reel_catalog_entry) entries;
    REEL_ARRAY(reel_stretch) stretches;
    uint64_t memory; /* that its captures take, here and in the plan and the cursor */
    bool has_pipes, is_incomplete;
} reel_catalog;

/* By input: its source, if that was left open for the reading, as a pipe's must be; or NULL. */
typedef REEL_ARRAY(reel_source *) reel_open_sources;

void reel_catalog_free(reel_catalog *catalog);
void reel_open_sources_free(reel_open_sources *sources);

/* Whether every input can be opened again. */
bool reel_catalog_can_reread(const reel_catalog *catalog);
/* What a capture counts as, against the limit on memory. */
uint64_t reel_capture_memory(const reel_info *capture);
/* How many sources may be open at once, if there are this many to read. */
size_t reel_count_readings(const reel_request *request, size_t tasks);

/* With these REEL_READ_* flags. NULL on failure. */
reel_input *reel_open_file(const reel_path *file, const reel_file_store *store, uint64_t flags,
                           reel_error *error);

/* Begins a reading of an input that was not skipped, at an offset that its outline gave, or 0. A
 * file that has been replaced fails. May run on any thread. */
void reel_reopen_input(const reel_catalog_input *input, const reel_request *request,
                       uint64_t offset, reel_reading *reading);

/* Whether an input is skipped, after an attempt to open it, and then why. If it is not, the
 * reading's failure stands. */
reel_skip reel_judge_opening(const reel_catalog *catalog, const reel_catalog_input *input,
                             const reel_request *request, const reel_reading *reading,
                             const char **why);
/* A warning, or an error for a strict reader. */
reel_status reel_report_skip(const reel_request *request, reel_feedback *feedback, const char *name,
                             const char *why, reel_error *error);

#endif
