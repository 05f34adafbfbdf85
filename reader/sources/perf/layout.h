/* What the first lines of a text show: whether perf printed it, and with which fields. */
#ifndef REEL_PERF_LAYOUT_H
#define REEL_PERF_LAYOUT_H

#include "reader/sources/perf/header.h"

typedef struct {
    unsigned required; /* the REEL_PERF_* fields by which a header is known */
    unsigned absent;   /* for reel_perf_parse_header */
    bool is_headless;  /* -F left only the frames */
    bool frames_have_tabs;
    uint64_t shared_id; /* one that several commands take in turn, or 0 */
} reel_perf_layout;

/* As in reel_source_kind. */
int reel_perf_sniff(reel_string start);

/* `is_perf` says that the text passed reel_perf_sniff. */
reel_perf_layout reel_perf_find_layout(reel_string start, bool is_perf);

/* Whether a line is a frame that lost its indent, given what it gives as a header. */
bool reel_perf_is_unindented_frame(reel_string line, const reel_perf_header *header);

#endif
