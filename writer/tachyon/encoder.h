/* The encoder of CPython's capture format. */
#ifndef REEL_TACHYON_ENCODER_H
#define REEL_TACHYON_ENCODER_H

#include "format/io/sink.h"

typedef struct {
    bool uncompressed;
    reel_warn_fn warn; /* told what the format cannot hold; optional */
    void *user;
    uint64_t max_memory;
} reel_tachyon_options;

/* A collector that writes a capture to `sink` when it finishes. NULL on failure. */
const reel_collector *reel_tachyon_encoder(reel_sink *sink, const reel_tachyon_options *options,
                                           reel_error *error);

#endif
