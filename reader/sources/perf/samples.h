/* Putting samples together from the lines of `perf script`, into the source's rows. */
#ifndef REEL_PERF_SAMPLES_H
#define REEL_PERF_SAMPLES_H

#include "reader/sources/perf/chain.h"
#include "reader/sources/perf/events.h"
#include "reader/sources/perf/layout.h"
#include "reader/text/scanner.h"

#define REEL_PERF_EXPECTED "a sample or a frame of perf script"

typedef enum {
    REEL_PERF_BETWEEN_SAMPLES,
    REEL_PERF_IN_SAMPLE,
    REEL_PERF_IN_OTHER_EVENT
} reel_perf_phase;

/* The sample that is being read. */
typedef struct {
    reel_ids frames; /* innermost first */
    uint32_t capture, thread, labels;
    uint32_t command; /* REEL_PERF_IN_* */
    int64_t time_ns, period;
    bool has_chain;   /* its frames are on lines of their own */
    bool is_indented; /* as perf prints samples without chains */
    bool saw_blank;   /* so it is whole, unless the text is double-spaced */
    size_t last_line_frames;
} reel_perf_sample;

typedef struct {
    reel_scanner scanner;
    reel_perf_frames frames;
    reel_perf_chain chain;
    reel_perf_events events;
    reel_perf_phase phase;
    reel_perf_sample sample;
    reel_perf_layout layout;
    bool in_command_line; /* which --header prints, and which may span lines */
    bool saw_chain, saw_text;
    uint64_t header_line; /* the number of the last one */
    int64_t header_ns;    /* and its time, whatever its event */
    uint64_t samples;
} reel_perf_state;

/* It adds one row at most. */
reel_status reel_perf_read_line(reel_source *source, reel_perf_state *state, reel_string line,
                                reel_error *error);
/* Right after a header: takes the sample's whole call chain from the window, if it can. */
void reel_perf_read_whole_chain(reel_source *source, reel_perf_state *state);
void reel_perf_end_sample(reel_source *source, reel_perf_state *state);

#endif
