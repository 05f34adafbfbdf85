/* Writing a segment's stacks: each as the rank that it has among those that followed the one
 * before it, and each new frame of a stack as its rank among its caller's callees. */
#ifndef REEL_ARCHIVE_WRITE_STACKS_H
#define REEL_ARCHIVE_WRITE_STACKS_H

#include "writer/archive/chunk/definitions.h"

typedef struct {
    uint32_t owner, member, rank;
} archive_link;

typedef struct {
    uint32_t count;
    uint32_t first; /* most lists never get a second member, so this one is not hashed */
} archive_list_head;

/* A list of ids for each id, in which a member's rank can be looked up. */
typedef struct {
    REEL_ARRAY(archive_list_head) heads;
    REEL_SET(archive_link) links; /* indexed by owner and member */
    bool failed;
} archive_rankings;

/* Zero it and set up `definer`. */
typedef struct {
    archive_definer definer;
    archive_numbering numbering;
    archive_rankings successors, callees;
    reel_ids last_callees; /* by frame */
    reel_ids path;
    uint32_t current;
} archive_stack_writer;

/* Writes stacks[order[i]] for each i below `count`, and all that the chunk must define. */
reel_status reel_archive_put_stacks(archive_stack_writer *writer, const uint32_t *stacks,
                                    const uint32_t *order, size_t count, reel_error *error);
size_t reel_archive_stack_writer_bytes(const archive_stack_writer *writer);
void reel_archive_stack_writer_free(archive_stack_writer *writer);

#endif
