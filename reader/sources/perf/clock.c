#include "reader/sources/perf/clock.h"

#include <stdio.h>

#include "format/base/date.h"
#include "format/base/limits.h"
#include "reader/text/words.h"

enum {
    ROUNDING_NS = 1000 /* times are printed in microseconds */
};

/* "2026-12-22 14:00:00.000000 = 1797948000.000000 (TOD) = 100.000000000 (monotonic)" */
static void read_reference(reel_perf_clock *clock, reel_string value) {
    (void)reel_take_until(&value, '=');
    reel_string since_1970 = reel_take_until(&value, '=');
    if (!reel_parse_decimal(reel_take_word(&since_1970), 9, &clock->reference_unix_ns) ||
        !reel_parse_decimal(reel_take_word(&value), 9, &clock->reference_ns))
        clock->reference_unix_ns = 0;
}

void reel_perf_clock_read(reel_perf_clock *clock, reel_string key, reel_string value) {
    if (reel_equals(key, "reference time"))
        read_reference(clock, value);
    else if (reel_equals(key, "time of first sample"))
        (void)reel_parse_decimal(value, 9, &clock->first_sample_ns);
}

static int64_t parse_date(reel_string date) {
    char text[48];
    int64_t unix_ns = 0;
    (void)snprintf(text, sizeof text, "%.*s", (int)reel_first_bytes(date, sizeof text).length,
                   date.data);
    return reel_parse_date(text, &unix_ns, NULL) == REEL_OK ? unix_ns : 0;
}

int64_t reel_perf_unix_time(const reel_perf_clock *clock, const reel_perf_header *header) {
    if (!clock->reference_unix_ns || !(header->fields & REEL_PERF_TIME))
        return header->fields & REEL_PERF_DATE ? parse_date(header->date) : 0;
    /* --reltime counts from the first sample. */
    bool is_relative = header->time_ns < clock->first_sample_ns - ROUNDING_NS;
    int64_t since =
        header->time_ns - clock->reference_ns + (is_relative ? clock->first_sample_ns : 0);
    return since > -clock->reference_unix_ns &&
                   since <= REEL_MAX_MAGNITUDE - clock->reference_unix_ns
               ? clock->reference_unix_ns + since
               : 0;
}
