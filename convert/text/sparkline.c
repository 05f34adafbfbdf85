#include "convert/text/sparkline.h"

#include <math.h>

enum {
    BAR_HEIGHTS = 8 /* U+2581 to U+2588 */
};

void reel_put_sparkline(reel_buffer *out, const double *figures, size_t count) {
    double highest = 0;
    for (size_t i = 0; i < count; i++)
        if (figures[i] > highest)
            highest = figures[i];
    for (size_t i = 0; i < count; i++) {
        if (isnan(figures[i])) {
            reel_put_char(out, ' ');
        } else if (figures[i] <= 0) {
            reel_put_text(out, "\xc2\xb7");
        } else {
            unsigned height = (unsigned)(figures[i] / highest * BAR_HEIGHTS + 0.5);
            reel_put(out, (const uint8_t[]){0xe2, 0x96, (uint8_t)(0x80 + (height ? height : 1))},
                     3);
        }
    }
}
