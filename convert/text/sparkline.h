/* A series of figures as a row of small bars. */
#ifndef REEL_SPARKLINE_H
#define REEL_SPARKLINE_H

#include "format/io/buffer.h"

/* One character for each: a bar from zero up to the highest figure, a dot for zero or less, and a
 * space for not-a-number, which is a gap in the series. */
void reel_put_sparkline(reel_buffer *out, const double *figures, size_t count);

#endif
