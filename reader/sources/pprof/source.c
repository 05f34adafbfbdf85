/* The samples of a pprof profile. */
#include "reader/core/source.h"
#include "reader/sources/pprof/file.h"
#include "reader/sources/pprof/meaning.h"
#include "reader/sources/table.h"
#include "reader/text/scanner.h"

typedef struct {
    reel_pprof_file file;
    reel_cursor cursor;
    reel_ids frames; /* of the sample being read, innermost first */
} pprof_state;

typedef struct {
    reel_string message;
    reel_thread thread;
    uint32_t labels, label_count, value_count;
    uint8_t state;
} pprof_sample;

static reel_status damaged(const pprof_state *state, const pprof_sample *sample, const char *cause,
                           reel_error *error) {
    return reel_pprof_damaged(&state->file, sample->message, "sample", cause, error);
}

static reel_status read_locations(pprof_state *state, const pprof_sample *sample,
                                  const reel_field *field, reel_error *error) {
    reel_pprof_file *file = &state->file;
    reel_ids *frames = &state->frames;
    reel_repeated ids = reel_open_repeated(field);
    for (uint64_t id = 0; reel_take_repeated(&ids, &id);) {
        uint32_t position = 0;
        if (!reel_pprof_find(&file->location_ids, id, &position))
            return damaged(state, sample, "it names a location that the file lacks", error);
        reel_pprof_location location = file->locations.items[position];
        if (frames->count + location.count > REEL_MAX_DEPTH) {
            (void)reel_tables_fail(&file->source->tables, REEL_TABLES_TOO_DEEP);
            return reel_tables_check(&file->source->tables, error);
        }
        if (!REEL_RESERVE(*frames, frames->count + location.count))
            return reel_fail_memory(error);
        for (uint32_t i = 0; i < location.count; i++)
            frames->items[frames->count++] = location.first + i;
    }
    return ids.packed.failed ? damaged(state, sample, REEL_PPROF_CUT, error) : REEL_OK;
}

static reel_status read_values(const pprof_state *state, pprof_sample *sample,
                               const reel_field *field, reel_error *error) {
    const reel_pprof_file *file = &state->file;
    reel_rows *rows = &file->source->rows;
    reel_repeated values = reel_open_repeated(field);
    for (uint64_t value = 0; reel_take_repeated(&values, &value);) {
        if (sample->value_count == file->value_count)
            return damaged(state, sample, "it has more values than there are sample types", error);
        rows->values[file->metrics[sample->value_count++]][rows->count] = (int64_t)value;
    }
    return values.packed.failed ? damaged(state, sample, REEL_PPROF_CUT, error) : REEL_OK;
}

static uint8_t parse_state(reel_string text) {
    static const char *const words[] = PPROF_STATE_WORDS;
    unsigned state = 0;
    while (text.length) {
        reel_string word = reel_take_until(&text, ',');
        for (unsigned bit = 0; bit < REEL_COUNT(words); bit++)
            state |= reel_equals(word, words[bit]) ? 1U << bit : 0;
    }
    return (uint8_t)state;
}

static bool parse_small(reel_string text, uint32_t most, uint32_t *value) {
    uint64_t wide = 0;
    if (!reel_parse_unsigned(text, &wide) || wide > most)
        return false;
    *value = (uint32_t)wide;
    return true;
}

static bool read_thread_label(reel_thread *thread, reel_string key, reel_string text, uint32_t id) {
    if (reel_equals(key, PPROF_KEY_PID) && parse_small(text, UINT32_MAX, &thread->pid))
        thread->flags |= REEL_THREAD_HAS_PID;
    else if (reel_equals(key, PPROF_KEY_TID) && reel_parse_unsigned(text, &thread->tid))
        thread->flags |= REEL_THREAD_HAS_TID;
    else if (reel_equals(key, PPROF_KEY_THREAD_NAME))
        thread->name = id;
    else if (reel_equals(key, PPROF_KEY_THREAD_ROOT))
        thread->spelling = id;
    else if (reel_equals(key, PPROF_KEY_INTERPRETER))
        return parse_small(text, UINT32_MAX, &thread->interpreter);
    else
        return reel_equals(key, PPROF_KEY_ORIGIN) &&
               parse_small(text, REEL_MAX_THREADS, &thread->origin);
    return true;
}

