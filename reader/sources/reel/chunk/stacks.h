/* Reading a segment's stacks, run by run. Failures are left in the cursors and the tables. */
#ifndef REEL_ARCHIVE_READ_STACKS_H
#define REEL_ARCHIVE_READ_STACKS_H

#include "reader/sources/reel/chunk/definitions.h"

typedef struct {
    uint32_t start, count; /* in the pool */
} archive_list;

/* A list of ids for each id. */
typedef struct {
    REEL_ARRAY(archive_list) lists;
    reel_ids pool;
} archive_lists;

/* Zero it and set up `definitions`. */
typedef struct {
    archive_definitions definitions;
    archive_lists successors, callees;
    uint32_t current;
    uint64_t left; /* rows of the current run */
} archive_stack_reader;

typedef struct {
    uint32_t *stacks;
    int64_t *lengths;   /* the rows that each cell stands for; NULL for a cell a row */
    size_t room;        /* cells */
    size_t most_stacks; /* reading stops early once the table has this many */
    uint64_t wanted;    /* rows; those that are read are taken off */
} archive_stack_request;

/* Returns the cells filled, which may be none after a failure. */
size_t reel_archive_take_stacks(archive_stack_reader *reader, archive_stack_request *request);
size_t reel_archive_stack_reader_bytes(const archive_stack_reader *reader);
void reel_archive_stack_reader_free(archive_stack_reader *reader);

#endif
