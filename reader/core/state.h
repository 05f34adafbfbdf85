/* The reader's state, shared by the code that opens it and the code that pulls from it. */
#ifndef REEL_READER_STATE_H
#define REEL_READER_STATE_H

#include "reader/core/merge.h"
#include "reader/core/paths.h"

typedef struct {
    const char *path;
    reel_source *source; /* NULL while it waits its turn closed, and after it */
    uint64_t bytes;      /* 0 for a pipe */
} reel_reader_input;

struct reel_reader {
    reel_reader_options options;
    reel_paths paths;
    REEL_ARRAY(reel_reader_input) inputs;
    size_t current;     /* index of the input being read */
    bool part_started;  /* its source has been given `needs` and an adapter */
    bool is_merged;     /* there is more than one profile */
    bool is_unforeseen; /* the current one may have come too late to shape the metadata */
    reel_metadata metadata;
    reel_adapter adapter;
    reel_statistics statistics;
    reel_progress progress;
    uint64_t bytes_before; /* of the inputs that are done */
    uint32_t needs;
    int64_t from_ns, to_ns;
    reel_time_resolution time_resolution;
    uint64_t magnitudes[REEL_MAX_METRICS];
    size_t kept_table_bytes; /* what the last retirement could not free */
    reel_batch batch;
    uint32_t flags;
    bool failed, is_cancelled;
};

/* Opens a source for an input's samples. */
reel_source *reel_reader_open_source(reel_reader *reader, const char *path, reel_error *error);

#endif
