/* What the reader and the writer of flame graph SVGs share. */
#ifndef REEL_LAYOUT_SVG_H
#define REEL_LAYOUT_SVG_H

/* The legend of our comparisons, whose boxes mix two profiles and so cannot be read back. */
#define REEL_DIFF_SVG_TEXT "Red grew, blue shrank, grey is within noise."

#endif
