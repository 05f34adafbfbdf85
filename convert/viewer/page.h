/* Writing the viewer's page around its content. */
#ifndef REEL_VIEWER_PAGE_H
#define REEL_VIEWER_PAGE_H

#include "convert/viewer/content.h"

/* Checks the settings that reel_put_page reads. */
reel_status reel_check_page_settings(const reel_output_context *context, reel_error *error);

reel_status reel_put_page(reel_buffer *out, reel_page_content content, reel_error *error);

#endif
