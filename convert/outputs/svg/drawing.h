/* Drawing a tree of stacks as a standalone SVG flame graph, with no script. */
#ifndef REEL_DRAWING_H
#define REEL_DRAWING_H

#include "convert/tree/tree.h"

#define REEL_SVG_OPTIONS                                                                           \
    {"title", "TEXT", "the page's title"}, {                                                       \
        "min-percent", "P", "leave out boxes narrower than this share; by default none is"         \
    }

typedef struct {
    const reel_output_context *context;
    const reel_tables *tables;  /* frames are named as they are to be shown */
    const reel_weights *widths; /* by stack */
    uint32_t decimals;          /* of the widths */
    const char *title, *subtitle;
    /* Writes a box's tooltip after its name, escaped, and returns its colour as 0xRRGGBB. */
    uint32_t (*describe)(const void *subject, uint32_t stack, reel_buffer *out);
    const void *subject;
} reel_drawing;

/* Checks REEL_SVG_OPTIONS. */
reel_status reel_check_svg_settings(const reel_output_context *context, reel_error *error);

reel_status reel_draw_svg(const reel_drawing *drawing, reel_buffer *out, reel_error *error);

/* "1,234 samples, 5.67%", as flamegraph.pl's titles have it. Only the root's says "100%". */
void reel_put_svg_amount(reel_buffer *out, const reel_profile *profile, int64_t weight,
                         bool is_root);

#endif
