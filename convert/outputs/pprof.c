/* pprof's profile.proto, gzipped. Threads and states become labels. */
#include "format/layout/pprof.h"
#include "convert/core/gzip.h"
#include "convert/outputs/table.h"
#include "convert/text/escape.h"
#include "convert/tree/report.h"
#include "format/base/text.h"
#include "format/io/protobuf.h"

/* pprof has one kind of function, so whatever else tells frames apart makes another. */
typedef struct {
    uint32_t function, spelling, kind;
} function_key;

/* A frame, with those that it is inlined into. */
typedef struct {
    uint64_t address;
    uint32_t outer;    /* id of the location without this frame, or 0 */
    uint32_t function; /* id */
    int32_t line;
    uint32_t module; /* of the outermost frame */
} location_key;

typedef struct {
    uint32_t location; /* id of the innermost one */
    uint32_t rest;     /* the stack that is left without that location's frames */
} stack_step;

/* An id is a position plus one. */
typedef struct {
    const reel_profile *profile;
    reel_buffer *out;
    reel_tables strings; /* valid UTF-8, as proto3 demands; only its strings are used */
    reel_ids string_ids; /* plus one, by the profile's id */
    REEL_SET(function_key) functions;
    REEL_SET(location_key) locations;
    REEL_SET(uint32_t) modules;
    REEL_ARRAY(uint8_t) is_used; /* by location id */
    stack_step *steps;           /* by stack */
    reel_buffer message, part, text, valid;
    bool failed;
} exporter;

static uint32_t index_of(exporter *all, reel_string text) {
    all->valid.length = 0;
    reel_put_utf8(&all->valid, text);
    return reel_add_string(&all->strings, reel_buffer_text(&all->valid));
}

static uint32_t index_of_text(exporter *all, const char *text) {
    return index_of(all, reel_text(text));
}

/* Empties all->text. */
static uint32_t index_of_built(exporter *all) {
    uint32_t index = index_of(all, reel_buffer_text(&all->text));
    all->text.length = 0;
    return index;
}

static uint32_t index_of_id(exporter *all, uint32_t id) {
    uint32_t *known = &all->string_ids.items[id];
    if (!*known)
        *known = index_of(all, all->profile->tables.strings.items[id]) + 1;
    return *known - 1;
}

static bool find_locations(exporter *all) {
    const reel_tables *tables = &all->profile->tables;
    all->steps = reel_calloc(tables->stacks.count, sizeof *all->steps);
    for (uint32_t id = 1; all->steps && id < tables->stacks.count; id++) {
        const reel_stack *node = reel_node_at(tables, id);
        const reel_frame *frame = &tables->frames.items[node->frame];
        stack_step caller = all->steps[node->parent];
        function_key function = {frame->function, frame->spelling, frame->kind};
        location_key key = {frame->address, 0, 0, frame->line,
                            reel_function_of(tables, node->frame)->module};
        stack_step *step = &all->steps[id];
        step->rest = node->parent;
        if (frame->flags & REEL_FRAME_INLINED && caller.location &&
            node->depth - reel_node_at(tables, caller.rest)->depth <= PPROF_MAX_LINES) {
            key.outer = caller.location;
            key.module = all->locations.items[caller.location - 1].module;
            step->rest = caller.rest;
        }
        if (!REEL_INTERN(all->functions, &function, &key.function))
            return false;
        key.function++;
        if (!REEL_INTERN(all->locations, &key, &step->location))
            return false;
        step->location++;
    }
    return all->steps && REEL_EXTEND(all->is_used, all->locations.count + 1);
}

static void put_text_label(exporter *all, const char *key, uint32_t text) {
    if (!text)
        return;
    reel_put_number_field(&all->part, PPROF_LABEL_KEY, index_of_text(all, key));
    reel_put_number_field(&all->part, PPROF_LABEL_TEXT, text);
    reel_put_message(&all->message, PPROF_SAMPLE_LABEL, &all->part);
}

/* As text, which is all that Pyroscope and Parca index. */
static void put_id_label(exporter *all, const char *key, uint64_t value, bool is_known) {
    if (is_known)
        reel_put_unsigned(&all->text, value);
    put_text_label(all, key, index_of_built(all));
}

