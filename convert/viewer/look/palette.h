/* The colour of each package, for the page and the SVG alike. */
#ifndef REEL_VIEWER_PALETTE_H
#define REEL_VIEWER_PALETTE_H

#include "convert/tree/tree.h"

/* Colour c has the hue c % REEL_HUES, and the second round of hues is darker. The page's
 * script/graph/colors.js has the same ones. */
enum {
    REEL_HUES = 8,
    REEL_COLORS = 2 * REEL_HUES
};

typedef struct {
    double prominence; /* its share of the graph's area, plus its share of the self weight */
    uint8_t color;
    bool is_standard;
} reel_package_look;

/* A zeroed one is ready. A package's id is that of its name; 0 is for code that names none. */
typedef struct {
    reel_tables names;
    REEL_ARRAY(reel_package_look) looks; /* by package */
    reel_ids ranking;                    /* the packages, the most prominent first */
    reel_ids of_function;
} reel_palette;

/* A package gets the colour that its name leads to, unless a more prominent one has taken it or its
 * neighbour.
 * Where a function has a `symbol`, that is taken for its name. */
reel_status reel_choose_palette(reel_palette *palette, const reel_tables *tables,
                                const reel_weights *stacks, reel_error *error);
void reel_palette_free(reel_palette *palette);

/* A package's colour on a light ground, as 0xRRGGBB. */
uint32_t reel_package_rgb(const reel_palette *palette, uint32_t package);

#endif
