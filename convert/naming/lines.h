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

/* For each stack, the bytes of its line. NULL when memory runs out; the caller frees the result. */
uint64_t *reel_measure_lines(const reel_tables *tables);

typedef struct {
    uint32_t stack;
    uint64_t end; /* of its text in the line */
} reel_line_step;

/* A stack's names, root first, each followed by ';'. It keeps the last line, so that the next is
 * rewritten only where it differs; of a very long one, only the start. A zeroed one is ready. */
typedef struct {
    const reel_string
        *numbers;      /* optional, by frame: to write instead of names, with ',' between */
    reel_buffer text;  /* `failed` is set when memory runs out */
    size_t text_depth; /* how many frames the text has */
    REEL_ARRAY(reel_line_step) steps; /* by depth */
} reel_line;

/* Makes it this stack's line, and returns the length of all of it. */
uint64_t reel_set_line(reel_line *line, const reel_tables *tables, uint32_t stack);
/* Writes the line, without the separator at its end. */
void reel_put_line(reel_buffer *out, const reel_line *line, const reel_tables *tables);
/* Forgets the last line, when the ids of its tables end. */
void reel_forget_line(reel_line *line);
void reel_line_free(reel_line *line);

#endif
