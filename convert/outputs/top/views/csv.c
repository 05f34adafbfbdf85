#include "convert/outputs/top/views/views.h"
#include "convert/text/escape.h"
#include "convert/text/quantity.h"
#include "format/base/text.h"

static void put_weight(reel_buffer *out, const reel_ranking *ranking, int64_t weight) {
    reel_put_char(out, ',');
    reel_put_decimal(out, weight, reel_profile_metric(ranking->profile)->decimals);
}

static void put_figure(reel_buffer *out, double figure, bool known) {
    reel_put_char(out, ',');
    if (known)
        reel_put_double(out, figure, 9);
}

static void put_row(reel_buffer *out, const reel_ranking *ranking, uint32_t frame) {
    const reel_tables *tables = &ranking->profile->tables;
    reel_weights weights = ranking->weights[frame];
    reel_put_csv(out, reel_name_of(tables, frame));
    reel_put_char(out, ',');
    reel_put_csv(out, reel_place_of(tables, frame));
    reel_put_char(out, ',');
    if (tables->frames.items[frame].line)
        reel_put_integer(out, tables->frames.items[frame].line);
    put_weight(out, ranking, weights.self);
    put_weight(out, ranking, weights.total);
    reel_put_char(out, ',');
    reel_put_csv(out, reel_text(reel_unit_name(reel_profile_metric(ranking->profile))));
    put_figure(out, reel_percent_of(ranking, weights.self), true);
    put_figure(out, reel_percent_of(ranking, weights.total), true);
    put_figure(out, reel_seconds_of(ranking, ranking->times[frame].self),
               ranking->time_seconds > 0);
    put_figure(out, reel_seconds_of(ranking, ranking->times[frame].total),
               ranking->time_seconds > 0);
    reel_put_char(out, '\n');
}

static reel_status put_group(reel_buffer *out, reel_group_ranker *groups, size_t index,
                             reel_error *error) {
    REEL_TRY(reel_rank_group(groups, index, error));
    for (size_t i = 0; i < groups->ranking.rows.count && !out->failed; i++) {
        if (groups->list->items[index].group.kind != REEL_GROUP_NONE)
            reel_put_csv(out, reel_buffer_text(&groups->name));
        reel_put_char(out, ',');
        put_row(out, &groups->ranking, groups->ranking.rows.items[i]);
    }
    return REEL_OK;
}

reel_status reel_put_top_csv(const reel_top *top, reel_buffer *out, reel_error *error) {
    reel_put_text(out, top->groups ? "key," : "");
    reel_put_text(out, "name,file,line,self,total,unit,self_percent,total_percent,self_seconds,"
                       "total_seconds\n");
    for (size_t i = 0; top->groups && i < top->groups->list->count; i++)
        REEL_TRY(put_group(out, top->groups, i, error));
    for (size_t i = 0; !top->groups && i < top->whole->rows.count && !out->failed; i++)
        put_row(out, top->whole, top->whole->rows.items[i]);
    return REEL_OK;
}
