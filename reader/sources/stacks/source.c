/* The stacks with counts that DTrace, bpftrace and bcc print, a frame on each line. Maps count
 * different things, so each is a capture, and only one is read unless alternatives are asked for.
 */
#include "reader/sources/stacks/printings.h"
#include "reader/sources/stacks/spaces.h"
#include "reader/sources/stacks/text.h"
#include "reader/sources/table.h"

enum {
    MAX_MAPS = 1 << 14
};

typedef struct {
    reel_stacks_text text;
    reel_error failure;        /* that ended the text; it is returned after the last row */
    size_t first_map, end_map; /* those that are read */

    size_t map, next_row; /* the row is a place in the maps' order */
    uint32_t metric;
    bool is_user_first;
} stacks_state;

static reel_string name_of(const reel_source *source, const reel_stacks_map *map) {
    return source->tables.strings.items[map->name];
}

static void describe(const reel_source *source, const reel_stacks_text *text,
                     const reel_stacks_map *map, reel_metadata *metadata) {
    bool has_negative = false;
    for (size_t place = map->first; place < map->first + map->count; place++) {
        const reel_stacks_row *row = reel_stacks_row_at(&text->maps, place);
        has_negative |= row->count < 0;
        if (text->maps.keys.items[row->key].thread)
            metadata->info.columns |= REEL_COLUMN_THREADS;
    }
    metadata->info.interval_ns = text->interval_ns;
    metadata->info.mode = text->interval_ns ? REEL_MODE_CPU : REEL_MODE_UNKNOWN;
    reel_metric metric = {has_negative ? "weight" : NULL, "count", 0, 0};
    if (map->tool >= REEL_STACKS_MALLOCSTACKS)
        metric = (reel_metric){"bytes", "bytes", 0, 0};
    else if (text->is_off_cpu)
        metric = (reel_metric){"off_cpu", "microseconds", 0, 0};
    if (metric.name) {
        metadata->metrics[0].flags = REEL_METRIC_IMPLIED;
        metadata->info.metric = reel_metadata_add_metric(metadata, &metric);
    }
    if (map->tool == REEL_STACKS_MEMLEAK)
        (void)reel_metadata_add_metric(metadata, &(reel_metric){"allocations", "count", 0, 0});
    if (map->name)
        reel_metadata_set(metadata, reel_text("event"), name_of(source, map));
}

/* The "@" need not be given. */
static bool is_called(reel_string name, const char *word) {
    return reel_equals(name, word) || (reel_strip_start(&name, "@") && reel_equals(name, word));
}

static reel_status choose_maps(reel_source *source, stacks_state *state, reel_error *error) {
    const reel_stacks_map *list = state->text.maps.list.items;
    size_t count = state->text.maps.list.count;
    const char *asked = reel_source_setting(source, "event");
    size_t first = 0;
    while (asked && first < count && !is_called(name_of(source, &list[first]), asked))
        first++;
    if (first == count)
        return reel_fail(error, REEL_ERROR_UNSUPPORTED,
                         "there is no map '%s'; the first stacks are in %.100s", asked,
                         list->name ? name_of(source, list).data : "no map");
    if (count > MAX_MAPS)
        return reel_fail(error, REEL_ERROR_LIMIT, "the maps pass the limit of %d", MAX_MAPS);
    bool reads_all = !asked && source->options->flags & REEL_READ_ALTERNATIVES;
    state->map = state->first_map = first;
    state->end_map = reads_all ? count : first + 1;
    state->next_row = list[first].first;
    if (asked || reads_all || count == 1 || reel_source_offers_others(source))
        return REEL_OK;
    size_t others = state->text.maps.rows.count - list->count;
    const char *plural = others == 1 ? "" : "s";
    if (list->tool == REEL_STACKS_DTRACE)
        reel_source_warn(source,
                         "read the first of %zu aggregations, and left out %zu stack%s; --event 2 "
                         "picks the second, and --printings sum or last takes them for one",
                         count, others, plural);
    else
        reel_source_warn(source,
                         "read the first map, %.100s, and left out %zu stack%s of others, such as "
                         "%.100s; --event picks another",
                         name_of(source, list).data, others, plural,
                         list[1].name ? name_of(source, &list[1]).data : "no map");
    return REEL_OK;
}

