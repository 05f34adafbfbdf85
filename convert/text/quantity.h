/* Amounts and names, as people read them. */
#ifndef REEL_QUANTITY_H
#define REEL_QUANTITY_H

#include "format/io/buffer.h"

/* What a metric is counted in: "samples", "nanoseconds", "bytes", "cycles". */
const char *reel_unit_name(const reel_metric *metric);

/* 1,234,567.25 */
void reel_put_grouped(reel_buffer *out, int64_t value, uint32_t decimals);
/* Exactly `decimals` places, rounded as printf does, whatever the locale. */
void reel_put_places(reel_buffer *out, double value, int decimals);
/* 1,089 s, 32.41 s, 45.6 ms */
void reel_put_seconds(reel_buffer *out, double seconds);
/* 7.2 GiB, 512 B */
void reel_put_bytes(reel_buffer *out, double bytes);
/* A stored value of a metric: as a time, as a size, or else as a number without its unit. */
void reel_put_amount(reel_buffer *out, const reel_metric *metric, int64_t value);
/* Whether reel_put_amount writes the unit too. */
bool reel_amount_has_unit(const reel_metric *metric);

/* Printable, with the end of a long text as an ellipsis. */
void reel_put_shortened(reel_buffer *out, reel_string text);
/* A printable function name, with long generic and template arguments as an ellipsis. */
void reel_put_abbreviated(reel_buffer *out, reel_string name);

#endif
