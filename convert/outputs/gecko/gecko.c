/* The profile's metadata, and its threads. */
#include <inttypes.h>

#include "convert/outputs/gecko/heaviest.h"
#include "convert/outputs/gecko/samples.h"
#include "convert/outputs/gecko/schema.h"
#include "convert/outputs/gecko/tables.h"
#include "convert/outputs/table.h"
#include "convert/text/json.h"
#include "convert/text/quantity.h"
#include "format/layout/json.h"
#include "format/model/metadata.h"

typedef struct {
    reel_timeline *timeline;
    reel_buffer *out;
    reel_gecko_samples samples;
    reel_markers markers;
} exporting;

static void put_identity(exporting *state, uint32_t id, bool tid_is_shared) {
    reel_timeline *timeline = state->timeline;
    const reel_thread *thread = &timeline->tables.threads.items[id];
    const reel_track *track = &timeline->store.tracks.items[id];
    reel_buffer *out = state->out;
    bool has_pid = thread->flags & REEL_THREAD_HAS_PID;
    bool is_main = track->states & REEL_STATE_MAIN_THREAD ||
                   (has_pid && thread->pid == thread->tid) || timeline->threads.count == 1;
    reel_put_text(out, "{\"name\":");
    reel_put_thread_json(timeline, id, out);
    /* The profiler groups threads by this text, so it must differ between inputs. */
    reel_put_format(
        out, thread->origin ? ",\"pid\":\"%" PRIu32 ".%" PRIu32 "\"" : ",\"pid\":\"%" PRIu32 "\"",
        thread->pid, thread->origin);
    reel_put_format(out,
                    tid_is_shared || thread->tid >> 53 ? ",\"tid\":\"%" PRIu64 ".%" PRIu32 "\""
                                                       : ",\"tid\":%" PRIu64,
                    thread->tid, id);
    const char *producer = state->markers.capture->producer;
    reel_json_text(out, "processName", *producer ? producer : "Process");
    reel_put_text(out, is_main ? ",\"isMainThread\":true" : ",\"isMainThread\":false");
    reel_put_text(out, ",\"processType\":\"default\",\"processStartupTime\":0,"
                       "\"processShutdownTime\":null,\"pausedRanges\":[],\"registerTime\":");
    reel_put_gecko_time(out, track->earliest - state->markers.zero_ns);
    reel_json_key(out, "unregisterTime");
    if (state->samples.is_timed)
        reel_put_gecko_time(out, track->latest - state->markers.zero_ns + state->markers.period_ns);
    else
        reel_put_text(out, "null");
}

static reel_status put_thread(exporting *state, size_t index, reel_error *error) {
    const reel_ids *threads = &state->timeline->threads;
    const reel_thread *table = state->timeline->tables.threads.items;
    uint32_t id = threads->items[index];
    reel_buffer *out = state->out;
    const reel_info *capture = reel_capture_of_thread(state->timeline, id);
    reel_markers_set_capture(&state->markers, capture);
    state->samples.is_timed = capture->columns & REEL_COLUMN_TIMES;
    put_identity(state, id,
                 table[id].origin ||
                     (index && table[threads->items[index - 1]].tid == table[id].tid));
    reel_json_key(out, "samples");
    REEL_TRY(reel_put_gecko_samples(&state->samples, id, error));
    reel_json_key(out, "markers");
    REEL_TRY(reel_markers_end_thread(&state->markers, out, error));
    reel_put_char(out, '}');
    return REEL_OK;
}

