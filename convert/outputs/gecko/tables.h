/* The tables that all threads share. */
#ifndef REEL_GECKO_TABLES_H
#define REEL_GECKO_TABLES_H

#include "convert/timeline/timeline.h"

/* The members "shared" and "libs". */
reel_status reel_put_gecko_tables(reel_timeline *timeline, reel_buffer *out, reel_error *error);

#endif
