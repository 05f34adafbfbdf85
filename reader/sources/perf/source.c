/* The text of `perf script`, as a stream of samples. */
#include <inttypes.h>

#include "format/model/remap.h"
#include "reader/sources/perf/chain.h"
#include "reader/sources/perf/events.h"
#include "reader/sources/perf/layout.h"
#include "reader/sources/perf/record.h"
#include "reader/sources/table.h"
#include "reader/text/scanner.h"

#define EXPECTED "a sample or a frame of perf script"

enum {
    LAYOUT_BYTES = 1 << 18
};

typedef enum {
    BETWEEN_SAMPLES,
    IN_SAMPLE,
    IN_OTHER_EVENT
} perf_phase;

/* The sample that is being read. */
typedef struct {
    reel_ids frames; /* innermost first */
    uint32_t thread, labels;
    uint32_t command; /* REEL_PERF_IN_* */
    int64_t time_ns, period;
    bool has_chain;   /* its frames are on lines of their own */
    bool is_indented; /* as perf prints samples without chains */
    bool saw_blank;   /* so it is whole, unless the text is double-spaced */
    size_t last_line_frames;
} perf_sample;

typedef struct {
    reel_scanner scanner;
    reel_perf_frames frames;
    reel_perf_chain chain;
    reel_perf_events events;
    perf_phase phase;
    perf_sample sample;
    reel_perf_layout layout;
    bool in_command_line; /* which --header prints, and which may span lines */
    bool saw_chain, saw_text;
    uint64_t header_line; /* the number of the last one */
    uint64_t samples;
    int64_t last_time_ns;
} perf_state;

static void add_row(reel_source *source, perf_state *state, uint32_t stack) {
    const perf_sample *sample = &state->sample;
    reel_rows *rows = &source->rows;
    size_t row = rows->count++;
    rows->stacks[row] = stack;
    rows->threads[row] = sample->thread;
    rows->labels[row] = sample->labels;
    rows->times[row] = sample->time_ns;
    if (source->metadata.info.metric_count > 1)
        rows->values[1][row] = sample->period;
    if (sample->time_ns > state->last_time_ns)
        state->last_time_ns = sample->time_ns;
    state->samples++;
}

static void end_sample(reel_source *source, perf_state *state) {
    if (state->phase == IN_SAMPLE)
        add_row(source, state, reel_add_frames(&source->tables, &state->sample.frames));
    state->phase = BETWEEN_SAMPLES;
}

static void push_frames(reel_source *source, perf_state *state, uint32_t line) {
    const reel_perf_known_line *known = &state->frames.known.items[line];
    reel_ids *frames = &state->sample.frames;
    if (REEL_UNLIKELY(frames->count + known->count > REEL_MAX_DEPTH)) {
        (void)reel_tables_fail(&source->tables, REEL_TABLES_TOO_DEEP);
    } else if (REEL_UNLIKELY(!REEL_RESERVE(*frames, frames->count + known->count))) {
        (void)reel_tables_fail(&source->tables, REEL_TABLES_NO_MEMORY);
    } else {
        for (uint32_t i = known->count; i-- > 0;)
            frames->items[frames->count++] = state->frames.ids.items[known->first + i];
        state->sample.last_line_frames = known->count;
    }
}

static uint32_t add_thread(reel_tables *tables, const reel_perf_header *header) {
    reel_thread thread = {.name = reel_add_string(tables, header->command)};
    if (header->fields & REEL_PERF_PID) {
        thread.pid = (uint32_t)header->pid;
        thread.flags |= REEL_THREAD_HAS_PID;
    }
    if (header->fields & REEL_PERF_TID) {
        thread.tid = header->tid;
        thread.flags |= REEL_THREAD_HAS_TID;
    }
    return reel_add_thread(tables, &thread);
}

static void begin_sample(reel_source *source, perf_state *state, const reel_perf_header *header,
                         bool is_indented) {
    reel_tables *tables = &source->tables;
    perf_sample *sample = &state->sample;
    *sample = (perf_sample){.frames = {sample->frames.items, 0, sample->frames.capacity},
                            .is_indented = is_indented};
    state->phase = reel_perf_choose(&state->events, source, header) ? IN_SAMPLE : IN_OTHER_EVENT;
    if (state->phase != IN_SAMPLE)
        return;
    sample->thread = add_thread(tables, header);
    sample->command =
        reel_starts_with(header->command, "java") ? REEL_PERF_IN_JAVA : REEL_PERF_IN_OTHERS;
    sample->time_ns = header->fields & REEL_PERF_TIME
                          ? header->time_ns
                          : reel_perf_unix_time(&state->events.clock, header);
    sample->period = header->fields & REEL_PERF_PERIOD ? (int64_t)header->period : 1;
    if (header->fields & REEL_PERF_CPU)
        sample->labels =
            reel_add_label(tables, &(reel_label){.key = reel_add_string(tables, reel_text("cpu")),
                                                 .number = (int64_t)header->cpu});
    reel_string frame = reel_perf_trailing_frame(header->rest);
    if (frame.length)
        push_frames(source, state,
                    reel_perf_learn_line(&state->frames, tables, frame, sample->command));
}

