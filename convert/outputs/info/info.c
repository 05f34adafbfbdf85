/* `info`: counting an input, and writing the result as JSON. */
#include "convert/outputs/info/census.h"
#include "convert/outputs/table.h"
#include "convert/text/escape.h"
#include "convert/text/json.h"
#include "format/base/text.h"
#include "format/io/sink.h"

typedef struct {
    reel_census census;
    reel_collector collector;
    reel_remap remap;
    uint32_t metric_count, columns;
} counting;

const char *reel_clock_name(uint32_t clock) {
    return clock == REEL_CLOCK_MONOTONIC ? "monotonic" : clock == REEL_CLOCK_UNIX ? "unix" : NULL;
}

static void put_metrics(const reel_census *census, reel_buffer *out) {
    const reel_info *info = census->info;
    reel_json_text(out, "metric", info->metrics[info->metric].name);
    reel_put_text(out, ",\n\"metrics\":[");
    for (uint32_t i = 0, shown = 0; i < info->metric_count; i++) {
        if (info->metrics[i].flags & REEL_METRIC_IMPLIED)
            continue;
        reel_put_text(out, shown++ ? ",{\"name\":" : "{\"name\":");
        reel_put_json(out, reel_text(info->metrics[i].name));
        reel_json_text(out, "unit", info->metrics[i].unit);
        reel_json_decimal(out, "total", census->totals[i], info->metrics[i].decimals);
        reel_put_char(out, '}');
    }
    reel_put_char(out, ']');
}

static void put_threads(const reel_census *census, reel_buffer *out) {
    reel_put_text(out, ",\n\"thread_list\":[");
    for (size_t i = 0; i < census->threads.count; i++) {
        const reel_thread *thread = &census->tables.threads.items[census->threads.items[i]];
        reel_put_text(out, i ? ",\n{\"tid\":" : "\n{\"tid\":");
        if (thread->flags & REEL_THREAD_HAS_TID)
            reel_put_unsigned(out, thread->tid);
        else
            reel_put_text(out, "null");
        reel_json_integer(out, "pid", thread->pid, thread->flags & REEL_THREAD_HAS_PID);
        reel_json_integer(out, "interpreter", thread->interpreter, true);
        reel_json_integer(out, "input", thread->origin, true);
        reel_json_text(out, "name", census->tables.strings.items[thread->name].data);
        reel_json_integer(out, "samples", census->thread_samples.items[census->threads.items[i]],
                          true);
        reel_put_char(out, '}');
    }
    reel_put_char(out, ']');
}

static void put_dictionaries(const reel_census *census, reel_buffer *out) {
    reel_put_text(out, ",\n\"metadata\":{");
    for (const reel_pair *pair = census->info->properties; pair->key; pair++) {
        reel_put_text(out, pair == census->info->properties ? "" : ",");
        reel_put_json(out, reel_text(pair->key));
        reel_put_char(out, ':');
        reel_put_json(out, reel_text(pair->value));
    }
    reel_put_text(out, "},\n\"statistics\":{");
    const char *name = NULL;
    uint64_t value = 0;
    for (size_t i = 0; (name = reel_reader_statistic(census->context->reader, i, &value)); i++) {
        reel_put_format(out, "%s\"%s\":", i ? "," : "", name);
        reel_put_unsigned(out, value);
    }
    reel_put_char(out, '}');
}

void reel_put_census_json(const reel_census *census, reel_buffer *out) {
    const reel_info *info = census->info;
    bool timed = census->earliest_ns <= census->latest_ns;
    reel_put_text(out, "{\"format\":");
    reel_put_json(out, reel_text(info->format));
    reel_json_integer(out, "samples", census->totals[0], true);
    reel_json_integer(out, "threads", (int64_t)census->threads.count, true);
    reel_json_key(out, "complete");
    reel_put_text(out,
                  census->context->outcome->flags & REEL_OUTCOME_INCOMPLETE ? "false" : "true");
    reel_json_text(out, "producer", info->producer);
    reel_json_text(out, "mode", info->mode ? reel_mode_name(info->mode) : NULL);
    reel_json_text(out, "clock", reel_clock_name(info->clock));
    reel_json_integer(out, "interval_ns", info->interval_ns, info->interval_ns);
    reel_json_integer(out, "time_resolution_ns", info->time_resolution_ns,
                      info->time_resolution_ns);
    reel_json_integer(out, "start_ns", info->start_ns, info->known & REEL_KNOWN_START);
    reel_json_integer(out, "unix_start_ns", info->unix_start_ns, info->unix_start_ns);
    reel_json_integer(out, "first_sample_ns", census->earliest_ns, timed);
    reel_json_integer(out, "last_sample_ns", census->latest_ns, timed);
    reel_json_double(out, "duration_seconds", info->duration_seconds,
                     info->known & REEL_KNOWN_DURATION);
    reel_json_double(out, "attempts_per_second", info->attempts_per_second,
                     info->known & REEL_KNOWN_RATE);
    reel_json_double(out, "failed_percent", info->failed_percent, info->known & REEL_KNOWN_FAILED);
    reel_json_double(out, "missed_percent", info->missed_percent, info->known & REEL_KNOWN_MISSED);
    reel_json_integer(out, "lost_samples", (int64_t)info->lost_samples,
                      info->known & REEL_KNOWN_LOST);
    put_metrics(census, out);
    put_dictionaries(census, out);
    put_threads(census, out);
    reel_put_text(out, "}\n");
}