static reel_status stacks_open(reel_source *source, reel_error *error) {
    stacks_state *state = source->state;
    reel_stacks_text *text = &state->text;
    const char *setting = reel_source_setting(source, "printings");
    reel_stacks_printings printings = REEL_STACKS_GUESS;
    if (setting && strcmp(setting, "sum") != 0 && strcmp(setting, "last") != 0)
        return reel_fail(error, REEL_ERROR_ARGUMENT, "--printings takes sum or last, not '%s'",
                         setting);
    if (setting)
        printings = strcmp(setting, "sum") == 0 ? REEL_STACKS_SUM : REEL_STACKS_LAST;
    reel_status status = reel_stacks_read(text, source, &state->failure);
    bool keeps_rows = status == REEL_ERROR_DAMAGED || (status == REEL_ERROR_CANCELLED &&
                                                       reel_input_raw(source->input)->ends_on_stop);
    if (status != REEL_OK && !(keeps_rows && text->maps.rows.count))
        return reel_fail(error, status, "%s", state->failure.message);
    if (!text->maps.rows.count)
        return reel_report_no_samples(&text->scanner, source, !text->scanner.number,
                                      REEL_STACKS_EXPECTED, error);
    reel_stacks_settle_maps(&text->maps, printings, &source->tables);
    REEL_TRY(reel_tables_check(&source->tables, error));
    REEL_TRY(choose_maps(source, state, error));
    describe(source, text, &text->maps.list.items[state->map], &source->metadata);
    return REEL_OK;
}

/* One key whose stacks show their sides tells the order of all. DTrace's second stack is known only
 * by a blank line, so there both must show. */
static bool find_order(const reel_source *source, const reel_stacks_maps *maps,
                       const reel_stacks_map *map) {
    bool has_two = false;
    for (size_t place = map->first; place < map->first + map->count; place++) {
        const uint32_t *stacks = maps->keys.items[reel_stacks_row_at(maps, place)->key].stacks;
        if (!stacks[0] || !stacks[1])
            continue;
        int lead = reel_stacks_space_of(&source->tables, stacks[1]) -
                   reel_stacks_space_of(&source->tables, stacks[0]);
        if (abs(lead) > (map->tool == REEL_STACKS_DTRACE))
            return lead > 0;
        has_two = true;
    }
    if (has_two && map->tool == REEL_STACKS_BPFTRACE)
        reel_source_warn(source,
                         "cannot tell which of the two stacks of %.100s is the kernel's, and took "
                         "the first; put kstack before ustack in the key",
                         name_of(source, map).data);
    return false;
}

static void report_printings(const reel_source *source, const reel_stacks_map *map) {
    if (map->printings < 2 || reel_source_setting(source, "printings"))
        return;
    const char *name = map->tool == REEL_STACKS_BPFTRACE ? name_of(source, map).data : "the list";
    if (map->tool == REEL_STACKS_MEMLEAK)
        reel_source_warn(source, "read the last of memleak's %zu reports", map->printings);
    else if (map->is_cumulative)
        reel_source_warn(source,
                         "%.100s is printed %zu times and only grows, so it is taken as never "
                         "cleared, and the last printing counts; --printings sum adds them up",
                         name, map->printings);
    else
        reel_source_warn(source,
                         "%.100s is printed %zu times and is taken as cleared in between, so the "
                         "printings are added up; --printings last reads only the last",
                         name, map->printings);
}

static reel_status start_map(reel_source *source, stacks_state *state, const reel_stacks_map *map,
                             reel_error *error) {
    state->is_user_first = find_order(source, &state->text.maps, map);
    state->metric = source->metadata.info.metric;
    report_printings(source, map);
    if (state->map == state->first_map)
        return REEL_OK;
    reel_metadata metadata;
    reel_metadata_init(&metadata);
    metadata.info.format = source->metadata.info.format;
    metadata.info.flags = REEL_CAPTURE_ALTERNATIVE;
    describe(source, &state->text, map, &metadata);
    state->metric = metadata.info.metric;
    reel_status status = reel_metadata_check(&metadata, error);
    if (status == REEL_OK)
        status = reel_source_describe(source, (uint32_t)state->map, &metadata.info, error);
    reel_metadata_free(&metadata);
    return status;
}

