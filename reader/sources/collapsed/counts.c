#include "reader/sources/collapsed/counts.h"

#include "reader/text/scanner.h"

enum {
    SPARE_DECIMALS = 6
};

static void read_mode(reel_counts *counts, reel_info *info, reel_string value) {
    static const struct {
        const char *name;
        reel_counts_meaning meaning;
        uint32_t mode;
    } modes[] = {{"wall", REEL_COUNTS_TIME, REEL_MODE_WALL},
                 {"cpu", REEL_COUNTS_TIME, REEL_MODE_CPU},
                 {"memory", REEL_COUNTS_MEMORY, REEL_MODE_UNKNOWN},
                 {"full", REEL_COUNTS_FULL, REEL_MODE_WALL}};
    for (size_t i = 0; i < REEL_COUNT(modes); i++) {
        if (reel_equals(value, modes[i].name)) {
            counts->meaning = modes[i].meaning;
            info->mode = modes[i].mode;
        }
    }
}

void reel_counts_read_property(reel_counts *counts, reel_metadata *metadata, reel_string key,
                               reel_string value, bool is_settled) {
    reel_info *info = &metadata->info;
    int64_t nanoseconds = 0;
    bool is_time = reel_parse_decimal(value, 3, &nanoseconds);
    if (!is_settled && reel_equals(key, "austin")) {
        info->producer = "Austin";
        counts->meaning = counts->meaning ? counts->meaning : REEL_COUNTS_TIME;
    } else if (!is_settled && reel_equals(key, "mode")) {
        read_mode(counts, info, value);
    } else if (!is_settled && is_time && reel_equals(key, "interval")) {
        info->interval_ns = nanoseconds;
    } else if (is_time && counts->meaning && reel_equals(key, "duration")) {
        info->duration_seconds = (double)nanoseconds / 1e9;
        info->known |= REEL_KNOWN_DURATION;
    }
    reel_keep_property(metadata, key, value);
}

static bool parse_signed(reel_string text, int64_t *value) {
    bool is_negative = reel_strip_start(&text, "-");
    if (!reel_parse_decimal(text, 0, value))
        return false;
    *value = is_negative ? -*value : *value;
    return true;
}

typedef struct {
    int64_t time, idle, memory;
} full_metrics;

static bool parse_full(reel_string text, full_metrics *full) {
    return reel_parse_decimal(reel_take_until(&text, ','), 0, &full->time) &&
           reel_parse_decimal(reel_take_until(&text, ','), 0, &full->idle) &&
           parse_signed(text, &full->memory);
}

bool reel_counts_accept(const reel_counts *counts, reel_string text) {
    full_metrics full;
    if (counts->meaning == REEL_COUNTS_FULL)
        return parse_full(text, &full);
    return counts->meaning == REEL_COUNTS_MEMORY ? parse_signed(text, &full.memory)
                                                 : reel_parse_decimal(text, 0, &full.time);
}

void reel_counts_foresee(reel_counts *counts, reel_string text) {
    int64_t whole = 0;
    if (counts->meaning > REEL_COUNTS_TIME || !reel_parse_decimal(text, 0, &whole))
        return;
    size_t decimals = reel_count_decimals(text);
    if (decimals > counts->decimals)
        counts->decimals = decimals < REEL_MAX_DECIMALS ? (uint32_t)decimals : REEL_MAX_DECIMALS;
    counts->seen_total += (double)whole + 1;
}

void reel_counts_settle(reel_counts *counts, reel_metadata *metadata, bool saw_all) {
    reel_info *info = &metadata->info;
    if (counts->decimals && counts->decimals < SPARE_DECIMALS && !saw_all)
        counts->decimals = SPARE_DECIMALS;
    double room = (double)REEL_MAX_MAGNITUDE / (saw_all ? 2 : 1e4);
    while (counts->decimals &&
           counts->seen_total * (double)reel_power_of_ten(counts->decimals) > room)
        counts->decimals--;
    reel_metric metric = {"samples", "count", counts->decimals, 0};
    reel_metric memory = {"memory", "bytes", 0, 0};
    if (counts->meaning) {
        metadata->metrics[0].flags = REEL_METRIC_IMPLIED;
        metric.name = info->mode == REEL_MODE_CPU ? "cpu_time" : "wall_time";
        metric.unit = "microseconds";
    }
    if (counts->meaning || counts->decimals)
        info->metric = reel_metadata_add_metric(
            metadata, counts->meaning == REEL_COUNTS_MEMORY ? &memory : &metric);
    if (counts->meaning == REEL_COUNTS_FULL) {
        (void)reel_metadata_add_metric(metadata, &memory);
        info->columns |= REEL_COLUMN_STATES;
    }
}

static bool parse_carrying(reel_counts *counts, reel_string text, int64_t *value) {
    if (!reel_parse_decimal(text, counts->decimals, value))
        return false;
    if (reel_count_decimals(text) <= counts->decimals)
        return true;
    size_t end = reel_first_of(text, '.') + 1 + counts->decimals;
    int64_t billionths = 0;
    for (size_t at = end; at < end + 9; at++)
        billionths = billionths * 10 + (at < text.length ? text.data[at] - '0' : 0);
    *value += reel_round_carrying(&counts->remainder, billionths, 9) - (text.data[end] >= '5');
    counts->too_exact++;
    return true;
}

bool reel_counts_store(reel_counts *counts, reel_string text, reel_rows *rows) {
    size_t row = rows->count;
    if (counts->meaning == REEL_COUNTS_MEMORY)
        return parse_signed(text, &rows->values[1][row]);
    if (counts->meaning == REEL_COUNTS_FULL) {
        full_metrics full;
        if (!parse_full(text, &full))
            return false;
        rows->values[1][row] = full.time;
        rows->values[2][row] = full.memory;
        rows->states[row] = full.idle ? 0 : REEL_STATE_CPU;
        return true;
    }
    int64_t value = 0;
    if (!parse_carrying(counts, text, &value))
        return false;
    rows->values[counts->meaning || counts->decimals][row] = value;
    if (counts->decimals && !counts->meaning)
        rows->values[0][row] = reel_round_carrying(&counts->fraction, value, counts->decimals);
    return true;
}
