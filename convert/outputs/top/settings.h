/* What `top` is asked for. */
#ifndef REEL_TOP_SETTINGS_H
#define REEL_TOP_SETTINGS_H

#include "convert/text/grid.h"
#include "convert/tree/detail.h"

typedef enum {
    REEL_TOP_TABLE,
    REEL_TOP_JSON,
    REEL_TOP_CSV
} reel_top_output;

typedef struct {
    reel_grid_settings grid;
    reel_top_output output;
    reel_detail detail;
    bool sorts_by_total;
    const char *callers, *group; /* NULL unless given */
} reel_top_settings;

extern const reel_option reel_top_options[];

reel_status reel_read_top_settings(const reel_pair *given, reel_top_settings *settings,
                                   reel_error *error);

#endif
