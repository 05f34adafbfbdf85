/* Looking up the calls at some bare frames, and making their names readable. It touches only what
 * is here, so another thread can do it. */
#ifndef REEL_SYMBOLS_LOOKUPS_H
#define REEL_SYMBOLS_LOOKUPS_H

#include "reader/symbols/demangle.h"
#include "reader/symbols/resolver.h"
#include "reader/symbols/unnamed.h"

typedef struct {
    uint32_t frame, copy; /* the source's id, and that in `tables` */
    int64_t recorded_ns;  /* as reel_recorded_by gives it */
} reel_bare_frame;

typedef REEL_ARRAY(reel_bare_frame) reel_bare_frames;

/* One of the calls at a frame's address. */
typedef struct {
    uint32_t frame; /* the source's */
    uint32_t symbol, file, offset;
    int32_t line, first_line;
} reel_found_call;

/* Zero it, set `tables`, and start `resolver`. */
typedef struct {
    reel_tables *tables; /* which have the frames that are asked for, and get the texts */
    reel_bare_frames asked;
    REEL_ARRAY(reel_found_call) found;   /* each frame's together, outermost first */
    REEL_ARRAY(reel_function) functions; /* by the id of a symbol: its name and readable symbol */
    reel_unnamed unnamed;
    reel_resolver resolver;
    reel_demangler demangler;
    reel_ids new_symbols;
    reel_buffer text;
    bool lacks_demangler;
} reel_lookups;

/* Replaces `found` with the calls at the frames in `asked`, which is sorted by mapping. */
reel_status reel_look_up(reel_lookups *lookups, reel_error *error);
/* When the ids of either side end. */
void reel_lookups_retire(reel_lookups *lookups);
/* Warns of what stayed unnamed, and why. */
reel_status reel_lookups_report(reel_lookups *lookups, reel_warn_fn warn, void *user,
                                reel_error *error);
void reel_lookups_free(reel_lookups *lookups);

#endif
