/* A frame as a row of a report shows it: its name, its file or module, and its line. */
#ifndef REEL_TEXT_FRAMES_H
#define REEL_TEXT_FRAMES_H

#include "convert/text/grid.h"
#include "convert/tree/tree.h"

/* The last two cells of a row, which this ends. */
void reel_add_frame_cells(reel_grid *grid, const reel_tables *tables, uint32_t frame,
                          bool full_names);
/* Opens an object, and leaves it open for more members. */
void reel_put_frame_json(reel_buffer *out, const reel_tables *tables, uint32_t frame);
int reel_order_by_name(const reel_tables *tables, uint32_t a, uint32_t b);
/* The heaviest first. `weights` are by frame. */
int reel_order_by_self(const reel_tables *tables, const reel_weights *weights, uint32_t a,
                       uint32_t b);

/* A printable path, with the start of a long one as an ellipsis. */
void reel_put_short_path(reel_buffer *out, reel_string path);

#endif
