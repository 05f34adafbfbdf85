/* Which stacks pass through the garbage collector. */
#ifndef REEL_GC_H
#define REEL_GC_H

#include "format/model/tables.h"

/* A zeroed one is ready. Empty both lists when the ids end. */
typedef struct {
    REEL_ARRAY(bool) frames, stacks;
} reel_gc_marks;

/* Marks the frames and stacks that are new since the last call. False when memory runs out. */
bool reel_mark_gc(reel_gc_marks *marks, const reel_tables *tables);
void reel_gc_marks_free(reel_gc_marks *marks);

#endif
