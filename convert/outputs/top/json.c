#include "convert/text/json.h"
#include "convert/outputs/top/ranking.h"
#include "convert/text/escape.h"
#include "convert/text/quantity.h"

static void put_neighbours(const reel_ranking *ranking, uint32_t frame, int direction,
                           reel_buffer *out) {
    reel_neighbour neighbour;
    reel_put_text(out, direction == REEL_CALLERS ? ",\"callers\":[" : ",\"callees\":[");
    for (size_t place = 0, shown = 0;
         reel_next_neighbour(ranking, frame, direction, &place, &neighbour);) {
        reel_put_text(out, shown++ ? "," : "");
        reel_put_frame_json(out, &ranking->profile->tables, neighbour.frame);
        reel_json_decimal(out, "total", neighbour.weight,
                          reel_profile_metric(ranking->profile)->decimals);
        reel_put_char(out, '}');
    }
    reel_put_char(out, ']');
}

void reel_put_ranking_json(const reel_ranking *ranking, reel_buffer *out) {
    const reel_profile *profile = ranking->profile;
    const reel_metric *metric = reel_profile_metric(profile);
    double seconds = reel_metric_seconds(&profile->metadata.info, profile->metadata.info.metric);
    double percent = profile->weight ? 100 / (double)profile->weight : 0;
    bool counted = !(profile->metadata.metrics[0].flags & REEL_METRIC_IMPLIED);
    reel_put_text(out, "{\"total\":");
    reel_put_decimal(out, profile->weight, metric->decimals);
    reel_json_text(out, "unit", reel_unit_name(metric));
    reel_json_text(out, "metric", metric->name);
    reel_json_double(out, "seconds", (double)profile->weight * seconds, seconds > 0);
    reel_json_integer(out, "samples", profile->samples, counted);
    reel_json_integer(out, "input_samples", (int64_t)profile->context->outcome->samples, counted);
    reel_json_integer(out, "idle_samples", ranking->idle_samples, ranking->idle_samples >= 0);
    reel_put_text(out, ",\"rows\":[");
    for (size_t i = 0; i < ranking->rows.count; i++) {
        uint32_t frame = ranking->rows.items[i];
        reel_weights weights = ranking->frames[frame];
        reel_put_text(out, i ? ",\n" : "\n");
        reel_put_frame_json(out, &profile->tables, frame);
        reel_json_decimal(out, "self", weights.self, metric->decimals);
        reel_json_decimal(out, "total", weights.total, metric->decimals);
        reel_json_double(out, "self_percent", (double)weights.self * percent, true);
        reel_json_double(out, "total_percent", (double)weights.total * percent, true);
        reel_json_double(out, "self_seconds", (double)weights.self * seconds, seconds > 0);
        reel_json_double(out, "total_seconds", (double)weights.total * seconds, seconds > 0);
        for (int direction = REEL_CALLERS; ranking->shows_calls && direction <= REEL_CALLEES;
             direction++)
            put_neighbours(ranking, frame, direction, out);
        reel_put_char(out, '}');
    }
    reel_put_text(out, "]}\n");
}
