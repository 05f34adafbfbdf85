/* The layout of CPython's capture format, which spec/tachyon.md describes. */
#ifndef REEL_LAYOUT_TACHYON_H
#define REEL_LAYOUT_TACHYON_H

#define TACHYON_MAGIC 0x54414348U
#define TACHYON_STATISTICS_MAGIC "TACHSTAT"

/* The property that keeps the recorder's switches, and their names from the lowest bit up. */
#define TACHYON_FEATURES_PROPERTY "cpython.features"
#define TACHYON_FEATURE_NAMES                                                                      \
    { "all-threads", "native", "gc", "opcodes", "blocking" }

enum {
    TACHYON_VERSION = 1,
    TACHYON_HEADER_BYTES = 64,
    TACHYON_FOOTER_BYTES = 32,
    TACHYON_RECORD_HEAD_BYTES = 13,
    TACHYON_STATISTICS_BYTES = 56,
    TACHYON_SHORT_STATISTICS_BYTES = 32,
    TACHYON_HAS_FAILED = 1,
    TACHYON_HAS_MISSED = 2,
    TACHYON_MODE_MASK = 7,
    TACHYON_FEATURES_VALID = 8,
    TACHYON_FIRST_FEATURE = 16,
    TACHYON_NO_OPCODE = 255,
    TACHYON_RECORDER_DEPTH = 256 /* the recorder keeps this many innermost frames */
};

enum {
    TACHYON_REPEAT,
    TACHYON_FULL,
    TACHYON_SUFFIX,
    TACHYON_POP_PUSH,
    TACHYON_RECORD_KINDS
};

#endif
