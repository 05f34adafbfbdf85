/* The two ways in which a census is written. */
#ifndef REEL_INFO_VIEWS_H
#define REEL_INFO_VIEWS_H

#include "convert/outputs/info/census.h"
#include "format/io/buffer.h"

void reel_put_census_json(const reel_census *census, reel_buffer *out);
reel_status reel_put_census_text(const reel_census *census, reel_buffer *out, reel_error *error);

#endif
