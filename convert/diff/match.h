/* Recognising the functions of one profile in another, although their files moved. */
#ifndef REEL_MATCH_H
#define REEL_MATCH_H

#include "format/model/tables.h"

/* For each frame of `before`, the frame of `after` that is the same function, or 0. Both have one
 * frame for each function. NULL when memory runs out; the caller frees the result. */
uint32_t *reel_match_functions(const reel_tables *before, const reel_tables *after);

#endif
