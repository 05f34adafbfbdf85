/* The lines that `perf script` prints. Any field may be missing, as -F decides:
 *
 *     command pid/tid [cpu] time: period event: anything
 *     <tab>   address symbol+0xoffset (module)
 *       file:line
 *
 * Without call chains, the one frame ends the first line. */
#ifndef REEL_PERF_SYNTAX_H
#define REEL_PERF_SYNTAX_H

#include <stackreel/format.h>

enum {
    REEL_PERF_PID = 1,
    REEL_PERF_TID = 2,
    REEL_PERF_CPU = 4,
    REEL_PERF_TIME = 8,
    REEL_PERF_PERIOD = 16,
    REEL_PERF_EVENT = 32
};

typedef struct {
    unsigned fields; /* REEL_PERF_* */
    reel_string command, event;
    reel_string rest; /* what follows the fields */
    uint64_t pid, tid, cpu, period;
    int64_t time_ns;
} reel_perf_header;

typedef struct {
    uint64_t address;
    uint32_t offset;
    reel_string symbol, module;
    bool inlined;
} reel_perf_frame;

typedef struct {
    reel_string file; /* empty if perf did not know it */
    int32_t line;
    bool inlined;
} reel_perf_place;

/* Any line passes for a bare command, so the caller judges by the fields that were found. */
reel_perf_header reel_perf_parse_header(reel_string line);
bool reel_perf_parse_frame(reel_string line, reel_perf_frame *frame);
bool reel_perf_parse_place(reel_string line, reel_perf_place *place);

/* The part of a header's `rest` that is a frame, or nothing. */
reel_string reel_perf_trailing_frame(reel_string rest);

/* "cycles" for "cycles:ppp". */
reel_string reel_perf_bare_event(reel_string event);

/* As in reel_source_kind. */
int reel_perf_sniff(reel_string start);

#endif