static reel_status read_label(const pprof_state *state, pprof_sample *sample, reel_string message,
                              reel_error *error) {
    const reel_pprof_file *file = &state->file;
    reel_tables *tables = &file->source->tables;
    uint32_t columns = file->source->metadata.info.columns;
    uint64_t numbers[PPROF_LABEL_UNIT + 1];
    reel_label label = {.rest = sample->labels};
    if (!reel_read_first_numbers(message, numbers, REEL_COUNT(numbers)))
        return damaged(state, sample, REEL_PPROF_CUT, error);
    if (!reel_pprof_string(file, numbers[PPROF_LABEL_KEY], &label.key) ||
        !reel_pprof_string(file, numbers[PPROF_LABEL_TEXT], &label.text) ||
        !reel_pprof_string(file, numbers[PPROF_LABEL_UNIT], &label.unit))
        return damaged(state, sample, REEL_PPROF_NO_STRING, error);
    label.number = label.text ? 0 : (int64_t)numbers[PPROF_LABEL_NUMBER];
    reel_string key = tables->strings.items[label.key];
    /* Numbers and states are short, and a label may name one long string many times. */
    reel_string text = reel_first_bytes(tables->strings.items[label.text], 64);
    if (columns & REEL_COLUMN_STATES && reel_equals(key, PPROF_KEY_STATE)) {
        sample->state = parse_state(text);
    } else if (!(columns & REEL_COLUMN_THREADS) ||
               !read_thread_label(&sample->thread, key, text, label.text)) {
        if (++sample->label_count > REEL_MAX_LABELS)
            return reel_fail(error, REEL_ERROR_LIMIT, "a sample passes the limit of %u labels",
                             REEL_MAX_LABELS);
        sample->labels = reel_add_label(tables, &label);
    }
    return REEL_OK;
}

static reel_status read_sample(reel_source *source, pprof_state *state, reel_string message,
                               reel_error *error) {
    pprof_sample sample = {.message = message};
    reel_cursor cursor = reel_open_message(message);
    state->frames.count = 0;
    for (reel_field field; reel_take_field(&cursor, &field);) {
        if (field.number == PPROF_SAMPLE_LOCATION)
            REEL_TRY(read_locations(state, &sample, &field, error));
        else if (field.number == PPROF_SAMPLE_VALUE)
            REEL_TRY(read_values(state, &sample, &field, error));
        else if (field.number == PPROF_SAMPLE_LABEL)
            REEL_TRY(read_label(state, &sample, field.bytes, error));
    }
    if (cursor.failed)
        return damaged(state, &sample, REEL_PPROF_CUT, error);
    if (sample.value_count != state->file.value_count)
        return damaged(state, &sample, "it has fewer values than there are sample types", error);
    reel_rows *rows = &source->rows;
    rows->stacks[rows->count] = reel_add_frames(&source->tables, &state->frames);
    if (source->metadata.info.columns & REEL_COLUMN_THREADS)
        rows->threads[rows->count] = reel_add_thread(&source->tables, &sample.thread);
    rows->states[rows->count] = sample.state;
    rows->labels[rows->count++] = sample.labels;
    return REEL_OK;
}

