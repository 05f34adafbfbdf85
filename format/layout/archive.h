/* The layout of the .reel archive, which spec/reel.md describes. These numbers never change. */
#ifndef REEL_LAYOUT_ARCHIVE_H
#define REEL_LAYOUT_ARCHIVE_H

#define ARCHIVE_MARKER "\xf7RL"

/* A record's header: the marker, then these. */
enum {
    ARCHIVE_KIND_AT = 3,
    ARCHIVE_LENGTH_AT = 4,
    ARCHIVE_CHECKSUM_AT = 8,
    ARCHIVE_HEADER_CHECKSUM_AT = 16,
    ARCHIVE_HEADER_BYTES = 20
};

/* A reader skips an unknown kind of record or field if its number is odd, and else refuses it. */
#define ARCHIVE_IS_SKIPPABLE(number) ((number) % 2 == 1)

enum {
    ARCHIVE_SEGMENT = 2,
    ARCHIVE_CHUNK = 4,
    ARCHIVE_END = 6
};

/* The fields of segment and end records. */
enum {
    ARCHIVE_FACTS = 2,
    ARCHIVE_METRIC = 4,
    ARCHIVE_PROPERTY = 6,
    ARCHIVE_INDEX = 7
};

/* The columns of a chunk. Each is the field with twice its number. */
enum {
    ARCHIVE_TEXT_LENGTHS,
    ARCHIVE_TEXT,
    ARCHIVE_FUNCTIONS,
    ARCHIVE_FRAME_FUNCTIONS,
    ARCHIVE_FRAME_LINES,
    ARCHIVE_FRAME_SPANS,
    ARCHIVE_FRAME_ADDRESSES,
    ARCHIVE_FRAME_KINDS,
    ARCHIVE_NEW_THREADS,
    ARCHIVE_NEW_LABELS,
    ARCHIVE_MOVES,
    ARCHIVE_LONG_RUNS,
    ARCHIVE_ANCHORS_LOW,
    ARCHIVE_ANCHORS_HIGH,
    ARCHIVE_GROWTH,
    ARCHIVE_CALLEES,
    ARCHIVE_CALLEE_IDS,
    ARCHIVE_THREADS,
    ARCHIVE_STATES,
    ARCHIVE_LABELS,
    ARCHIVE_STEPS,
    ARCHIVE_LONG_STEPS,
    ARCHIVE_TICKS,
    ARCHIVE_VALUES, /* of the first metric; the others follow */
    ARCHIVE_COLUMNS = ARCHIVE_VALUES + 32
};

enum {
    ARCHIVE_STORED,
    ARCHIVE_ZSTD
};

enum {
    ARCHIVE_NEW = 0,           /* a reference to an entry that is defined on the spot */
    ARCHIVE_SAME_FUNCTION = 1, /* in frame functions; ids follow */
    ARCHIVE_KNOWN_FRAME = 1,   /* in callees; ranks follow */
    ARCHIVE_FIRST_NUMBER = 2,  /* of those ids and ranks */
    ARCHIVE_SHORT_RUNS = 4,    /* the run lengths that a move holds; the last means "or more" */
    ARCHIVE_LONG_STEP = 255,
    ARCHIVE_END_LENGTH_BYTES = 4
};

enum {
    ARCHIVE_MAX_BYTES = 1 << 28, /* of a payload, and of a chunk's decompressed columns */
    ARCHIVE_MAX_ROWS = 1 << 20,
    ARCHIVE_MAX_CLOCK = 1 << 21
};

#endif
