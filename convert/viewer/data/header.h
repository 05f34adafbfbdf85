/* A page's names and facts as JSON. script/data/types.js describes the fields. */
#ifndef REEL_VIEWER_HEADER_H
#define REEL_VIEWER_HEADER_H

#include "convert/viewer/content.h"
#include "convert/viewer/look/palette.h"

/* False when memory runs out. */
bool reel_put_page_header(reel_buffer *out, const reel_page_content *content,
                          const reel_palette *palette);

#endif
