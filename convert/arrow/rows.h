/* The rows that wait for the next record batch. They have tables of their own, in which frames are
 * those that reports see, and all text is valid UTF-8. */
#ifndef REEL_ARROW_ROWS_H
#define REEL_ARROW_ROWS_H

#include "convert/tree/detail.h"
#include "format/model/metadata.h"

/* What the rows of one capture share. */
typedef struct {
    uint32_t number, name;
    uint32_t properties; /* a label set */
    uint32_t columns;    /* REEL_COLUMN_* that both the capture and the rows have */
    uint32_t metrics;    /* a bit for each of the whole's that the capture recorded */
    bool has_wall_clock;
    int64_t start_ns, unix_start_ns; /* the former on the whole's clock */
} reel_arrow_capture;

typedef struct {
    int64_t elapsed_ns; /* since its capture's start; 0 without times */
    uint32_t capture;   /* an index into `captures` */
    uint32_t stack, thread;
    uint32_t labels; /* a set with distinct keys, whose values are all text */
    uint8_t state;
} reel_arrow_row;

typedef struct {
    reel_metadata whole;
    uint32_t needs; /* REEL_COLUMN_* */
    reel_tables tables;
    REEL_ARRAY(reel_arrow_capture) captures;
    REEL_ARRAY(reel_arrow_row) rows;
    REEL_ARRAY(int64_t) values; /* for each row, one of each metric */
    size_t bytes;               /* roughly what the rows will take in a record batch */
    int64_t frameless_samples;
    reel_reducer reducer;
    reel_remap remap;
    reel_ids threads, labels; /* by the source's id: ours plus one */
    REEL_ARRAY(reel_label) pairs;
    reel_buffer text;
} reel_arrow_rows;

/* Prepares zeroed memory, which must be freed whatever the result. */
reel_status reel_arrow_rows_init(reel_arrow_rows *rows, const reel_info *whole, uint32_t needs,
                                 uint64_t max_memory, reel_error *error);
void reel_arrow_rows_free(reel_arrow_rows *rows);

/* Takes the batch's rows from `*next` on, until they end or these are full, and moves `*next`. */
reel_status reel_arrow_rows_add(reel_arrow_rows *rows, const reel_tables *tables,
                                const reel_batch *batch, size_t *next, reel_error *error);
bool reel_arrow_rows_are_full(const reel_arrow_rows *rows);
/* For when the source's ids end. */
void reel_arrow_rows_forget(reel_arrow_rows *rows);
/* For when the rows have gone into a record batch. */
reel_status reel_arrow_rows_clear(reel_arrow_rows *rows, reel_error *error);

#endif
