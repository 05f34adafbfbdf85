/* speedscope's file format: one sampled profile for each thread, in order of time. */
#include "convert/naming/lines.h"
#include "convert/outputs/table.h"
#include "convert/text/escape.h"
#include "convert/text/json.h"
#include "convert/text/negatives.h"
#include "convert/timeline/timeline.h"
#include "format/base/text.h"
#include "format/layout/json.h"
#include "format/model/excess.h"
#include "format/model/metadata.h"

typedef struct {
    reel_timeline *timeline;
    reel_buffer *out;
    reel_sink *weights; /* they follow the stacks, so they wait */
    reel_line line;
    const char *unit;
    double scale; /* from a stored weight to that unit */
    uint32_t stack;
    int64_t weight; /* of the run of equal stacks at hand */
    int64_t total;
    int64_t negative_weight; /* of all threads */
    size_t runs;
} exporting;

static void put_weight(const exporting *state, reel_buffer *out, int64_t weight) {
    if (state->scale == 1)
        reel_put_integer(out, weight);
    else
        reel_put_double(out, (double)weight * state->scale, 9);
}

static void end_run(exporting *state) {
    state->negative_weight += state->weight < 0 ? state->weight : 0;
    if (state->weight <= 0 || state->out->failed) /* speedscope refuses negative weights */
        return;
    (void)reel_set_line(&state->line, &state->timeline->tables, state->stack);
    reel_put_text(state->out, state->runs ? ",[" : "[");
    reel_put_line(state->out, &state->line, &state->timeline->tables);
    reel_put_char(state->out, ']');
    reel_put_text(&state->weights->buffer, state->runs++ ? "," : "");
    put_weight(state, &state->weights->buffer, state->weight);
    state->total += state->weight;
}

static void take_stretch(void *context, const reel_stretch *stretch) {
    exporting *state = context;
    const reel_moment *moments = stretch->moments;
    for (size_t i = 0; i < stretch->count; i++) {
        if (moments[i].stack != state->stack) {
            end_run(state);
            state->stack = moments[i].stack;
            state->weight = 0;
        }
        state->weight += moments[i].weight;
    }
    state->weight += moments[stretch->count - 1].weight * (int64_t)stretch->repeats;
}

static reel_status put_profile(exporting *state, uint32_t thread, reel_error *error) {
    reel_buffer *out = state->out;
    state->stack = 0;
    state->weight = state->total = 0;
    state->runs = 0;
    reel_put_text(out, "{\"type\":\"sampled\",\"name\":");
    reel_put_thread_json(state->timeline, thread, out);
    reel_json_text(out, "unit", state->unit);
    reel_put_text(out, ",\"samples\":[");
    REEL_TRY(reel_play_thread(state->timeline, thread, take_stretch, state, error));
    end_run(state);
    reel_put_text(out, "],\"weights\":[");
    REEL_TRY(reel_spool_move(state->weights, out, error));
    reel_put_text(out, "],\"startValue\":0,\"endValue\":");
    put_weight(state, out, state->total);
    reel_put_char(out, '}');
    return state->line.text.failed ? reel_fail_memory(error) : REEL_OK;
}

typedef struct {
    const reel_tables *tables;
    uint32_t stack; /* of the last sample */
    reel_excess excess;
} depth_count;

static void count_depths(void *context, const reel_stretch *stretch) {
    depth_count *count = context;
    for (size_t i = 0; i < stretch->count; i++) {
        if (stretch->moments[i].stack != count->stack)
            reel_count_stack(&count->excess,
                             reel_node_at(count->tables, stretch->moments[i].stack)->depth, 0);
        count->stack = stretch->moments[i].stack;
    }
}

/* Each run lists its whole stack. Only very deep ones are worth a pass to count them first. */
static reel_status check_depths(reel_timeline *timeline, reel_error *error) {
    depth_count count = {.tables = &timeline->tables};
    bool has_deep_stack = false;
    for (uint32_t stack = 0; stack < count.tables->stacks.count; stack++)
        has_deep_stack |= reel_node_at(count.tables, stack)->depth > REEL_USUAL_DEPTH;
    for (size_t i = 0; has_deep_stack && i < timeline->threads.count; i++) {
        count.stack = 0;
        REEL_TRY(
            reel_play_thread(timeline, timeline->threads.items[i], count_depths, &count, error));
    }
    return reel_check_excess(&count.excess, error);
}

