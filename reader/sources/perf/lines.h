/* The lines that follow a header of `perf script`:
 *
 *     <tab>   address symbol+0xoffset (module)
 *       file:line
 *      registers, branches, instructions and other fields
 *
 * Without call chains, the one frame and those fields end the header. */
#ifndef REEL_PERF_LINES_H
#define REEL_PERF_LINES_H

#include <stackreel/format.h>

/* perf pads addresses, which tells them from other numbers. */
#define REEL_PERF_ADDRESS_WIDTH 16U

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

bool reel_perf_parse_frame(reel_string line, reel_perf_frame *frame);
bool reel_perf_parse_place(reel_string line, reel_perf_place *place);

/* The part of a header's `rest` that is a frame, or nothing. */
reel_string reel_perf_trailing_frame(reel_string rest);

/* Whether a line that is not empty holds only fields that say nothing of stacks and threads. */
bool reel_perf_is_field_line(reel_string line, bool frames_have_tabs);

#endif
