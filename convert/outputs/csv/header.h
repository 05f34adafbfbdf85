/* The names of the columns. */
#ifndef REEL_CSV_HEADER_H
#define REEL_CSV_HEADER_H

#include "format/io/buffer.h"

/* No name occurs twice, even to a database that ignores case. */
reel_status reel_put_csv_header(reel_buffer *out, const reel_info *info, reel_error *error);

/* A derived metric comes last, so that it moves no column. */
static inline bool reel_is_last_column(const reel_metric *metric) {
    return metric->flags & REEL_METRIC_DERIVED;
}

#endif
