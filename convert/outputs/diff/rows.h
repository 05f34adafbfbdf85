/* The functions that the table, JSON and Markdown list, in their order. */
#ifndef REEL_DIFF_ROWS_H
#define REEL_DIFF_ROWS_H

#include "convert/diff/comparison.h"
#include "convert/text/grid.h"

#define REEL_DIFF_SORT_OPTION                                                                      \
    { "sort", "cause|self", "the likeliest cause first, or the largest change in self" }

typedef struct {
    reel_grid_settings grid;
    reel_ids frames; /* all of them; the caller frees them */
} reel_diff_rows;

reel_status reel_check_diff_rows(const reel_output_context *context, reel_error *error);

/* `by_self` is the order where the settings ask for none. */
reel_status reel_list_diff_rows(const reel_comparison *comparison, bool by_self,
                                reel_diff_rows *rows, reel_error *error);

#endif
