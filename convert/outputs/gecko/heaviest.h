/* The Firefox Profiler hides threads by their number of rows, whatever those weigh. */
#ifndef REEL_GECKO_HEAVIEST_H
#define REEL_GECKO_HEAVIEST_H

#include "convert/timeline/timeline.h"

/* Adds the keys of `meta` that make it show the heaviest threads, and select the first of them. */
reel_status reel_put_heaviest_threads(reel_timeline *timeline, reel_buffer *out, reel_error *error);

#endif
