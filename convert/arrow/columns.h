/* The stream's columns: their names and types, and choosing among them. */
#ifndef REEL_ARROW_COLUMNS_H
#define REEL_ARROW_COLUMNS_H

#include "convert/arrow/cells.h"

/* Zero it before use. */
typedef struct {
    REEL_ARRAY(reel_field) fields;
    REEL_ARRAY(reel_cell_source) sources; /* in step with `fields` */
    REEL_ARRAY(char *) texts;             /* the names and units of metrics */
} reel_arrow_columns;

/* The REEL_COLUMN_* that the chosen columns are made from. */
uint32_t reel_arrow_needs(const reel_arrow_options *options);

reel_status reel_arrow_choose(reel_arrow_columns *columns, const reel_arrow_options *options,
                              const reel_info *whole, reel_error *error);
void reel_arrow_columns_free(reel_arrow_columns *columns);

/* Both are false when memory runs out, and leave nothing to release. */
bool reel_arrow_describe(const reel_arrow_columns *columns, struct ArrowSchema *schema);
bool reel_arrow_fill(const reel_arrow_columns *columns, const reel_arrow_rows *rows,
                     struct ArrowArray *batch);

#endif
