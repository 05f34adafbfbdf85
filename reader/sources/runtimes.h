/* Frames that a runtime or its profiler marks by name alone. They keep that name in every format
 * that a profile passes through, so the table holds for all sources, and for old archives. */
#ifndef REEL_RUNTIMES_H
#define REEL_RUNTIMES_H

#include "format/model/tables.h"

/* Whether a frame is the profiler's own, which reports leave out. */
bool reel_is_profiler_frame(const reel_tables *tables, uint32_t frame);
/* Whether a frame is the garbage collector's. */
bool reel_is_gc_frame(const reel_tables *tables, uint32_t frame);

#endif