static reel_status counting_begin(void *self, const reel_info *info, reel_error *error) {
    counting *state = self;
    state->metric_count = info->metric_count;
    state->columns = info->columns;
    return reel_tables_reset(&state->census.tables, error);
}

static reel_status counting_samples(void *self, const reel_tables *tables, const reel_batch *batch,
                                    reel_error *error) {
    counting *state = self;
    reel_census *census = &state->census;
    REEL_TRY(reel_remap_attach(&state->remap, tables, error));
    for (uint32_t metric = 0; metric < state->metric_count; metric++)
        for (size_t row = 0; row < batch->count; row++)
            census->totals[metric] += batch->values[metric][row];
    for (size_t row = 0; state->columns & REEL_COLUMN_TIMES && row < batch->count; row++) {
        census->earliest_ns =
            batch->times[row] < census->earliest_ns ? batch->times[row] : census->earliest_ns;
        census->latest_ns =
            batch->times[row] > census->latest_ns ? batch->times[row] : census->latest_ns;
    }
    for (size_t row = 0; state->columns & REEL_COLUMN_THREADS && row < batch->count; row++) {
        size_t thread = reel_remap_thread(&state->remap, batch->threads[row]);
        if (!REEL_EXTEND(census->thread_samples, thread + 1))
            return reel_fail_memory(error);
        census->thread_samples.items[thread] += batch->counts[row];
    }
    return reel_tables_check(&census->tables, error);
}

static reel_status counting_retire(void *self, const reel_tables *tables, reel_error *error) {
    (void)tables, (void)error;
    reel_remap_forget(&((counting *)self)->remap);
    return REEL_OK;
}

static int busiest_first(const void *context, uint32_t a, uint32_t b) {
    const reel_census *census = context;
    int order = REEL_ORDER(census->thread_samples.items[b], census->thread_samples.items[a]);
    return order ? order
                 : REEL_ORDER(census->tables.threads.items[a].tid,
                              census->tables.threads.items[b].tid);
}

static reel_status counting_finish(void *self, const reel_info *info, reel_error *error) {
    reel_census *census = self;
    census->info = info;
    for (uint32_t thread = 0; thread < census->thread_samples.count; thread++)
        if ((thread || census->thread_samples.items[0]) && !REEL_PUSH(census->threads, thread))
            return reel_fail_memory(error);
    if (!reel_sort_ids(census->threads.items, census->threads.count, busiest_first, census))
        return reel_fail_memory(error);
    if (!reel_pair_value(census->context->settings, "json"))
        return reel_put_census_text(census, &census->context->sink->buffer, error);
    reel_put_census_json(census, &census->context->sink->buffer);
    return REEL_OK;
}

static void counting_destroy(void *self) {
    counting *state = self;
    reel_tables_free(&state->census.tables);
    reel_remap_free(&state->remap);
    free(state->census.thread_samples.items);
    free(state->census.threads.items);
    free(state);
}

static const reel_collector *create(const reel_output_context *context, reel_error *error) {
    counting *state = malloc(sizeof *state);
    if (!state) {
        (void)reel_fail_memory(error);
        return NULL;
    }
    *state =
        (counting){.census = {.context = context, .earliest_ns = INT64_MAX, .latest_ns = INT64_MIN},
                   .remap.to = &state->census.tables,
                   .collector = {.size = sizeof(reel_collector),
                                 .self = state,
                                 .begin = counting_begin,
                                 .samples = counting_samples,
                                 .retire = counting_retire,
                                 .finish = counting_finish,
                                 .destroy = counting_destroy}};
    return &state->collector;
}

const reel_format reel_info_format = {.size = sizeof(reel_format),
                                      .name = "info",
                                      .description = "metadata, time span, threads and storage",
                                      .create = create,
                                      .settings =
                                          (const reel_option[]){{"json", NULL, "write JSON"}, {0}},
                                      .flags = REEL_FORMAT_REPORT};