static void put_thread(exporter *all, const reel_thread *thread) {
    put_id_label(all, PPROF_KEY_PID, thread->pid, thread->flags & REEL_THREAD_HAS_PID);
    put_id_label(all, PPROF_KEY_TID, thread->tid, thread->flags & REEL_THREAD_HAS_TID);
    put_id_label(all, PPROF_KEY_INTERPRETER, thread->interpreter, thread->interpreter);
    put_id_label(all, PPROF_KEY_ORIGIN, thread->origin, thread->origin);
    put_text_label(all, PPROF_KEY_THREAD_NAME, index_of_id(all, thread->name));
    put_text_label(all, PPROF_KEY_THREAD_ROOT, index_of_id(all, thread->spelling));
}

static void put_state(exporter *all, unsigned state) {
    static const char *const words[] = PPROF_STATE_WORDS;
    for (unsigned bit = 0; bit < REEL_COUNT(words); bit++) {
        if (state & 1U << bit) {
            reel_put_text(&all->text, all->text.length ? "," : "");
            reel_put_text(&all->text, words[bit]);
        }
    }
    put_text_label(all, PPROF_KEY_STATE, index_of_built(all));
}

static void put_labels(exporter *all, uint32_t id) {
    for (const reel_label *label = NULL; id; id = label->rest) {
        label = &all->profile->tables.labels.items[id];
        /* pprof drops a label that is 0 and has no unit. Its own default unit is the key. */
        uint32_t unit = label->unit || label->text || label->number ? label->unit : label->key;
        reel_put_number_field(&all->part, PPROF_LABEL_KEY, index_of_id(all, label->key));
        reel_put_number_field(&all->part, PPROF_LABEL_TEXT, index_of_id(all, label->text));
        reel_put_number_field(&all->part, PPROF_LABEL_NUMBER, (uint64_t)label->number);
        reel_put_number_field(&all->part, PPROF_LABEL_UNIT, index_of_id(all, unit));
        reel_put_message(&all->message, PPROF_SAMPLE_LABEL, &all->part);
    }
}

/* A count that was never recorded is left out, unless there is nothing else. */
static uint32_t first_metric(const reel_info *info) {
    return info->metrics[0].flags & REEL_METRIC_IMPLIED && info->metric;
}

static void put_sample(exporter *all, size_t row) {
    const reel_profile *profile = all->profile;
    const reel_info *info = &profile->metadata.info;
    reel_profile_key key = profile->rows.items[row];
    for (uint32_t stack = key.stack; stack; stack = all->steps[stack].rest) {
        reel_put_varint(&all->part, all->steps[stack].location);
        all->is_used.items[all->steps[stack].location] = true;
    }
    reel_put_message(&all->message, PPROF_SAMPLE_LOCATION, &all->part);
    for (uint32_t metric = first_metric(info); metric < info->metric_count; metric++)
        reel_put_varint(&all->part, (uint64_t)reel_profile_value(profile, row, metric));
    reel_put_message(&all->message, PPROF_SAMPLE_VALUE, &all->part);
    put_thread(all, &profile->tables.threads.items[key.thread]);
    put_state(all, key.state);
    put_labels(all, key.labels);
    reel_put_message(all->out, PPROF_SAMPLE, &all->message);
}

static void put_location(exporter *all, uint32_t id) {
    const location_key *key = &all->locations.items[id - 1];
    uint32_t mapping = 0;
    all->failed = !REEL_INTERN(all->modules, &key->module, &mapping) || all->failed;
    reel_put_number_field(&all->message, PPROF_ID, id);
    reel_put_number_field(&all->message, PPROF_LOCATION_MAPPING, mapping + 1);
    reel_put_number_field(&all->message, PPROF_LOCATION_ADDRESS, key->address);
    for (; id; id = key->outer) {
        key = &all->locations.items[id - 1];
        reel_put_number_field(&all->part, PPROF_LINE_FUNCTION, key->function);
        reel_put_number_field(&all->part, PPROF_LINE_NUMBER, (uint64_t)(int64_t)key->line);
        reel_put_message(&all->message, PPROF_LOCATION_LINE, &all->part);
    }
    reel_put_message(all->out, PPROF_LOCATION, &all->message);
}

