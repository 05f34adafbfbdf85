/* CSV as RFC 4180 has it: one row for each sample, written as the samples come. */
#include "convert/naming/lines.h"
#include "convert/naming/spelling.h"
#include "convert/outputs/table.h"
#include "convert/text/escape.h"
#include "convert/tree/report.h"
#include "format/base/text.h"

/* Each frame of `tables` holds finished text: its spelling as the name, and as the file the cells
 * that describe it when it is the innermost. */
typedef struct {
    reel_collector collector;
    const reel_output_context *context;
    reel_metadata metadata;
    reel_tables tables;
    reel_remap remap;
    reel_line line;
    reel_buffer plain, cells;
    int64_t frameless_samples;
} exporting;

static const uint8_t state_bits[] = {REEL_STATE_GIL, REEL_STATE_CPU, REEL_STATE_GIL_WAIT,
                                     REEL_STATE_EXCEPTION};

static void put_doubling_quotes(reel_buffer *out, reel_string text) {
    for (const char *quote = NULL; (quote = memchr(text.data, '"', text.length));) {
        size_t length = (size_t)(quote - text.data) + 1;
        reel_put(out, text.data, length);
        reel_put_char(out, '"');
        text = reel_slice(text, length, text.length);
    }
    reel_put_string(out, text);
}

/* The apostrophe keeps a spreadsheet from running the text as a formula. */
static void open_quotes(reel_buffer *out, reel_string text) {
    reel_put_text(out, text.length && strchr("=+-@", text.data[0]) ? ",\"'" : ",\"");
}

static void put_cell(exporting *state, reel_buffer *out, reel_string text) {
    state->plain.length = 0;
    reel_put_printable(&state->plain, text);
    open_quotes(out, reel_buffer_text(&state->plain));
    put_doubling_quotes(out, reel_buffer_text(&state->plain));
    reel_put_char(out, '"');
}

static uint32_t map_frame(reel_remap *remap, uint32_t frame) {
    exporting *state = remap->context;
    reel_buffer *cells = &state->cells;
    if (reel_is_profiler_frame(remap->from, frame))
        return REEL_DROP_FRAME;
    state->plain.length = cells->length = 0;
    reel_spell_frame(&state->plain, remap->from, frame, NULL);
    put_doubling_quotes(cells, reel_buffer_text(&state->plain));
    size_t spelled = cells->length;
    put_cell(state, cells, reel_name_of(remap->from, frame));
    put_cell(state, cells, reel_place_of(remap->from, frame));
    reel_put_char(cells, ',');
    if (remap->from->frames.items[frame].line)
        reel_put_integer(cells, remap->from->frames.items[frame].line);
    reel_string text = reel_buffer_text(cells);
    return reel_add_site(remap->to, &(reel_site){.name = reel_slice(text, 0, spelled),
                                                 .file = reel_slice(text, spelled, text.length)});
}

static reel_status csv_begin(void *self, const reel_info *info, reel_error *error) {
    exporting *state = self;
    reel_buffer *out = &state->context->sink->buffer;
    reel_put_text(out,
                  "time_ns,input,pid,tid,interpreter,thread,gil,cpu,gil_wait,exception,samples");
    for (uint32_t i = 1; i < info->metric_count; i++)
        put_cell(state, out,
                 reel_text(reel_metric_is_samples(&info->metrics[i]) ? "exact_samples"
                                                                     : info->metrics[i].name));
    reel_put_text(out, ",labels,function,file,line,stack\n");
    REEL_TRY(reel_tables_reset(&state->tables, error));
    return reel_metadata_copy(&state->metadata, info, error);
}

static void put_number(reel_buffer *out, uint64_t value, bool known) {
    reel_put_char(out, ',');
    if (known)
        reel_put_unsigned(out, value);
}

static void put_thread(exporting *state, reel_buffer *out, const reel_tables *tables, uint32_t id,
                       uint8_t bits) {
    const reel_info *info = &state->metadata.info;
    const reel_thread *thread = &tables->threads.items[id];
    put_number(out, thread->origin, true);
    put_number(out, thread->pid, thread->flags & REEL_THREAD_HAS_PID);
    put_number(out, thread->tid, thread->flags & REEL_THREAD_HAS_TID);
    put_number(out, thread->interpreter, true);
    put_cell(state, out, tables->strings.items[thread->name]);
    for (size_t i = 0; i < sizeof state_bits; i++) {
        bool is_unknown = state_bits[i] == REEL_STATE_CPU &&
                          (info->mode == REEL_MODE_WALL || bits & REEL_STATE_CPU_UNKNOWN);
        put_number(out, (bits & state_bits[i]) != 0,
                   info->columns & REEL_COLUMN_STATES && (bits & state_bits[i] || !is_unknown));
    }
}

