/* Making stacks, threads and labels of a chunk's constants, each on its first use. */
#ifndef REEL_JFR_NAMES_H
#define REEL_JFR_NAMES_H

#include "format/model/tables.h"
#include "reader/sources/jfr/chunk.h"

/* Zero it, and set the first three. Failures are remembered in `tables`. */
typedef struct {
    reel_jfr_chunk *chunk;
    reel_tables *tables;
    uint32_t pid; /* 0 if unknown */
    reel_ids frames;
    reel_buffer text;
    bool has_missing;   /* a stack or method was referred to that is not in the chunk */
    size_t deepest_cut; /* the frames that the recorder kept of a stack that it cut; 0 if none */
} reel_jfr_names;

uint32_t reel_jfr_stack_of(reel_jfr_names *names, const reel_jfr_record *event);
uint32_t reel_jfr_thread_of(reel_jfr_names *names, const reel_jfr_record *event);
/* The label "class": what was allocated or locked. */
uint32_t reel_jfr_label_of(reel_jfr_names *names, const reel_jfr_record *event);

typedef enum {
    JFR_STATE_UNTOLD, /* async-profiler's mark of a CPU sample */
    JFR_STATE_RUNNABLE,
    JFR_STATE_WAITING
} reel_jfr_thread_state;

reel_jfr_thread_state reel_jfr_state_of(reel_jfr_names *names, const reel_jfr_record *event);

/* A field's text, which lasts until the next call of any of these. */
reel_string reel_jfr_text_of(reel_jfr_names *names, const reel_jfr_record *record,
                             reel_jfr_role role);

/* Call when the tables' ids have ended. */
void reel_jfr_forget_ids(reel_jfr_names *names);
void reel_jfr_names_free(reel_jfr_names *names);

#endif