/* What --show-mmap-events and its like print. */
static bool read_side_record(reel_source *source, reel_string text) {
    reel_string kind = reel_take_word(&text);
    uint64_t lost = 0;
    if (reel_equals(kind, "PERF_RECORD_LOST") &&
        reel_parse_unsigned(reel_take_last_word(&text), &lost)) {
        source->metadata.info.lost_samples += lost;
        source->metadata.info.known |= REEL_KNOWN_LOST;
    }
    return reel_starts_with(kind, "PERF_RECORD_");
}

static bool read_header(reel_source *source, perf_state *state, const reel_perf_header *header,
                        reel_string line) {
    if (read_side_record(source, header->rest) || read_side_record(source, line)) {
        end_sample(source, state);
        return true;
    }
    if (reel_equals(header->event, "metric"))
        return true; /* -F metric repeats the header of the sample before it */
    if (state->layout.required & ~header->fields ||
        (state->layout.is_headless && !reel_perf_trailing_frame(header->rest).length))
        return false;
    end_sample(source, state);
    state->header_line = state->scanner.number;
    state->in_command_line = false;
    begin_sample(source, state, header, reel_is_space(*line.data));
    return true;
}

static bool read_frame(reel_source *source, perf_state *state, reel_string line) {
    perf_sample *sample = &state->sample;
    bool begins = state->phase == BETWEEN_SAMPLES && state->layout.is_headless;
    if (!begins && state->phase != IN_SAMPLE)
        return state->phase == IN_OTHER_EVENT;
    uint32_t id = reel_perf_learn_line(&state->frames, &source->tables, line,
                                       begins ? REEL_PERF_IN_OTHERS : sample->command);
    if (!state->frames.known.items[id].count)
        return false;
    /* Only now, so that no line both begins a sample and ends it. */
    if (begins)
        begin_sample(source, state,
                     &(reel_perf_header){.command = {"", 0}, .event = {"", 0}, .rest = {"", 0}},
                     false);
    if (!sample->has_chain)
        sample->frames.count = 0; /* what ended the header was a data address */
    sample->has_chain = state->saw_chain = true;
    sample->saw_blank = false;
    push_frames(source, state, id);
    return true;
}

/* Called right after a header. */
static void read_whole_chain(reel_source *source, perf_state *state) {
    reel_perf_chain_result chain;
    if (state->phase != IN_SAMPLE ||
        !reel_perf_read_chain(&state->chain, &state->frames, &source->tables,
                              reel_input_text(source->input), state->sample.command, &chain))
        return;
    add_row(source, state, chain.stack);
    state->phase = BETWEEN_SAMPLES;
    state->saw_chain = true;
    state->scanner.number += chain.lines;
    reel_input_consume(source->input, chain.length);
}

static bool read_place(reel_source *source, perf_state *state, reel_string line) {
    reel_perf_place place;
    if (!reel_perf_parse_place(line, &place))
        return false;
    reel_ids *frames = &state->sample.frames;
    if (state->phase == IN_SAMPLE && state->sample.last_line_frames) {
        uint32_t *frame = &frames->items[frames->count - state->sample.last_line_frames];
        *frame = reel_perf_place_frame(&source->tables, *frame, &place);
    }
    return true;
}

static void read_comment(reel_source *source, perf_state *state, reel_string line) {
    reel_string key;
    reel_string value;
    if (reel_starts_with(line, "# cmdline"))
        state->in_command_line = true;
    else if (reel_starts_with(line, "# ====") || reel_starts_with(line, "# event"))
        state->in_command_line = false;
    if (state->events.chosen || !reel_parse_property(line, &key, &value))
        return;
    reel_perf_clock_read(&state->events.clock, key, value);
    reel_keep_property(&source->metadata, key, value);
}

static void read_blank(reel_source *source, perf_state *state) {
    state->sample.saw_blank = true;
    if (state->layout.is_headless)
        end_sample(source, state);
}

/* After a call chain, perf prints the other fields in place of the blank line. */
static bool read_fields(reel_source *source, perf_state *state, reel_string line) {
    if (!reel_perf_is_field_line(line, state->layout.frames_have_tabs))
        return false;
    read_blank(source, state);
    return true;
}

