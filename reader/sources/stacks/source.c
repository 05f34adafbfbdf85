/* The stacks with counts that DTrace, bpftrace and bcc print, a frame on each line. */
#include <inttypes.h>

#include "reader/sources/stacks/entries.h"
#include "reader/sources/stacks/frames.h"
#include "reader/sources/table.h"
#include "reader/text/scanner.h"

#define EXPECTED "part of a stack with a count"

typedef struct {
    reel_scanner scanner;
    reel_stacks_entry entry;
    reel_stacks_frames frames;
    bool is_settled;  /* the first entry has come */
    bool has_waiting; /* that entry has no row yet */
    const char *map;  /* the one that is read; "" unless it is bpftrace's */
    const char *other_map;
    uint64_t other_entries;
} stacks_state;

/* bcc's tools say in their first line what they count. */
static void read_heading(reel_metadata *metadata, reel_string line) {
    uint64_t hertz = 0;
    reel_string rest = line;
    if (reel_strip_start(&rest, "Sampling at ") &&
        reel_parse_unsigned(reel_take_word(&rest), &hertz) && hertz &&
        reel_equals(reel_take_word(&rest), "Hertz")) {
        metadata->info.interval_ns = (int64_t)(1000000000 / hertz);
        metadata->info.mode = REEL_MODE_CPU;
    } else if (reel_starts_with(line, "Tracing ") && reel_find(line, " time (us)") &&
               !metadata->info.metric) {
        metadata->metrics[0].flags = REEL_METRIC_IMPLIED;
        metadata->info.metric =
            reel_metadata_add_metric(metadata, &(reel_metric){"off_cpu", "microseconds", 0, 0});
    }
}

static reel_status read_remark(reel_source *source, stacks_state *state, reel_string line,
                               reel_error *error) {
    static const char *const harmless[] = {
        "^C", "Detaching", "CPU ", "dtrace: ", "Attach", "Sampling ", "Tracing "};
    /* What these tools say of the stacks that they lost. */
    if (reel_starts_with(line, "WARNING: ") || reel_starts_with(line, "Lost ") ||
        (reel_starts_with(line, "dtrace: ") &&
         (reel_find(line, " drop") || reel_find(line, "error")))) {
        reel_source_warn(source, "line %" PRIu64 " says: %.*s", state->scanner.number,
                         (int)reel_first_bytes(line, 200).length, line.data);
        return REEL_OK;
    }
    if (!state->is_settled) {
        read_heading(&source->metadata, line);
        return REEL_OK;
    }
    for (size_t i = 0; i < REEL_COUNT(harmless); i++)
        if (reel_starts_with(line, harmless[i]))
            return REEL_OK;
    bool is_plain_map = reel_starts_with(line, "@") && reel_find(line, ": ");
    return is_plain_map ? REEL_OK : reel_skip_line(&state->scanner, source, EXPECTED, error);
}

/* Maps count different things, so only one is read. The "@" need not be given. */
static bool is_wanted(reel_source *source, stacks_state *state) {
    reel_string map = reel_buffer_text(&state->entry.map);
    const char *asked = reel_source_setting(source, "event");
    if (!state->map && (!asked || reel_equals(map, asked) ||
                        (map.length && reel_equals(reel_after(map, 1), asked))))
        state->map = reel_metadata_keep(&source->metadata, map);
    if (state->map && reel_equals(map, state->map))
        return true;
    if (!state->other_entries++)
        state->other_map =
            reel_metadata_keep(&source->metadata, map.length ? map : reel_text("no map"));
    return false;
}

/* Sets `*is_complete` if the line ended an entry that is to be read. */
static reel_status read_line(reel_source *source, stacks_state *state, reel_string line,
                             bool *is_complete, reel_error *error) {
    reel_stacks_entry *entry = &state->entry;
    reel_stacks_verdict verdict = reel_stacks_take_line(entry, line);
    if (reel_stacks_has_failed(entry))
        return reel_fail_memory(error);
    if (entry->frames.length + entry->keys.length > REEL_MAX_LINE_BYTES)
        return reel_fail_line(error, REEL_ERROR_LIMIT, state->scanner.number,
                              "the stack passes the limit of %u bytes", REEL_MAX_LINE_BYTES);
    *is_complete = verdict == REEL_STACKS_COMPLETE && is_wanted(source, state);
    REEL_TRY(reel_metadata_check(&source->metadata, error));
    if (verdict == REEL_STACKS_REMARK)
        return read_remark(source, state, line, error);
    return verdict == REEL_STACKS_UNREADABLE
               ? reel_skip_line(&state->scanner, source, EXPECTED, error)
               : REEL_OK;
}

/* Reads to the end of the next entry, or as far as the window goes. */
static reel_status read_entry(reel_source *source, stacks_state *state, bool *is_complete,
                              reel_error *error) {
    *is_complete = false;
    for (reel_string line; !*is_complete && reel_scan_line(&state->scanner, &line);)
        REEL_TRY(read_line(source, state, line, is_complete, error));
    if (*is_complete || !reel_scanner_ended(&state->scanner))
        return REEL_OK;
    REEL_TRY(read_line(source, state, reel_text(""), is_complete, error));
    if (reel_stacks_is_unfinished(&state->entry))
        return reel_fail_line(error, REEL_ERROR_DAMAGED, state->scanner.number,
                              "the input ends inside a stack, before its count");
    return REEL_OK;
}

