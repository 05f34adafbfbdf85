/* Lines of collapsed text, made from a tree whose frames are named as they are to be written. */
#ifndef REEL_LINES_H
#define REEL_LINES_H

#include "format/io/buffer.h"
#include "format/model/tables.h"

/* For each frame f, the ranks in byte order of its name, at [2 * f], and of its name followed by
 * ';', at [2 * f + 1]. NULL when memory runs out; the caller frees the result. */
uint32_t *reel_rank_names(const reel_tables *tables);

/* For each stack, the rank of its line in byte order, found without building the lines. NULL when
 * memory runs out; the caller frees the result. */
uint32_t *reel_rank_lines(const reel_tables *tables, const uint32_t *name_ranks);

typedef struct {
    uint32_t stack;
    size_t end; /* of its text */
} reel_line_step;

/* Keeps the last line, so that the next rewrites only where it differs. A zeroed one is ready. */
typedef struct {
    const reel_string *texts; /* optional, by frame: to use instead of its name and ';' */
    reel_buffer text;
    REEL_ARRAY(reel_line_step) steps; /* by depth */
} reel_line;

/* A stack's names, root first, each followed by ';'. On failure text.failed is set. */
reel_string reel_line_of(reel_line *line, const reel_tables *tables, uint32_t stack);
void reel_line_free(reel_line *line);

#endif
