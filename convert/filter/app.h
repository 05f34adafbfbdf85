/* Telling an application's own code from the libraries and runtimes under it. */
#ifndef REEL_APP_H
#define REEL_APP_H

#include "format/model/tables.h"

/* A zeroed one is ready. */
typedef struct {
    REEL_ARRAY(uint8_t) functions; /* by function id: what it was found to be, or 0 */
    /* By stack id: the stack up to its innermost frame of the application, or 0 if it has none.
     * The top bit is set once the stack has entered code that never calls back. */
    reel_ids ends;
} reel_app_judge;

/* Judges the stacks that are new since the last call. False when memory runs out. */
bool reel_judge_application(reel_app_judge *judge, const reel_tables *tables);
void reel_app_judge_forget(reel_app_judge *judge);
void reel_app_judge_free(reel_app_judge *judge);

#define REEL_NO_WAY_BACK 0x80000000U

static inline uint32_t reel_application_end(const reel_app_judge *judge, uint32_t stack) {
    return judge->ends.items[stack] & ~REEL_NO_WAY_BACK;
}

/* For a frame of a stack that reel_application_end gave. */
bool reel_is_application(const reel_app_judge *judge, const reel_tables *tables, uint32_t frame);

#endif