static reel_status stacks_open(reel_source *source, reel_error *error) {
    stacks_state *state = source->state;
    reel_scanner *scanner = &state->scanner;
    scanner->input = source->input;
    REEL_TRY(reel_symbol_map_load(&state->frames.symbols, source, error));
    do {
        REEL_TRY(reel_scanner_feed(scanner, error));
        REEL_TRY(read_entry(source, state, &state->has_waiting, error));
    } while (!state->has_waiting && !reel_scanner_ended(scanner));
    if (!state->has_waiting && state->other_entries)
        return reel_fail(error, REEL_ERROR_UNSUPPORTED,
                         "there is no map '%s'; the first stacks are in %s",
                         reel_source_setting(source, "event"), state->other_map);
    if (!state->has_waiting)
        return reel_report_no_samples(scanner, source, !scanner->number, EXPECTED, error);
    state->is_settled = true;
    if (state->entry.keys.length || state->entry.pid)
        source->metadata.info.columns |= REEL_COLUMN_THREADS;
    if (*state->map)
        reel_metadata_set(&source->metadata, reel_text("event"), reel_text(state->map));
    return REEL_OK;
}

static void add_row(reel_source *source, stacks_state *state) {
    const reel_stacks_entry *entry = &state->entry;
    reel_tables *tables = &source->tables;
    reel_rows *rows = &source->rows;
    size_t row = rows->count++;
    rows->stacks[row] = reel_stacks_add(&state->frames, tables, reel_buffer_text(&entry->frames),
                                        entry->last_stack_at);
    rows->values[source->metadata.info.metric_count - 1][row] = entry->count;
    if (source->metadata.info.columns & REEL_COLUMN_THREADS) {
        reel_thread thread = {.pid = entry->pid,
                              .name = reel_add_string(tables, reel_buffer_text(&entry->keys)),
                              .flags = entry->pid ? REEL_THREAD_HAS_PID : 0};
        rows->threads[row] = reel_add_thread(tables, &thread);
    }
}

static void finish(reel_source *source, const stacks_state *state) {
    source->ended = true;
    reel_report_skipped(&state->scanner, source, EXPECTED);
    reel_report_unused_map(&state->frames.symbols, source);
    if (state->other_entries && !reel_source_setting(source, "event"))
        reel_source_warn(source,
                         "read the first map, %.100s, and left out %" PRIu64
                         " stack%s of others, such as %.100s; --event picks another",
                         state->map, state->other_entries, state->other_entries == 1 ? "" : "s",
                         state->other_map);
}

static reel_status stacks_next(reel_source *source, reel_error *error) {
    stacks_state *state = source->state;
    if (state->has_waiting)
        add_row(source, state);
    state->has_waiting = false;
    REEL_TRY(reel_scanner_feed(&state->scanner, error));
    bool is_complete = true;
    for (uint64_t start = source->input->offset;
         is_complete && reel_batch_has_room(source, start);) {
        REEL_TRY(read_entry(source, state, &is_complete, error));
        if (is_complete)
            add_row(source, state);
    }
    if (!is_complete && reel_scanner_ended(&state->scanner))
        finish(source, state);
    return REEL_OK;
}

static reel_status stacks_retire(reel_source *source, reel_error *error) {
    stacks_state *state = source->state;
    reel_stacks_forget_ids(&state->frames);
    return reel_source_reset_tables(source, error);
}

static void stacks_close(reel_source *source) {
    stacks_state *state = source->state;
    reel_stacks_entry_free(&state->entry);
    reel_stacks_frames_free(&state->frames);
}

static const reel_option settings[] = {REEL_EVENT_SETTING, REEL_SYMBOLS_SETTING, {0}};

#define NO_STACKS                                                                                  \
    "output with no stack and count in it; the probe may never have fired, or may print stacks "   \
    "without counting them"

static const reel_lookalike lookalikes[] = {
    {REEL_BYTES("Attaching "), " probe", "bpftrace's " NO_STACKS},
    {REEL_BYTES("{\"type\": "), "\"data\": {\"@", "bpftrace's JSON; run it without `-f json`"},
    {REEL_BYTES("CPU "), "FUNCTION:NAME", "DTrace's " NO_STACKS},
    {REEL_BYTES("Sampling at "), " stack", "bcc's " NO_STACKS},
    {{0}, NULL, NULL}};

const reel_source_kind reel_stacks_source = {
    .about = {"stacks", "stacks with counts, as DTrace, bpftrace and bcc print them"},
    .settings = settings,
    .lookalikes = lookalikes,
    .state_size = sizeof(stacks_state),
    .has_lines = true,
    .sniff = reel_stacks_sniff,
    .open = stacks_open,
    .next = stacks_next,
    .retire = stacks_retire,
    .close = stacks_close};
