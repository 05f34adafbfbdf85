/* Which function of one profile is which of another, when paths may have changed. */
#ifndef REEL_MATCH_H
#define REEL_MATCH_H

#include "convert/diff/notes.h"
#include "format/model/tables.h"

/* For each frame of `before`, the frame of `after` that is the same function, or 0. Both tables
 * have one frame for each function. Files that seem renamed are noted. NULL when memory runs out;
 * the caller frees the result. */
uint32_t *reel_match_functions(const reel_tables *before, const reel_tables *after,
                               reel_notes *notes);

/* The last `components` > 0 of a path. From nine up, that is all of it. */
reel_string reel_path_end(reel_string path, size_t components);

#endif
