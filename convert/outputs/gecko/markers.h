/* A thread's table of markers. */
#ifndef REEL_GECKO_MARKERS_H
#define REEL_GECKO_MARKERS_H

#include "convert/timeline/timeline.h"
#include "convert/tree/gc.h"
#include "format/model/excess.h"

/* The first ones are bits of a sample's conditions, in this order. */
enum {
    MARKER_GIL,
    MARKER_GIL_WAIT,
    MARKER_ON_CPU,
    MARKER_OFF_CPU,
    MARKER_EXCEPTION,
    MARKER_GC,
    MARKER_OPCODE,
    MARKER_KINDS
};

enum {
    MARKER_DATA,
    MARKER_NAME,
    MARKER_START,
    MARKER_END,
    MARKER_PHASE,
    MARKER_CATEGORY,
    MARKER_COLUMNS
};

/* Turns one thread's samples into intervals. Its columns wait in spools until the thread ends. */
typedef struct {
    reel_timeline *timeline;
    const reel_info *capture; /* of the thread at hand */
    int64_t zero_ns, period_ns;
    uint32_t names[MARKER_KINDS]; /* string ids */
    uint8_t conditions[256];      /* by state */
    reel_gc_marks gc;
    bool has_opcodes, names_opcodes;
    int64_t longest_gap_ns;
    reel_sink *columns[MARKER_COLUMNS];
    uint64_t count;
    unsigned open;         /* conditions of the last sample */
    uint32_t opcode_frame; /* of the last sample, or 0 */
    int64_t starts[MARKER_KINDS];
    int64_t last_ns;
    reel_excess *excess; /* if set, markers are only counted there */
} reel_markers;

/* Set `timeline` and `zero_ns` of zeroed markers first. Free them either way. */
reel_status reel_markers_start(reel_markers *markers, reel_error *error);
/* Each opcode's marker repeats its function's name. This refuses too much of that. */
reel_status reel_markers_check_names(const reel_markers *markers, reel_error *error);
/* Before each thread. */
void reel_markers_set_capture(reel_markers *markers, const reel_info *capture);
void reel_markers_add(reel_markers *markers, const reel_stretch *stretch);
/* Writes the thread's marker table, and makes ready for the next. */
reel_status reel_markers_end_thread(reel_markers *markers, reel_buffer *out, reel_error *error);
void reel_markers_free(reel_markers *markers);

#endif
