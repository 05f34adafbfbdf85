/* Filling one column of a record batch from the rows. Failures stay in the array's buffers. */
#ifndef REEL_ARROW_CELLS_H
#define REEL_ARROW_CELLS_H

#include "convert/arrow/arrays.h"
#include "convert/arrow/rows.h"

typedef enum {
    REEL_CELL_CAPTURE,
    REEL_CELL_CAPTURE_NAME,
    REEL_CELL_PROPERTIES,
    REEL_CELL_TIME,
    REEL_CELL_ELAPSED,
    REEL_CELL_PID,
    REEL_CELL_TID,
    REEL_CELL_INTERPRETER,
    REEL_CELL_THREAD,
    REEL_CELL_STATE,
    REEL_CELL_RUNNING,
    REEL_CELL_METRIC,
    REEL_CELL_LABELS,
    REEL_CELL_FUNCTION,
    REEL_CELL_FILE,
    REEL_CELL_LINE,
    REEL_CELL_STACK
} reel_cell;

typedef struct {
    reel_cell cell;
    uint32_t metric; /* for REEL_CELL_METRIC */
} reel_cell_source;

void reel_arrow_fill_column(const reel_arrow_rows *rows, reel_cell_source source,
                            struct ArrowArray *array);

#endif