static reel_status pprof_open(reel_source *source, reel_error *error) {
    pprof_state *state = source->state;
    /* The samples usually come before the tables that they refer to. */
    REEL_TRY(reel_input_whole(source->input, source->options->max_memory, error));
    REEL_TRY(reel_pprof_survey(&state->file, source, error));
    REEL_TRY(reel_pprof_read_metadata(&state->file, error));
    state->cursor = reel_open_message(state->file.bytes);
    REEL_TRY(reel_pprof_read_locations(&state->file, error));
    reel_pprof_find_subject(&state->file);
    /* Most profiles have far fewer samples than a batch, whose memory would all be cleared. */
    if (source->statistics && state->file.sample_count < REEL_BATCH_ROWS)
        REEL_TRY(reel_rows_init(&source->rows, source->metadata.info.metric_count,
                                state->file.sample_count + 1, error));
    return reel_metadata_check(&source->metadata, error);
}

static reel_status pprof_next(reel_source *source, reel_error *error) {
    pprof_state *state = source->state;
    /* Deep new stacks end a batch early, so that the tables are retired in time. */
    size_t most_stacks = source->tables.stacks.count + REEL_BATCH_NEW_STACKS;
    while (source->rows.count < source->rows.capacity &&
           source->tables.stacks.count < most_stacks) {
        reel_field field;
        source->ended = !reel_take_field(&state->cursor, &field);
        if (source->ended)
            break;
        if (field.number == PPROF_SAMPLE)
            REEL_TRY(read_sample(source, state, field.bytes, error));
    }
    source->position = state->file.bytes.length - reel_cursor_left(&state->cursor);
    return REEL_OK;
}

/* The frames came whole with the file, so only the stacks start afresh. */
static reel_status pprof_retire(reel_source *source, reel_error *error) {
    (void)error;
    reel_tables_reset_stacks(&source->tables);
    return REEL_OK;
}

static void pprof_close(reel_source *source) {
    pprof_state *state = source->state;
    reel_pprof_file_free(&state->file);
    free(state->frames.items);
}

#define OLD_FORM(what) what "; `go tool pprof -proto` makes it readable"
#define OLD_TEXT OLD_FORM("a profile in pprof's old text form, as debug=1 and gperftools give it")
#define OLD_BINARY OLD_FORM("a CPU profile of gperftools, in pprof's old binary form")

static const reel_lookalike lookalikes[] = {
    {REEL_BYTES("go 1."), " trace",
     "a Go execution trace; `go tool trace -pprof=sched` makes a profile of it"},
    {REEL_BYTES("heap profile:"), NULL, OLD_TEXT},
    {REEL_BYTES("heap_v2/"), NULL,
     OLD_FORM("a heap profile of jemalloc, in pprof's old text form")},
    {REEL_BYTES(""), " profile: total ", OLD_TEXT},
    {REEL_BYTES("--- contention"), NULL, OLD_TEXT},
    {REEL_BYTES("--- mutex:"), NULL, OLD_TEXT},
    {REEL_BYTES("--- threadz"), NULL, OLD_TEXT},
    {REEL_BYTES("--- heapz"), NULL, OLD_TEXT},
    {REEL_BYTES("--- symbol"), NULL, OLD_TEXT},
    /* The words 0 and 3, in either width and byte order. */
    {REEL_BYTES("\0\0\0\0\0\0\0\0\3\0\0\0\0\0\0\0"), NULL, OLD_BINARY},
    {REEL_BYTES("\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\3"), NULL, OLD_BINARY},
    {REEL_BYTES("\0\0\0\0\3\0\0\0\0\0\0\0"), NULL, OLD_BINARY},
    {REEL_BYTES("\0\0\0\0\0\0\0\3\0\0\0\0"), NULL, OLD_BINARY},
    {{0}, NULL, NULL}};

const reel_source_kind reel_pprof_source = {
    .about = {"pprof", "pprof protocol buffers, as Go, Pyroscope and Parca write them"},
    .lookalikes = lookalikes,
    .endings = (const char *const[]){".pprof", ".pb", ".prof", NULL},
    .state_size = sizeof(pprof_state),
    .metric_kind = reel_pprof_metric_kind,
    .subject = reel_pprof_subject,
    .sniff = reel_pprof_sniff,
    .open = pprof_open,
    .next = pprof_next,
    .retire = pprof_retire,
    .close = pprof_close};
