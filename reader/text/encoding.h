/* Text as editors and shells save it: with a byte order mark, or in UTF-16. */
#ifndef REEL_ENCODING_H
#define REEL_ENCODING_H

#include "reader/input/input.h"

#define REEL_BYTE_ORDER_MARK "\xef\xbb\xbf"

/* Drops a byte order mark, and replaces a UTF-16 `*input` with its UTF-8 form. */
reel_status reel_input_to_utf8(reel_input **input, reel_error *error);

#endif
