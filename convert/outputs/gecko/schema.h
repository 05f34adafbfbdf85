/* The Firefox Profiler's processed format, version 60: the first whose threads share tables.
 * The profiler upgrades older versions as it loads them. */
#ifndef REEL_GECKO_SCHEMA_H
#define REEL_GECKO_SCHEMA_H

#include "format/io/buffer.h"

/* Categories. */
enum {
    GECKO_OTHER,
    GECKO_PYTHON,
    GECKO_NATIVE,
    GECKO_KERNEL,
    GECKO_JIT,
    GECKO_GC,
    GECKO_GIL,
    GECKO_CPU,
    GECKO_EXCEPTION,
    GECKO_OPCODE
};

/* The time from one sample to the next, or a millisecond where that is unknown or absurd. */
static inline int64_t reel_gecko_period_ns(const reel_info *info) {
    double period_ns = reel_metric_seconds(info, 0) * 1e9;
    return period_ns >= 1 && period_ns < 1e15 ? (int64_t)(period_ns + 0.5) : 1000000;
}

/* Nanoseconds as milliseconds. */
static inline void reel_put_gecko_time(reel_buffer *out, int64_t nanoseconds) {
    reel_put_decimal(out, nanoseconds, 6);
}

#endif