static void put_function(exporter *all, uint32_t id) {
    function_key key = all->functions.items[id - 1];
    const reel_function *function = &all->profile->tables.functions.items[key.function];
    reel_buffer *message = &all->message;
    reel_put_number_field(message, PPROF_ID, id);
    reel_put_number_field(message, PPROF_FUNCTION_NAME, index_of_id(all, function->name));
    reel_put_number_field(message, PPROF_FUNCTION_SYMBOL, index_of_id(all, function->symbol));
    reel_put_number_field(message, PPROF_FUNCTION_FILE, index_of_id(all, function->file));
    reel_put_number_field(message, PPROF_FUNCTION_FIRST_LINE,
                          (uint64_t)(int64_t)function->first_line);
    reel_put_number_field(message, PPROF_FUNCTION_OWN_KIND, key.kind + 1);
    reel_put_number_field(message, PPROF_FUNCTION_OWN_MODULE, index_of_id(all, function->module));
    reel_put_number_field(message, PPROF_FUNCTION_OWN_SPELLING, index_of_id(all, key.spelling));
    reel_put_message(all->out, PPROF_FUNCTION, message);
}

static void put_mapping(exporter *all, uint32_t id) {
    const reel_profile *profile = all->profile;
    uint32_t module = all->modules.items[id - 1];
    reel_put_format(&all->text, PPROF_BUILD_ID_PROPERTY "%s",
                    profile->tables.strings.items[module].data);
    const char *build_id = all->text.failed
                               ? NULL
                               : reel_pair_value(profile->metadata.info.properties, all->text.data);
    all->text.length = 0;
    reel_put_number_field(&all->message, PPROF_ID, id);
    reel_put_number_field(&all->message, PPROF_MAPPING_LIMIT, UINT64_MAX);
    reel_put_number_field(&all->message, PPROF_MAPPING_FILE, index_of_id(all, module));
    reel_put_number_field(&all->message, PPROF_MAPPING_BUILD_ID,
                          index_of_text(all, build_id ? build_id : ""));
    reel_put_number_field(&all->message, PPROF_MAPPING_HAS_FUNCTIONS, true);
    reel_put_message(all->out, PPROF_MAPPING, &all->message);
}

/* Values are whole in pprof, so the name of a metric with fractions says how it was scaled. */
static uint32_t index_of_metric(exporter *all, const reel_metric *metric) {
    reel_put_text(&all->text, metric->name);
    reel_put_text(&all->text, metric->decimals ? "_x1" : "");
    for (uint32_t place = 0; place < metric->decimals; place++)
        reel_put_char(&all->text, '0');
    return index_of_built(all);
}

static void put_type(exporter *all, unsigned field, const reel_metric *metric) {
    reel_put_number_field(&all->message, PPROF_TYPE_NAME, index_of_metric(all, metric));
    reel_put_number_field(&all->message, PPROF_TYPE_UNIT, index_of_text(all, metric->unit));
    reel_put_number_field(&all->message, PPROF_TYPE_OWN_DECIMALS, metric->decimals);
    if (metric->decimals)
        reel_put_number_field(&all->message, PPROF_TYPE_OWN_NAME, index_of_text(all, metric->name));
    reel_put_message(all->out, field, &all->message);
}

static uint64_t nanoseconds_of(double seconds) {
    return seconds > 0 && seconds < 4e9 ? (uint64_t)(seconds * 1e9 + 0.5) : 0;
}

/* The time that a sample stands for, or else the period that a pprof input had. */
static void put_period(exporter *all, const reel_info *info) {
    reel_metric type = {.name = info->mode == REEL_MODE_CPU       ? "cpu"
                                : info->mode == REEL_MODE_UNKNOWN ? "time"
                                                                  : "wall",
                        .unit = "nanoseconds"};
    uint64_t period = nanoseconds_of(reel_metric_seconds(info, 0));
    period = period ? period : (uint64_t)info->interval_ns;
    const char *kept = reel_pair_value(info->properties, "period");
    if (!period && kept && reel_parse_unsigned(reel_text(kept), &period)) {
        type.name = reel_pair_value(info->properties, "period type");
        type.unit = reel_pair_value(info->properties, "period unit");
    }
    if (!period || !type.name || !type.unit)
        return;
    put_type(all, PPROF_PERIOD_TYPE, &type);
    reel_put_number_field(all->out, PPROF_PERIOD, period);
}