static void choose_unit(exporting *state) {
    const reel_info *info = state->timeline->info;
    const reel_metric *metric = &info->metrics[state->timeline->metric];
    double seconds = reel_metric_seconds(info, state->timeline->metric);
    state->unit = seconds > 0                          ? "milliseconds"
                  : strcmp(metric->unit, "bytes") == 0 ? "bytes"
                                                       : "none";
    state->scale = seconds > 0 ? seconds * 1e3 : reel_metric_step(metric);
}

/* Frame id f is the file's frame f - 1. Each one's number is its text in a stack. */
static void put_frames(reel_timeline *timeline, reel_string *numbers, reel_buffer *out) {
    reel_tables *tables = &timeline->tables;
    reel_buffer *number = &timeline->reducer.scratch;
    for (uint32_t frame = 1; frame < tables->frames.count; frame++) {
        int32_t line =
            timeline->reducer.facts.items[tables->frames.items[frame].function].first_line;
        reel_put_text(out, frame > 1 ? ",{\"name\":" : "{\"name\":");
        reel_put_json(out, reel_name_of(tables, frame));
        if (reel_place_of(tables, frame).length) {
            reel_json_key(out, "file");
            reel_put_json(out, reel_place_of(tables, frame));
        }
        if (tables->frames.items[frame].kind == REEL_KIND_INTERPRETED &&
            !reel_ends_with(reel_file_of(tables, frame), ".py"))
            reel_put_text(out, ",\"" REEL_SPEEDSCOPE_INTERPRETED_KEY "\":true");
        if (line)
            reel_json_integer(out, "line", line, true);
        reel_put_char(out, '}');
        number->length = 0;
        reel_put_unsigned(number, frame - 1);
        uint32_t kept = reel_add_string(tables, reel_buffer_text(number));
        numbers[frame] = tables->strings.items[kept];
    }
}

static reel_status put_file(exporting *state, reel_string *numbers, reel_error *error) {
    reel_timeline *timeline = state->timeline;
    reel_buffer *out = state->out;
    REEL_TRY(check_depths(timeline, error));
    choose_unit(state);
    reel_put_text(out, "{\"$schema\":\"https://www.speedscope.app/file-format-schema.json\"");
    reel_json_text(out, "exporter", REEL_JSON_EXPORTER);
    if (!timeline->metric && reel_metric_seconds(timeline->info, 0) > 0)
        reel_json_double(out, REEL_SPEEDSCOPE_RATE_KEY, 1e3 / state->scale, true);
    reel_put_text(out, ",\"shared\":{\"frames\":[");
    put_frames(timeline, numbers, out);
    REEL_TRY(reel_tables_check(&timeline->tables, error));
    reel_put_text(out, "]},\"profiles\":[");
    size_t busiest = 0;
    int64_t most = 0;
    for (size_t i = 0; i < timeline->threads.count; i++) {
        reel_put_text(out, i ? ",\n" : "\n");
        REEL_TRY(put_profile(state, timeline->threads.items[i], error));
        busiest = state->total > most ? i : busiest;
        most = state->total > most ? state->total : most;
    }
    if (!timeline->threads.count) /* speedscope wants at least one */
        reel_put_text(out, "{\"type\":\"sampled\",\"name\":\"No samples\",\"unit\":\"none\","
                           "\"samples\":[],\"weights\":[],\"startValue\":0,\"endValue\":0}");
    reel_put_format(out, "],\"activeProfileIndex\":%zu}\n", busiest);
    return reel_note_negatives(timeline->context, &timeline->info->metrics[timeline->metric],
                               state->negative_weight, error);
}

static reel_status render(reel_timeline *timeline, reel_buffer *out, reel_error *error) {
    reel_string *numbers = reel_calloc(timeline->tables.frames.count, sizeof *numbers);
    if (!numbers)
        return reel_fail_memory(error);
    exporting state = {.timeline = timeline,
                       .out = out,
                       .weights = reel_sink_open_spool(error),
                       .line.numbers = numbers};
    reel_status status = state.weights ? put_file(&state, numbers, error) : error->code;
    reel_sink_close(state.weights);
    reel_line_free(&state.line);
    free(numbers);
    return status;
}

const reel_format reel_speedscope_format = {
    .size = sizeof(reel_format),
    .name = "speedscope",
    .description = "for speedscope, with each thread in order of time",
    .create = reel_timeline_create,
    .extensions = (const char *const[]){".speedscope.json", NULL},
    .data = &(const reel_timeline_report){.render = render}};
