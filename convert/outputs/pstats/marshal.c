/* pstats files, in Python's marshal format: the usual flavour, and CPython 3.15's sampled one. */
#include "convert/outputs/table.h"
#include "convert/text/quantity.h"
#include "convert/tree/report.h"
#include "convert/tree/tree.h"
#include "format/base/text.h"

enum {
    LONG_DIGIT_BITS = 15
};

typedef struct {
    const reel_profile *profile;
    bool is_sampled;
    uint32_t metric; /* of the weights */
    double seconds;  /* for one unit of weight */
    reel_call_graph graph;
    /* Counts of samples, and weights; the same arrays when the weight is the count. */
    reel_weights *frame_counts, *call_counts, *frame_weights, *call_weights;
    uint32_t *first_call, *next_call; /* the calls into each frame, as lists of id + 1 */
} statistics;

static void put_header(reel_buffer *out, char type, size_t length) {
    reel_put_char(out, type);
    reel_put_fixed(out, length, 4);
}

static void put_int(reel_buffer *out, int64_t value) {
    if (value >= INT32_MIN && value <= INT32_MAX) {
        put_header(out, 'i', (uint32_t)value);
        return;
    }
    uint64_t magnitude = value < 0 ? -(uint64_t)value : (uint64_t)value;
    uint32_t digits =
        (uint32_t)(64 - __builtin_clzll(magnitude) + LONG_DIGIT_BITS - 1) / LONG_DIGIT_BITS;
    put_header(out, 'l', value < 0 ? 0U - digits : digits);
    for (; magnitude; magnitude >>= LONG_DIGIT_BITS)
        reel_put_fixed(out, magnitude & ((1U << LONG_DIGIT_BITS) - 1), 2);
}

static void put_str(reel_buffer *out, reel_string text) {
    put_header(out, 'u', text.length);
    reel_put_string(out, text);
}

static void put_key(reel_buffer *out, const statistics *stats, uint32_t id) {
    const reel_tables *tables = &stats->profile->tables;
    const reel_frame *frame = &tables->frames.items[id];
    reel_string place = reel_place_of(tables, id);
    put_header(out, '(', 3);
    put_str(out, place.length || frame->kind == REEL_KIND_INTERPRETED ? place : reel_text("~"));
    put_int(out, stats->is_sampled
                     ? frame->line
                     : stats->profile->reducer.facts.items[frame->function].first_line);
    put_str(out, reel_name_of(tables, id));
}

/* A sampler sees no calls, so the usual flavour counts the samples that pass through instead. */
static void put_figures(reel_buffer *out, const statistics *stats, reel_weights counts,
                        reel_weights weights) {
    int64_t calls = counts.total > 0 ? counts.total : 1;
    put_int(out, stats->is_sampled ? counts.self : calls);
    put_int(out, stats->is_sampled ? counts.total : calls);
    reel_put_char(out, 'g');
    reel_put_fixed(out, reel_double_bits((double)weights.self * stats->seconds), 8);
    reel_put_char(out, 'g');
    reel_put_fixed(out, reel_double_bits((double)weights.total * stats->seconds), 8);
}

static void put_entry(reel_buffer *out, const statistics *stats, uint32_t frame) {
    put_key(out, stats, frame);
    put_header(out, '(', 5);
    put_figures(out, stats, stats->frame_counts[frame], stats->frame_weights[frame]);
    reel_put_char(out, '{');
    for (uint32_t link = stats->first_call[frame]; link; link = stats->next_call[link - 1]) {
        put_key(out, stats, stats->graph.calls.items[link - 1].caller);
        if (stats->is_sampled) {
            put_int(out, stats->call_counts[link - 1].total);
        } else {
            put_header(out, '(', 4);
            put_figures(out, stats, stats->call_counts[link - 1], stats->call_weights[link - 1]);
        }
    }
    reel_put_char(out, '0');
}

static bool weigh(const statistics *stats, uint32_t metric, reel_weights **frames,
                  reel_weights **calls) {
    const reel_tables *tables = &stats->profile->tables;
    const reel_call_graph *graph = &stats->graph;
    reel_weights *stacks = reel_weigh_stacks(stats->profile, metric);
    if (!stacks)
        return false;
    *frames = reel_weigh_keys(tables, stacks, NULL, tables->frames.count);
    *calls = stats->is_sampled
                 ? reel_calloc(graph->calls.count, sizeof **calls)
                 : reel_weigh_keys(tables, stacks, graph->call_of_stack, graph->calls.count);
    /* CPython counts a call each time that it recurs in a stack. */
    for (size_t id = 1; stats->is_sampled && *calls && id < tables->stacks.count; id++) {
        int64_t *total = &(*calls)[graph->call_of_stack[id]].total;
        if (__builtin_add_overflow(*total, stacks[id].total, total))
            *total = INT64_MAX;
    }
    free(stacks);
    return *frames && *calls;
}