/* Text that was pasted from a web page has lost its indents. */
static bool read_unindented_frame(reel_source *source, perf_state *state, reel_string line,
                                  const reel_perf_header *header) {
    bool is_in_chain = state->phase != BETWEEN_SAMPLES && !state->sample.saw_blank;
    bool is_no_header = state->layout.required & ~header->fields;
    return (reel_perf_is_unindented_frame(line, header) ||
            (is_in_chain && is_no_header && !state->layout.frames_have_tabs &&
             !(header->fields & REEL_PERF_TIME))) &&
           read_frame(source, state, line);
}

/* Frames are indented by a tab. Where spaces took its place, the sample's layout decides. */
static bool read_text(reel_source *source, perf_state *state, reel_string line) {
    bool is_indented = reel_is_space(*line.data);
    if (*line.data == '\t' && (read_frame(source, state, line) || read_fields(source, state, line)))
        return true;
    reel_perf_header header = reel_perf_parse_header(line, state->layout.absent);
    if (state->in_command_line && *line.data != '#' &&
        ~header.fields & (REEL_PERF_TID | REEL_PERF_EVENT))
        return true;
    if (header.fields & REEL_PERF_TIME && !state->in_command_line)
        return read_header(source, state, &header, line);
    if (*line.data == '#') {
        read_comment(source, state, line);
        return true;
    }
    if (*line.data == '|' && state->events.chosen)
        return true; /* source code, from -F srccode */
    if (is_indented && read_place(source, state, line))
        return true;
    if (read_fields(source, state, line))
        return true;
    bool expects_frame = state->phase != BETWEEN_SAMPLES && !state->sample.is_indented &&
                         !state->layout.frames_have_tabs;
    if (is_indented ? expects_frame && read_frame(source, state, line)
                    : read_unindented_frame(source, state, line, &header))
        return true;
    return (*line.data != '\t' && read_header(source, state, &header, line)) ||
           (is_indented && state->layout.is_headless && read_frame(source, state, line));
}

static reel_status read_line(reel_source *source, perf_state *state, reel_string line,
                             reel_error *error) {
    if (!line.length) {
        read_blank(source, state);
        return REEL_OK;
    }
    state->saw_text = true;
    if (read_text(source, state, line) || source->tables.failure)
        return reel_tables_check(&source->tables, error);
    if (state->sample.saw_blank)
        end_sample(source, state); /* the frames of a damaged header are not this sample's */
    return reel_skip_line(&state->scanner, source, EXPECTED, error);
}

/* Waits until the window shows samples, or all that it ever will. */
static reel_status look_ahead(reel_input *input, reel_string *start, bool *is_perf,
                              reel_error *error) {
    for (size_t judged = 0;; judged = start->length) {
        *start = reel_first_bytes(reel_input_text(input), LAYOUT_BYTES);
        *is_perf = start->length > judged && reel_perf_sniff(*start);
        if (*is_perf || input->ended || start->length == LAYOUT_BYTES)
            return REEL_OK;
        REEL_TRY(reel_input_more(input, error));
    }
}

static reel_status settle_layout(reel_source *source, perf_state *state, reel_error *error) {
    reel_string start;
    bool is_perf = false;
    REEL_TRY(look_ahead(source->input, &start, &is_perf, error));
    state->layout = reel_perf_find_layout(start, is_perf);
    if (state->layout.shared_id)
        reel_source_warn(source,
                         "several commands take turns under the id %" PRIu64
                         ", which is read as a tid; if it is a pid, add -F +tid to perf script, "
                         "to tell its threads apart",
                         state->layout.shared_id);
    return REEL_OK;
}

static void report_lost(const reel_source *source, const perf_state *state) {
    uint64_t lost = source->metadata.info.lost_samples;
    if (lost)
        reel_source_warn(source,
                         "perf lost %" PRIu64 " sample%s while recording, and kept %" PRIu64
                         "; a larger buffer (-m) or a lower rate (-F) avoids that",
                         lost, lost == 1 ? "" : "s", state->samples + state->events.other_samples);
    reel_perf_relay_complaints(source);
}

static reel_status finish(reel_source *source, perf_state *state, reel_error *error) {
    reel_info *info = &source->metadata.info;
    source->ended = true;
    if (info->known & REEL_KNOWN_START) {
        info->duration_seconds = (double)(state->last_time_ns - info->start_ns) / 1e9;
        info->known |= REEL_KNOWN_DURATION;
    }
    report_lost(source, state);
    reel_report_skipped(&state->scanner, source, EXPECTED);
    reel_report_unused_map(&state->frames.symbols, source);
    return reel_perf_report_events(&state->events, source, error);
}

