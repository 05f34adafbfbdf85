/* Embedding the source files that a profile names. A profile may come from a stranger and name any
 * path, so only regular files that look like source code are read, and only so much of them. */
#ifndef REEL_VIEWER_SOURCES_H
#define REEL_VIEWER_SOURCES_H

#include "convert/viewer/content.h"

#define REEL_MAX_SOURCE_BYTES (2U << 20)
#define REEL_MAX_PAGE_SOURCE_BYTES (64U << 20)

/* Checks every "source-map" setting. */
reel_status reel_check_source_maps(const reel_pair *settings, reel_error *error);

/* A JSON object from the string id of each file to its text, or to {"missing": why}. False when
 * memory runs out. */
bool reel_put_sources(reel_buffer *out, const reel_tables *tables,
                      const reel_output_context *context);

#endif