static void put_labels(exporting *state, reel_buffer *out, const reel_tables *tables,
                       uint32_t set) {
    reel_buffer *text = &state->cells;
    text->length = 0;
    for (size_t seen = 0; set && seen < REEL_MAX_LABELS;
         set = tables->labels.items[set].rest, seen++) {
        const reel_label *label = &tables->labels.items[set];
        reel_put_text(text, seen ? ";" : "");
        reel_put_string(text, tables->strings.items[label->key]);
        reel_put_char(text, '=');
        if (label->text)
            reel_put_string(text, tables->strings.items[label->text]);
        else
            reel_put_integer(text, label->number);
    }
    put_cell(state, out, reel_buffer_text(text));
}

static reel_status csv_samples(void *self, const reel_tables *tables, const reel_batch *batch,
                               reel_error *error) {
    exporting *state = self;
    const reel_info *info = &state->metadata.info;
    reel_buffer *out = &state->context->sink->buffer;
    REEL_TRY(reel_remap_attach(&state->remap, tables, error));
    for (size_t row = 0; row < batch->count && !out->failed; row++) {
        uint32_t stack = reel_remap_stack(&state->remap, batch->stacks[row]);
        if (!stack) {
            state->frameless_samples += batch->counts[row];
            continue;
        }
        if (info->columns & REEL_COLUMN_TIMES)
            reel_put_integer(out, batch->times[row] - info->start_ns);
        put_thread(state, out, tables, batch->threads[row], batch->states[row]);
        for (uint32_t i = 0; i < info->metric_count; i++) {
            reel_put_char(out, ',');
            if (!(info->metrics[i].flags & REEL_METRIC_IMPLIED))
                reel_put_decimal(out, batch->values[i][row], info->metrics[i].decimals);
        }
        put_labels(state, out, tables, batch->labels[row]);
        reel_put_string(out,
                        reel_file_of(&state->tables, reel_node_at(&state->tables, stack)->frame));
        reel_string frames = reel_line_of(&state->line, &state->tables, stack);
        open_quotes(out, frames);
        reel_put(out, frames.data, frames.length - (frames.length > 0));
        reel_put_text(out, "\"\n");
    }
    if (state->plain.failed || state->cells.failed || state->line.text.failed)
        return reel_fail_memory(error);
    REEL_TRY(reel_tables_check(&state->tables, error));
    return batch->count ? reel_sink_check(state->context->sink, error)
                        : reel_sink_flush(state->context->sink, error);
}

static reel_status csv_retire(void *self, const reel_tables *tables, reel_error *error) {
    exporting *state = self;
    (void)tables;
    reel_remap_forget(&state->remap);
    state->line.steps.count = 0;
    return reel_tables_reset(&state->tables, error);
}

static reel_status csv_finish(void *self, const reel_info *info, reel_error *error) {
    exporting *state = self;
    (void)info, (void)error;
    reel_note_frameless(state->context, state->frameless_samples);
    return REEL_OK;
}

static void csv_destroy(void *self) {
    exporting *state = self;
    reel_metadata_free(&state->metadata);
    reel_tables_free(&state->tables);
    reel_remap_free(&state->remap);
    reel_line_free(&state->line);
    free(state->plain.data);
    free(state->cells.data);
    free(state);
}

static const reel_collector *create(const reel_output_context *context, reel_error *error) {
    exporting *state = malloc(sizeof *state);
    if (!state) {
        (void)reel_fail_memory(error);
        return NULL;
    }
    *state = (exporting){.context = context,
                         .tables.max_memory = context->max_memory,
                         .remap = {.to = &state->tables, .map_frame = map_frame, .context = state},
                         .collector = {.size = sizeof(reel_collector),
                                       .self = state,
                                       .begin = csv_begin,
                                       .samples = csv_samples,
                                       .retire = csv_retire,
                                       .finish = csv_finish,
                                       .destroy = csv_destroy}};
    return &state->collector;
}

const reel_format reel_csv_format = {.size = sizeof(reel_format),
                                     .name = "csv",
                                     .description =
                                         "one row for each sample, for DuckDB, ClickHouse or Spark",
                                     .create = create,
                                     .extensions = (const char *const[]){".csv", NULL}};
