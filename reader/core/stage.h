/* The stages that batches pass on their way to a collector. Each pulls from the one before it, and
 * the first is the cursor. */
#ifndef REEL_STAGE_H
#define REEL_STAGE_H

#include "format/model/remap.h"
#include "reader/core/request.h"

/* What one pull gives. All of it lasts until the next. */
typedef struct {
    const reel_tables *tables; /* NULL at the end */
    reel_batch batch;          /* without `capture_info` there is none, though ids may still end */
    bool retires;              /* all ids end after it */
} reel_delivery;

typedef struct reel_stage reel_stage;

/* Only `size` and `next` are required. */
typedef struct {
    size_t size; /* of the zeroed struct that starts with its reel_stage */
    /* Replaces `*whole` with what the later stages are to see, until its next call. It is called
     * before the first batch and, with `is_final`, after the last. */
    reel_status (*describe)(reel_stage *stage, const reel_info **whole, bool is_final,
                            reel_error *error);
    /* Turns what is wanted of it into what it wants of the stage before it. */
    reel_status (*start)(reel_stage *stage, reel_demand *demand, reel_error *error);
    /* Pulls from stage->before, once or more, and fills `delivery`. It may give other tables, in
     * which one frame has become none or several. It is not called again after the end. */
    reel_status (*next)(reel_stage *stage, reel_delivery *delivery, reel_error *error);
    /* Called before the next pull, if its last delivery retired the ids. */
    reel_status (*retire)(reel_stage *stage, reel_error *error);
    /* Frees what the struct points to. */
    void (*destroy)(reel_stage *stage);
} reel_stage_kind;

struct reel_stage {
    const reel_stage_kind *kind;
    reel_stage *before, *after;
    bool has_retired, has_ended;
};

reel_status reel_pull(reel_stage *stage, reel_delivery *delivery, reel_error *error);

/* The tables of a stage that changes what ids stand for. Zero it, and set the hooks of `remap`. */
typedef struct {
    reel_tables tables;
    reel_remap remap;
    reel_rows rows;
    uint32_t columns; /* that the batches have */
} reel_stage_tables;

reel_status reel_stage_tables_start(reel_stage_tables *own, uint32_t columns, uint64_t max_memory,
                                    reel_error *error);
/* Carries a delivery's ids into these tables, which it then gives. */
reel_status reel_stage_tables_carry(reel_stage_tables *own, reel_delivery *delivery,
                                    reel_error *error);
reel_status reel_stage_tables_retire(reel_stage_tables *own, reel_error *error);
void reel_stage_tables_free(reel_stage_tables *own);

/* Start with REEL_NO_STAGES. */
typedef struct {
    reel_stage *first, *last;
    reel_demand demand; /* of the collector; it counts until the first pull */
    bool has_started;
} reel_stages;

#define REEL_NO_STAGES ((reel_stages){.demand = {.from_ns = INT64_MIN, .to_ns = INT64_MAX}})

/* Appends a zeroed stage, which stays the list's. NULL when memory runs out. */
void *reel_stages_add(reel_stages *stages, const reel_stage_kind *kind, reel_error *error);
reel_status reel_stages_describe(reel_stages *stages, const reel_info **whole, bool is_final,
                                 reel_error *error);
reel_status reel_stages_next(reel_stages *stages, reel_delivery *delivery, reel_error *error);
/* Hands all that they give to a collector. */
reel_status reel_stages_replay(reel_stages *stages, const reel_collector *collector,
                               reel_error *error);
void reel_stages_free(reel_stages *stages);

#endif