static void add_row(reel_source *source, stacks_state *state, const reel_stacks_map *map,
                    const reel_stacks_row *entry) {
    const reel_stacks_key *key = &state->text.maps.keys.items[entry->key];
    reel_rows *rows = &source->rows;
    size_t row = rows->count++;
    rows->stacks[row] =
        reel_stacks_join(&state->text.frames, &source->tables, key->stacks[!state->is_user_first],
                         key->stacks[state->is_user_first]);
    rows->threads[row] = key->thread;
    rows->values[0][row] = 1;
    rows->values[state->metric][row] = entry->count;
    if (map->tool == REEL_STACKS_MEMLEAK)
        rows->values[state->metric + 1][row] = entry->allocations;
    if (rows->captures)
        rows->captures[row] = (uint32_t)(state->map - state->first_map);
}

static reel_status stacks_next(reel_source *source, reel_error *error) {
    stacks_state *state = source->state;
    const reel_stacks_maps *maps = &state->text.maps;
    const reel_stacks_map *map = &maps->list.items[state->map];
    size_t end = map->first + map->count;
    if (state->next_row == map->first)
        REEL_TRY(start_map(source, state, map, error));
    for (; state->next_row < end && source->rows.count < REEL_BATCH_ROWS; state->next_row++)
        if (!reel_stacks_row_at(maps, state->next_row)->is_outdated)
            add_row(source, state, map, reel_stacks_row_at(maps, state->next_row));
    if (state->next_row < end || ++state->map < state->end_map)
        return REEL_OK;
    reel_report_skipped(&state->text.scanner, source, REEL_STACKS_EXPECTED);
    if (state->failure.code != REEL_OK)
        return reel_fail(error, state->failure.code, "%s", state->failure.message);
    source->ended = true;
    return REEL_OK;
}

static void stacks_close(reel_source *source) {
    reel_stacks_text_free(&((stacks_state *)source->state)->text);
}

static const reel_option settings[] = {
    REEL_EVENT_SETTING,
    {"printings", "sum|last",
     "of a map that is printed again and again, add up all or read the last"},
    {0}};

#define NO_STACKS                                                                                  \
    "output with no stack and count in it; the probe may never have fired, or may print stacks "   \
    "without counting them"

static const reel_lookalike lookalikes[] = {
    {REEL_BYTES("Attaching "), " probe", "bpftrace's " NO_STACKS},
    {REEL_BYTES("{\"type\": "), "\"data\": {\"@", "bpftrace's JSON; run it without `-f json`"},
    {REEL_BYTES("CPU "), "FUNCTION:NAME", "DTrace's " NO_STACKS},
    {REEL_BYTES("Sampling at "), " stack", "bcc's " NO_STACKS},
    {{0}, NULL, NULL}};

/* Only memleak has these two metrics: the allocations that are outstanding. */
static uint32_t stacks_metric_kind(const reel_info *capture, const reel_metric *metric) {
    (void)metric;
    return capture->metric_count == 3 && capture->metrics[0].flags & REEL_METRIC_IMPLIED &&
                   strcmp(capture->metrics[1].name, "bytes") == 0 &&
                   strcmp(capture->metrics[2].name, "allocations") == 0
               ? REEL_METRIC_SNAPSHOT
               : 0;
}

const reel_source_kind reel_stacks_source = {
    .about = {"stacks", "stacks with counts, as DTrace, bpftrace and bcc print them"},
    .settings = settings,
    .lookalikes = lookalikes,
    .metric_kind = stacks_metric_kind,
    .state_size = sizeof(stacks_state),
    .has_lines = true,
    .sniff = reel_stacks_sniff,
    .open = stacks_open,
    .next = stacks_next,
    .close = stacks_close};
