/* The keys of the samples' labels, and how often each value occurs. */
#ifndef REEL_INFO_LABELS_H
#define REEL_INFO_LABELS_H

#include "format/model/tables.h"

/* A key such as a request's id has no end of values, so only this many of each are counted. */
#define REEL_MOST_LABEL_VALUES 10000U
#define REEL_LABEL_VALUE_BYTES 1024U /* longer values count by their start */

/* By hash, so that a value that will not be counted need not be kept to be looked for. */
typedef struct {
    uint64_t key, text_hash;
} reel_label_value;

typedef struct {
    uint32_t key, text; /* string ids; a number is kept as text */
    int64_t samples;
} reel_label_tally;

typedef struct {
    uint32_t value_count;
    bool has_uncounted_values;
} reel_label_key;

/* Zero it, and reset its tables. */
typedef struct {
    reel_tables tables;              /* the strings */
    REEL_ARRAY(reel_label_key) keys; /* by string id */
    REEL_SET(reel_label_value) values;
    REEL_ARRAY(reel_label_tally) tallies; /* by value */
    REEL_ARRAY(int64_t) set_samples;      /* by the source's label set, until its ids end */
    reel_ids order; /* once sorted: the values by key, and then the commonest first */
} reel_label_counts;

/* Each is false when memory runs out. */
bool reel_count_labels(reel_label_counts *counts, const reel_tables *tables,
                       const reel_batch *batch);
bool reel_retire_labels(reel_label_counts *counts, const reel_tables *tables);
bool reel_sort_labels(reel_label_counts *counts);

size_t reel_label_counts_bytes(const reel_label_counts *counts);
void reel_label_counts_free(reel_label_counts *counts);

/* A key's values are `value_count` places in a row. */
static inline const reel_label_tally *reel_tally_at(const reel_label_counts *counts, size_t place) {
    return &counts->tallies.items[counts->order.items[place]];
}

#endif
