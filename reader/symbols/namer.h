/* --symbols for a source whose ids come with its input, so that it cannot add names to its tables.
 * It keeps those to itself, and the reader gets a copy in which bare addresses are named. */
#ifndef REEL_NAMER_H
#define REEL_NAMER_H

#include "format/model/remap.h"
#include "reader/symbols/map.h"

/* A zeroed one does nothing. */
typedef struct {
    reel_symbol_map map;
    reel_tables own; /* the source's, except while it runs */
    reel_remap remap;
    reel_buffer text;
    const reel_source *source;
} reel_namer;

typedef reel_status (*reel_source_step)(reel_source *source, reel_error *error);

/* At the end of the source's `open`. */
reel_status reel_namer_start(reel_namer *namer, reel_source *source, reel_error *error);
/* These run the source's own `next` and `retire`. */
reel_status reel_namer_next(reel_namer *namer, reel_source *source, reel_source_step next,
                            reel_error *error);
reel_status reel_namer_retire(reel_namer *namer, reel_source *source, reel_source_step retire,
                              reel_error *error);
void reel_namer_free(reel_namer *namer);

#endif
