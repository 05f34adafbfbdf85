/* The ways in which `top` is written, each in the file of its name. */
#ifndef REEL_TOP_VIEWS_H
#define REEL_TOP_VIEWS_H

#include "convert/outputs/top/calls.h"
#include "convert/outputs/top/groups/ranker.h"

typedef struct {
    const reel_ranking *whole;
    const reel_calls *calls;   /* NULL without --callers */
    reel_group_ranker *groups; /* NULL without --group */
} reel_top;

reel_status reel_put_top_json(const reel_top *top, reel_buffer *out, reel_error *error);
reel_status reel_put_top_csv(const reel_top *top, reel_buffer *out, reel_error *error);
/* The lines above either table. */
void reel_put_top_summary(const reel_ranking *whole, reel_buffer *out);
reel_status reel_put_top_table(const reel_top *top, reel_buffer *out, reel_error *error);
/* The table of functions against groups. */
reel_status reel_put_top_trends(const reel_top *top, reel_buffer *out, reel_error *error);

#endif
