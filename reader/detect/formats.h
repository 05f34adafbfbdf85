/* Telling input formats apart. */
#ifndef REEL_FORMATS_H
#define REEL_FORMATS_H

#include "reader/core/source.h"

/* Takes any compression and UTF-16 off source->input and sets source->kind, from the options if
 * they name a format and else from the first bytes. */
reel_status reel_detect_format(reel_source *source, reel_error *error);

#endif
