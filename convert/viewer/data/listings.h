/* Embedding source files in a page, with any doubt that they still fit the samples. */
#ifndef REEL_VIEWER_LISTINGS_H
#define REEL_VIEWER_LISTINGS_H

#include "convert/viewer/content.h"

/* A JSON object from the string id of each file to {"text": ..., "doubt": ...} or
 * {"missing": why}. False when memory runs out. */
bool reel_put_listings(reel_buffer *out, const reel_page_content *content);

#endif