static void put_meta(const exporting *state) {
    /* In the order of the GECKO_* categories. */
    static const reel_pair categories[] = {
        {"Other", "grey"},    {"Python", "yellow"},  {"Native", "blue"}, {"Kernel", "brown"},
        {"JIT", "green"},     {"GC", "orange"},      {"GIL", "green"},   {"CPU", "purple"},
        {"Exception", "red"}, {"Opcodes", "magenta"}};
    const reel_info *info = state->timeline->info;
    reel_buffer *out = state->out;
    reel_put_text(out, "{\"meta\":{\"version\":32,\"preprocessedProfileVersion\":60,\"interval\":");
    reel_put_gecko_time(out, reel_gecko_period_ns(info));
    reel_json_double(out, "startTime",
                     info->unix_start_ns ? ((double)info->unix_start_ns +
                                            (double)(state->markers.zero_ns - info->start_ns)) /
                                               1e6
                                         : 0,
                     true);
    reel_json_text(out, "product", *info->producer ? info->producer : "stackreel");
    reel_json_text(out, "importedFrom", REEL_JSON_EXPORTER);
    if (!state->samples.is_timed)
        reel_put_text(out, ",\"" REEL_GECKO_NO_TIMES_KEY "\":true");
    if (!(reel_metric_seconds(info, 0) > 0))
        reel_put_text(out, ",\"" REEL_GECKO_NO_INTERVAL_KEY "\":true");
    reel_put_text(out, ",\"processType\":0,\"stackwalk\":0,"
                       "\"symbolicated\":true,\"usesOnlyOneStackType\":true,\"categories\":[");
    for (size_t i = 0; i < REEL_COUNT(categories); i++)
        reel_put_format(out, "%s{\"name\":\"%s\",\"color\":\"%s\",\"subcategories\":[\"Other\"]}",
                        i ? "," : "", categories[i].key, categories[i].value);
    reel_put_text(
        out, "],\"markerSchema\":["
             "{\"name\":\"State\",\"display\":[\"marker-chart\",\"marker-table\"],\"fields\":[]},"
             "{\"name\":\"Opcode\",\"display\":[\"marker-chart\",\"marker-table\"],"
             "\"chartLabel\":\"{marker.data.opname}\",\"tooltipLabel\":\"{marker.data.opname}\","
             "\"tableLabel\":\"{marker.data.opname} in {marker.data.funcname}:{marker.data.line}\","
             "\"fields\":[{\"key\":\"opname\",\"label\":\"Opcode\",\"format\":\"string\"},"
             "{\"key\":\"funcname\",\"label\":\"Function\",\"format\":\"string\"},"
             "{\"key\":\"line\",\"label\":\"Line\",\"format\":\"integer\"}]}]");
}

static void choose_scales(exporting *state) {
    const reel_timeline *timeline = state->timeline;
    const reel_info *info = timeline->info;
    const reel_metric *metric = &info->metrics[timeline->metric];
    double seconds =
        reel_metric_is_samples(metric) ? 0 : reel_metric_seconds(info, timeline->metric);
    state->samples.weight_type = seconds > 0                          ? "tracing-ms"
                                 : strcmp(metric->unit, "bytes") == 0 ? "bytes"
                                                                      : "samples";
    state->samples.weight_scale = seconds > 0 ? seconds * 1e3 : reel_metric_step(metric);
    state->samples.has_weights = timeline->store.is_weighted || timeline->metric;
    state->samples.is_timed = info->columns & REEL_COLUMN_TIMES;
    int64_t zero_ns = !state->samples.is_timed         ? 0
                      : info->known & REEL_KNOWN_START ? info->start_ns
                                                       : REEL_MAX_MAGNITUDE;
    for (size_t i = 0; i < timeline->threads.count; i++) {
        int64_t earliest = timeline->store.tracks.items[timeline->threads.items[i]].earliest;
        zero_ns = earliest < zero_ns ? earliest : zero_ns;
    }
    state->markers.zero_ns = zero_ns;
}

static void warn_of_no_times(const reel_timeline *timeline) {
    for (size_t i = 0; i < timeline->threads.count; i++) {
        const reel_info *capture = reel_capture_of_thread(timeline, timeline->threads.items[i]);
        if (capture->columns & REEL_COLUMN_TIMES)
            continue;
        reel_warn(timeline->context->warn, timeline->context->user,
                  "%s has no times, so the order along gecko's timeline means nothing",
                  timeline->info->columns & REEL_COLUMN_TIMES ? capture->name : "the input");
        return;
    }
}

