/* Times on the wall clock, which are nanoseconds since 1970, and are always shown in UTC. */
#ifndef REEL_DATE_H
#define REEL_DATE_H

#include "format/io/buffer.h"

/* How long after its capture's own start a sample was taken. False if that is out of range. */
static inline bool reel_elapsed_time(const reel_info *capture, int64_t time_ns,
                                     int64_t *elapsed_ns) {
    return !__builtin_sub_overflow(time_ns, capture->shift_ns, elapsed_ns) &&
           !__builtin_sub_overflow(*elapsed_ns, capture->start_ns, elapsed_ns);
}

/* When a sample of this capture was taken; its start if it records no times. False if the capture
 * has no wall clock. */
static inline bool reel_wall_time(const reel_info *capture, int64_t time_ns, int64_t *unix_ns) {
    int64_t elapsed_ns = 0;
    return capture->unix_start_ns &&
           (!(capture->columns & REEL_COLUMN_TIMES) ||
            reel_elapsed_time(capture, time_ns, &elapsed_ns)) &&
           !__builtin_add_overflow(capture->unix_start_ns, elapsed_ns, unix_ns);
}

/* Remembers the last second that it wrote, for columns of dates. A zeroed one is ready. */
typedef struct {
    int64_t second;
    char text[sizeof "2026-12-22T14:00:00"];
} reel_date_writer;

/* RFC 3339, with as many decimals as it takes: 2026-12-22T14:00:00.25Z */
void reel_put_next_date(reel_buffer *out, reel_date_writer *writer, int64_t unix_ns);
void reel_put_date(reel_buffer *out, int64_t unix_ns);
/* For people: 2026-12-22 14:00:00 */
void reel_put_plain_date(reel_buffer *out, int64_t unix_ns);

/* Rounds towards the past, also before 1970. `divisor` is positive. */
static inline int64_t reel_floor_divide(int64_t value, int64_t divisor) {
    return value / divisor - (value % divisor < 0);
}

#endif
