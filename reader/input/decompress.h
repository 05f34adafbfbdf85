/* Decoders for compressed inputs. Each replaces `*input` with its decompressed form. */
#ifndef REEL_DECOMPRESS_H
#define REEL_DECOMPRESS_H

#include "reader/input/input.h"

reel_status reel_input_unzstd(reel_input **input, reel_error *error);

/* Takes off the gzip and zstd layers that the input starts with, if any. */
reel_status reel_input_decompress(reel_input **input, reel_error *error);

#endif
