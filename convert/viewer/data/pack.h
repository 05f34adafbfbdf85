/* A page's tables and samples as varints in base64. script/data/profile.js reads them. */
#ifndef REEL_VIEWER_PACK_H
#define REEL_VIEWER_PACK_H

#include "convert/viewer/content.h"
#include "convert/viewer/look/palette.h"

/* False when memory runs out. */
bool reel_pack_samples(reel_buffer *out, const reel_page_samples *samples,
                       const reel_palette *palette);

#endif