/* Reads up to the header of the first sample that is wanted, which settles the metadata. */
static reel_status find_first_sample(reel_source *source, perf_state *state, reel_error *error) {
    reel_scanner *scanner = &state->scanner;
    bool is_settled = false;
    state->layout.required = REEL_PERF_TIME;
    while (!state->events.chosen && !reel_scanner_ended(scanner)) {
        REEL_TRY(reel_scanner_feed(scanner, error));
        reel_string next = reel_input_text(source->input);
        if (!is_settled && next.length && !state->in_command_line && !strchr("#\r\n", *next.data)) {
            REEL_TRY(settle_layout(source, state, error));
            is_settled = true;
        }
        reel_string line;
        if (reel_scan_line(scanner, &line))
            REEL_TRY(read_line(source, state, line, error));
    }
    return REEL_OK;
}

static reel_status perf_open(reel_source *source, reel_error *error) {
    perf_state *state = source->state;
    REEL_TRY(reel_perf_convert_record(source, error));
    state->scanner.input = source->input;
    REEL_TRY(reel_perf_frames_reset(&state->frames, error));
    state->events.asked = reel_source_setting(source, "event");
    REEL_TRY(reel_symbol_map_load(&state->frames.symbols, source, error));
    REEL_TRY(find_first_sample(source, state, error));
    source->metadata.info.producer = "perf";
    if (state->events.chosen)
        return REEL_OK;
    REEL_TRY(reel_perf_report_events(&state->events, source, error));
    return reel_report_no_samples(&state->scanner, source, !state->saw_text, EXPECTED, error);
}

/* Whether the sample needs no further line, as far as can be told while the pipe is silent. */
static bool looks_whole(const perf_state *state) {
    const perf_sample *sample = &state->sample;
    return sample->saw_blank ||
           (!state->saw_chain && (sample->frames.count || sample->is_indented || state->samples));
}

static reel_status perf_next(reel_source *source, reel_error *error) {
    perf_state *state = source->state;
    reel_scanner *scanner = &state->scanner;
    REEL_TRY(reel_perf_frames_bound(&state->frames, error));
    state->chain.last.length = 0;
    reel_status status = reel_scanner_feed(scanner, error);
    if ((source->input->stalled || status != REEL_OK) && looks_whole(state))
        end_sample(source, state);
    REEL_TRY(status);
    uint64_t start = source->input->offset;
    for (reel_string line; reel_batch_has_room(source, start) && reel_scan_line(scanner, &line);) {
        REEL_TRY(read_line(source, state, line, error));
        if (state->header_line == scanner->number && reel_batch_has_room(source, start))
            read_whole_chain(source, state);
    }
    if (!reel_scanner_ended(scanner) || source->rows.count == REEL_BATCH_ROWS)
        return REEL_OK;
    end_sample(source, state);
    return finish(source, state, error);
}

/* Only the sample that is half read lives on. */
static reel_status perf_retire(reel_source *source, reel_error *error) {
    perf_state *state = source->state;
    perf_sample *sample = &state->sample;
    reel_tables old = source->tables;
    reel_remap remap = {.to = &source->tables};
    source->tables = (reel_tables){0};
    reel_status status = reel_tables_reset(&source->tables, error);
    if (status == REEL_OK)
        status = reel_remap_attach(&remap, &old, error);
    if (status == REEL_OK && state->phase == IN_SAMPLE) {
        for (size_t i = 0; i < sample->frames.count; i++)
            sample->frames.items[i] = reel_remap_frame(&remap, sample->frames.items[i]);
        sample->thread = reel_remap_thread(&remap, sample->thread);
        sample->labels = reel_remap_labels(&remap, sample->labels);
    }
    reel_remap_free(&remap);
    reel_tables_free(&old);
    REEL_TRY(status);
    return reel_perf_frames_reset(&state->frames, error);
}

static void perf_close(reel_source *source) {
    perf_state *state = source->state;
    reel_perf_frames_free(&state->frames);
    reel_perf_chain_free(&state->chain);
    free(state->sample.frames.items);
}

static int perf_sniff(reel_string start) {
    return reel_perf_is_record(start) ? 100 : reel_perf_sniff(start);
}

static const reel_option settings[] = {REEL_EVENT_SETTING, REEL_SYMBOLS_SETTING, {0}};

static const reel_lookalike lookalikes[] = {
    {REEL_BYTES("# "), "Shared Object", "the text of `perf report`; run `perf script` instead"},
    {{0}, NULL, NULL}};

const reel_source_kind reel_perf_source = {
    .about = {"perf", "the text of perf script, or a perf.data file if perf is installed"},
    .settings = settings,
    .lookalikes = lookalikes,
    .state_size = sizeof(perf_state),
    .has_lines = true,
    .sniff = perf_sniff,
    .open = perf_open,
    .next = perf_next,
    .retire = perf_retire,
    .close = perf_close};