static bool gather(statistics *stats) {
    const reel_profile *profile = stats->profile;
    if (!reel_list_calls(&stats->graph, &profile->tables) ||
        !weigh(stats, 0, &stats->frame_counts, &stats->call_counts))
        return false;
    if (!stats->metric) {
        stats->frame_weights = stats->frame_counts;
        stats->call_weights = stats->call_counts;
    } else if (!weigh(stats, stats->metric, &stats->frame_weights, &stats->call_weights)) {
        return false;
    }
    stats->first_call =
        reel_calloc(profile->tables.frames.count + stats->graph.calls.count, sizeof(uint32_t));
    if (!stats->first_call)
        return false;
    stats->next_call = stats->first_call + profile->tables.frames.count;
    for (uint32_t call = (uint32_t)stats->graph.calls.count; call-- > 0;) {
        reel_call ends = stats->graph.calls.items[call];
        if (ends.caller) {
            stats->next_call[call] = stats->first_call[ends.callee];
            stats->first_call[ends.callee] = call + 1;
        }
    }
    return true;
}

static double unit_seconds(const reel_profile *profile, uint32_t metric, bool is_sampled) {
    const reel_info *info = &profile->metadata.info;
    if (is_sampled && !metric && info->interval_ns)
        return (double)info->interval_ns / 1e9; /* CPython goes by the nominal interval */
    double seconds = reel_metric_seconds(info, metric);
    if (seconds > 0)
        return seconds;
    reel_warn(profile->context->warn, profile->context->user,
              "pstats holds only times, so its \"seconds\" here are %s%s",
              reel_unit_name(reel_profile_metric(profile)),
              reel_metric_is_samples(reel_profile_metric(profile)) ? "; --interval gives real times"
                                                                   : "");
    return reel_metric_step(reel_profile_metric(profile));
}

/* Each call spells out its caller. */
static reel_status check_callers(const statistics *stats, reel_error *error) {
    reel_excess excess = {0};
    for (size_t call = 0; call < stats->graph.calls.count; call++)
        reel_count_frame(&excess, &stats->profile->tables, stats->graph.calls.items[call].caller);
    return reel_check_excess(&excess, error);
}

static void put_entries(reel_buffer *out, const statistics *stats, const reel_ids *frames) {
    const reel_output_context *context = stats->profile->context;
    reel_put_char(out, '{');
    for (size_t i = 0; i < frames->count && !out->failed; i++)
        put_entry(out, stats, frames->items[i]);
    if (stats->is_sampled) {
        put_header(out, '(', 1);
        put_str(out, reel_text("__sampled__"));
        reel_put_char(out, 'T');
    } else if (!frames->count) {
        reel_warn(context->warn, context->user,
                  "there are no samples, and pstats.Stats refuses a file without any");
    }
    reel_put_char(out, '0');
}

static reel_status render(reel_profile *profile, reel_buffer *out, reel_error *error) {
    statistics stats = {.profile = profile,
                        .metric = reel_seconds_metric(&profile->metadata.info),
                        .is_sampled = profile->context->format == &reel_cpython_pstats_format};
    reel_ids frames = {0};
    stats.seconds = unit_seconds(profile, stats.metric, stats.is_sampled);
    reel_status status = gather(&stats) && reel_frames_in_order_seen(profile, &frames)
                             ? check_callers(&stats, error)
                             : reel_fail_memory(error);
    if (status == REEL_OK)
        put_entries(out, &stats, &frames);
    if (stats.metric) {
        free(stats.frame_weights);
        free(stats.call_weights);
    }
    free(stats.frame_counts);
    free(stats.call_counts);
    free(stats.first_call);
    free(frames.items);
    reel_call_graph_free(&stats.graph);
    return status;
}

const reel_format reel_pstats_format = {
    .size = sizeof(reel_format),
    .name = "pstats",
    .description = "for Python's pstats, snakeviz and gprof2dot",
    .create = reel_report_create,
    .extensions = (const char *const[]){".pstats", ".prof", NULL},
    .flags = REEL_FORMAT_BINARY,
    .data = &(const reel_report){.render = render}};

const reel_format reel_cpython_pstats_format = {
    .size = sizeof(reel_format),
    .name = "cpython-pstats",
    .description = "CPython 3.15's own pstats flavour, by line",
    .create = reel_report_create,
    .flags = REEL_FORMAT_BINARY | REEL_FORMAT_REPORT,
    .data = &(const reel_report){.shape.detail = REEL_BY_LINE, .render = render}};