static reel_status put_profile(exporting *state, reel_error *error) {
    reel_timeline *timeline = state->timeline;
    choose_scales(state);
    for (size_t i = 0; i < timeline->threads.count; i++)
        if (timeline->store.tracks.items[timeline->threads.items[i]].latest -
                state->markers.zero_ns >
            REEL_MAX_MAGNITUDE)
            return reel_fail(error, REEL_ERROR_LIMIT,
                             "the time span passes the limit of 2^62 nanoseconds");
    REEL_TRY(reel_gecko_samples_start(&state->samples, error));
    REEL_TRY(reel_markers_start(&state->markers, error));
    REEL_TRY(reel_markers_check_names(&state->markers, error));
    warn_of_no_times(timeline);
    put_meta(state);
    if (state->samples.has_weights && timeline->threads.count > 1)
        REEL_TRY(reel_put_heaviest_threads(timeline, state->out, error));
    reel_put_char(state->out, '}');
    REEL_TRY(reel_put_gecko_tables(timeline, state->out, error));
    reel_put_text(state->out, ",\"threads\":[");
    for (size_t i = 0; i < timeline->threads.count; i++) {
        reel_put_text(state->out, i ? ",\n" : "\n");
        REEL_TRY(put_thread(state, i, error));
    }
    if (!timeline->threads.count) /* the profiler wants at least one */
        reel_put_text(
            state->out,
            "{\"name\":\"No "
            "samples\",\"pid\":\"0\",\"tid\":0,\"isMainThread\":true,\"processType\":\"default\","
            "\"processStartupTime\":0,\"processShutdownTime\":null,\"pausedRanges\":[],"
            "\"registerTime\":0,"
            "\"unregisterTime\":null,\"samples\":{\"stack\":[],\"timeDeltas\":[],\"weight\":null,"
            "\"weightType\":\"samples\",\"length\":0},\"markers\":{\"data\":[],\"name\":[],"
            "\"startTime\":[],\"endTime\":[],\"phase\":[],\"category\":[],\"length\":0}}");
    reel_put_text(state->out, "]}\n");
    return REEL_OK;
}

static reel_status render(reel_timeline *timeline, reel_buffer *out, reel_error *error) {
    exporting state = {.timeline = timeline,
                       .out = out,
                       .samples = {.out = out, .markers = &state.markers},
                       .markers.timeline = timeline};
    reel_status status = put_profile(&state, error);
    reel_gecko_samples_free(&state.samples);
    reel_markers_free(&state.markers);
    return status;
}

/* The profiler's weights are samples, times or bytes, and nothing else may pass for samples. */
static uint32_t choose_metric(const reel_output_context *context, const reel_info *info) {
    const reel_metric *metric = &info->metrics[info->metric];
    if (reel_metric_is_samples(metric) || reel_metric_seconds(info, info->metric) > 0 ||
        strcmp(metric->unit, "bytes") == 0)
        return reel_seconds_metric(info);
    bool is_counted = !(info->metrics[0].flags & REEL_METRIC_IMPLIED);
    reel_warn(context->warn, context->user,
              is_counted ? "gecko has no unit for %s, so it gets the sample counts"
                         : "gecko has no unit for %s, and will show them as samples",
              reel_unit_name(metric));
    return is_counted ? 0 : info->metric;
}

const reel_format reel_gecko_format = {
    .size = sizeof(reel_format),
    .name = "gecko",
    .description = "for the Firefox Profiler, with markers for GIL, CPU, GC and more",
    .create = reel_timeline_create,
    .extensions = (const char *const[]){".json", ".json.gz", NULL},
    .data = &(const reel_timeline_report){
        .detail = REEL_BY_OPCODE, .choose_metric = choose_metric, .render = render}};
