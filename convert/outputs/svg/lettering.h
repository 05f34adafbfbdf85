/* Fitting text into the room that a picture has for it. The font is monospaced, so room is counted
 * in cells. picture.js fits labels in the same way after a zoom. */
#ifndef REEL_SVG_LETTERING_H
#define REEL_SVG_LETTERING_H

#include "format/io/buffer.h"

#define REEL_CELL_EMS 0.61 /* the width of a cell, in font sizes */

size_t reel_count_cells(reel_string text);

/* The longest start of a text that fits. */
reel_string reel_fitting_start(reel_string text, size_t cells);

/* Writes a text, escaped, and cut with an ellipsis if it has to be. */
void reel_put_fitted(reel_buffer *out, reel_string text, size_t cells);

/* Where a function's own name starts after its qualifiers, as "run" in "Thread.run"; or 0. */
size_t reel_own_name_start(reel_string name);

/* Writes a name, escaped. One that does not fit loses its qualifiers first. */
void reel_put_fitted_name(reel_buffer *out, reel_string name, size_t cells);

#endif