static void put_metadata(exporter *all, const reel_info *info) {
    reel_buffer *out = all->out;
    for (uint32_t metric = first_metric(info); metric < info->metric_count; metric++)
        put_type(all, PPROF_SAMPLE_TYPE, &info->metrics[metric]);
    reel_put_number_field(out, PPROF_DEFAULT_SAMPLE_TYPE,
                          index_of_metric(all, &info->metrics[info->metric]));
    put_period(all, info);
    reel_put_number_field(out, PPROF_TIME_NANOS, (uint64_t)info->unix_start_ns);
    if (info->known & REEL_KNOWN_DURATION)
        reel_put_number_field(out, PPROF_DURATION_NANOS, nanoseconds_of(info->duration_seconds));
    const char *comment = reel_pair_value(info->properties, "comment");
    reel_put_number_field(out, PPROF_COMMENT, index_of_text(all, comment ? comment : ""));
    reel_put_number_field(out, PPROF_OWN_COLUMNS, all->profile->shape.columns);
    reel_put_number_field(out, PPROF_OWN_PRODUCER, index_of_text(all, info->producer));
    reel_put_number_field(out, PPROF_OWN_MODE, info->mode);
}

static reel_status put_profile(exporter *all, reel_error *error) {
    const reel_profile *profile = all->profile;
    REEL_TRY(reel_tables_reset(&all->strings, error));
    if (!REEL_EXTEND(all->string_ids, profile->tables.strings.count) || !find_locations(all))
        return reel_fail_memory(error);
    put_metadata(all, &profile->metadata.info);
    for (size_t row = 0; row < profile->rows.count && !all->out->failed; row++)
        put_sample(all, row);
    for (uint32_t id = 1; id <= all->locations.count; id++)
        if (all->is_used.items[id])
            put_location(all, id);
    for (uint32_t id = 1; id <= all->functions.count; id++)
        put_function(all, id);
    for (uint32_t id = 1; id <= all->modules.count; id++)
        put_mapping(all, id);
    for (size_t index = 0; index < all->strings.strings.count; index++)
        reel_put_bytes_field(all->out, PPROF_STRING, all->strings.strings.items[index]);
    if (all->failed || all->message.failed || all->part.failed || all->text.failed ||
        all->valid.failed)
        return reel_fail_memory(error);
    return reel_tables_check(&all->strings, error);
}

static reel_status render(reel_profile *profile, reel_buffer *out, reel_error *error) {
    (void)out; /* it is the sink's, which the compressor writes to */
    reel_gzip *gzip = reel_gzip_open(profile->context->sink, error);
    if (!gzip)
        return REEL_ERROR_MEMORY;
    exporter all = {.profile = profile, .out = &reel_gzip_sink(gzip)->buffer};
    reel_status status = put_profile(&all, error);
    if (status == REEL_OK)
        status = reel_gzip_finish(gzip, error);
    reel_gzip_close(gzip);
    reel_tables_free(&all.strings);
    free(all.string_ids.items);
    REEL_SET_FREE(all.functions);
    REEL_SET_FREE(all.locations);
    REEL_SET_FREE(all.modules);
    free(all.is_used.items);
    free(all.steps);
    free(all.message.data);
    free(all.part.data);
    free(all.text.data);
    free(all.valid.data);
    return status;
}

const reel_format reel_pprof_format = {
    .size = sizeof(reel_format),
    .name = "pprof",
    .description = "gzipped pprof, for go tool pprof, Pyroscope and Parca",
    .create = reel_report_create,
    .extensions = (const char *const[]){".pb.gz", ".pprof", NULL},
    .flags = REEL_FORMAT_BINARY | REEL_FORMAT_GZIPPED,
    .data = &(const reel_report){
        .shape = {.columns = REEL_COLUMN_THREADS | REEL_COLUMN_STATES | REEL_COLUMN_LABELS,
                  .detail = REEL_BY_FRAME},
        .render = render}};
