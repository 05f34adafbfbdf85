/* Writing the viewer's page around its content. */
#ifndef REEL_VIEWER_PAGE_H
#define REEL_VIEWER_PAGE_H

#include "convert/viewer/content.h"

#define REEL_PAGE_TITLE_OPTION                                                                     \
    { "title", "TEXT", "the title, in place of the input's name" }
#define REEL_PAGE_MIN_PERCENT_OPTION                                                               \
    { "min-percent", "PERCENT", "fold calls below this share into [pruned], for a smaller page" }
#define REEL_SOURCE_MAP_OPTION                                                                     \
    { "source-map", "FROM=TO", "look in directory TO for sources that were recorded in FROM" }

/* Checks the settings that reel_put_page reads. */
reel_status reel_check_page_settings(const reel_output_context *context, reel_error *error);

/* The same, and it says what a profile must tell apart to be shown on a page. */
reel_status reel_shape_for_page(const reel_output_context *context, bool with_sources,
                                reel_profile_shape *shape, reel_error *error);

reel_status reel_put_page(reel_buffer *out, reel_page_content content, reel_error *error);

#endif
