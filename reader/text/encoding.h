/* Text as editors and shells save it: with a byte order mark, in UTF-16, with CR for LF. */
#ifndef REEL_ENCODING_H
#define REEL_ENCODING_H

#include "reader/input/input.h"

#define REEL_BYTE_ORDER_MARK "\xef\xbb\xbf"

/* Drops a byte order mark, and where need be replaces `*input` with UTF-8 in lines that end in LF.
 * Binary data is left alone. */
reel_status reel_input_normalise_text(reel_input **input, reel_error *error);

/* Appends little-endian UTF-16 as UTF-8. */
void reel_put_utf16le(reel_buffer *out, reel_string units);

#endif
