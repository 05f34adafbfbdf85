/* Gathering lines into entries, each a stack and its count. bpftrace prints
 *
 *     @name[key, <a frame on each line>, key]: count
 *
 * and DTrace and bcc print indented lines: keys, frames, and last the count. */
#ifndef REEL_STACKS_ENTRIES_H
#define REEL_STACKS_ENTRIES_H

#include "reader/core/source.h"

typedef enum {
    REEL_STACKS_TAKEN,      /* the line is blank, or part of an entry */
    REEL_STACKS_COMPLETE,   /* it ended one */
    REEL_STACKS_REMARK,     /* it is not indented, and outside any entry */
    REEL_STACKS_UNREADABLE, /* it ended one that has no plain count */
} reel_stacks_verdict;

/* A zeroed one is ready. */
typedef struct {
    reel_buffer frames;   /* each ends in a newline; innermost first */
    size_t last_stack_at; /* where in them the last of a key's several stacks starts */
    reel_buffer keys;     /* the others, such as a command's name */
    reel_buffer map;      /* "@name"; empty unless it is bpftrace's */
    uint32_t pid;         /* 0 if it is not given */
    int64_t count;
    bool is_ended;      /* the next line starts afresh */
    bool is_in_map;     /* between the brackets */
    bool has_number;    /* a number with no frames before it, which is a count or a key */
    size_t indentation; /* of the last frame */
} reel_stacks_entry;

/* Takes a line that has no spaces at its end. The input's end counts as a blank line. */
reel_stacks_verdict reel_stacks_take_line(reel_stacks_entry *entry, reel_string line);

/* Whether it has begun, and not ended. */
bool reel_stacks_is_unfinished(const reel_stacks_entry *entry);
bool reel_stacks_has_failed(const reel_stacks_entry *entry);
void reel_stacks_entry_free(reel_stacks_entry *entry);

int reel_stacks_sniff(reel_string start);

#endif
