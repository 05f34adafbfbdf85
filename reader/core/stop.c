/* Asking the caller whether to stop. */
#include "format/system/clock.h"
#include "reader/core/state.h"

/* A recorder that gets the same signal has this long to hand over its last samples. */
#define LAST_SAMPLES_NS 250000000

bool reel_reader_poll_stop(reel_reader *reader) {
    const reel_reader_options *options = &reader->options;
    if (!reader->is_stopped && options->progress)
        reader->is_stopped = !options->progress(options->user, &reader->progress);
    return reader->is_stopped;
}

bool reel_reader_may_read_on(void *context) {
    reel_reader *reader = context;
    if (!reel_reader_poll_stop(reader))
        return true;
    if (!reader->hints.ends_on_stop)
        return false;
    if (reader->last_read_ns)
        return reel_monotonic_ns() < reader->last_read_ns;
    reader->last_read_ns = reel_monotonic_ns() + LAST_SAMPLES_NS;
    return true;
}
