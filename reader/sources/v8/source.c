/* V8's CPU and heap profiles, from Node, Deno and Chrome. The JSON is parsed whole when the input
 * is opened, and the samples then come back from the columns that waited. */
#include <inttypes.h>

#include "reader/json/sniff.h"
#include "reader/sources/table.h"
#include "reader/sources/v8/profiles.h"
#include "reader/sources/v8/tree.h"

enum {
    TIME_METRIC = 1,
    /* From here on, a batch ends where the node changes: see end_run. */
    ENOUGH_ROWS = REEL_BATCH_ROWS - 256
};

/* A sample that waits for the next one, whose time gives it its length. */
typedef struct {
    const v8_leaf *leaf; /* NULL before a profile's first */
    uint32_t stack;
    int64_t time;
    int64_t counted_until;
} waiting_sample;

typedef struct {
    v8_file file; /* first, for the parser */
    v8_profiles profiles;
    v8_tree tree;
    size_t next_profile, next_part, next_leaf;
    const v8_profile *profile; /* NULL between two */
    const v8_part *part;
    uint64_t left; /* of the part's samples */
    waiting_sample last;
    reel_column_reader samples, times, lines;
} v8_state;

static int v8_sniff(reel_string start) {
    if (REEL_JSON_HAS_KEY(start, "\"traceEvents\"", "\"callFrame\"", "\"hitCount\"",
                          "\"selfSize\""))
        return 95;
    if (REEL_JSON_HAS_KEY(start, "\"ph\"") && REEL_JSON_HAS_KEY(start, "\"pid\""))
        return 90;
    /* A long list of numbers can hide all other keys. */
    return reel_json_has_numbers(start, "\"samples\"") ||
                   reel_json_has_numbers(start, "\"timeDeltas\"") ||
                   reel_json_has_numbers(start, "\"timestamps\"")
               ? 55
               : 0;
}

static reel_status v8_open(reel_source *source, reel_error *error) {
    v8_state *state = source->state;
    REEL_TRY(reel_v8_read(&state->file, source, error));
    return reel_v8_find_profiles(&state->profiles, &state->file, source, error);
}

static inline void add_row(reel_rows *rows, size_t row, const v8_state *state,
                           const waiting_sample *sample) {
    rows->stacks[row] = sample->stack;
    rows->states[row] = sample->leaf->state;
    rows->threads[row] = state->profile->thread;
    rows->times[row] = sample->time;
}

/* A node's run of samples lasts until the next node's first, even where the clock stepped back in
 * between. Takes what was counted past that from the run's rows, and returns how much it took. */
static int64_t end_run(reel_rows *rows, size_t first, size_t end, int64_t excess) {
    int64_t *lengths = rows->values[TIME_METRIC];
    int64_t taken = 0;
    while (end-- > first && taken < excess) {
        int64_t share = lengths[end] < excess - taken ? lengths[end] : excess - taken;
        lengths[end] -= share;
        taken += share;
    }
    return taken;
}

static reel_status refuse_sample(const v8_state *state, uint64_t left, int64_t id,
                                 const v8_leaf *leaf, reel_error *error) {
    const v8_part *part = state->part;
    uint64_t item = part->samples.count - left;
    REEL_TRY(reel_columns_check(&state->file.columns, error));
    if (leaf)
        return reel_column_fail(&state->times.column, item, error,
                                "is null, or passes the limit of 2^62 nanoseconds");
    if (id == REEL_JSON_NULL)
        return reel_column_fail(&part->samples, item, error, "is null");
    return reel_column_fail(&part->samples, item, error,
                            "is node %" PRId64 ", which is not in the profile", id);
}

/* Sets `*is_full` when the batch is to end. */
static reel_status add_samples(reel_source *source, bool *is_full, reel_error *error) {
    v8_state *state = source->state;
    /* Copies, which the compiler can keep in registers while the rows are written. */
    reel_rows rows = source->rows;
    waiting_sample last = state->last;
    uint64_t left = state->left;
    const bool has_times = state->profiles.has_times;
    const bool has_lines = state->part->lines.count;
    const bool has_deltas = !state->part->timestamps.count;
    reel_status status = REEL_OK;
    size_t run_start = rows.count;
    while (run_start && rows.stacks[run_start - 1] == last.stack)
        run_start--;
    for (bool is_new_run = false; left; left--) {
        if (REEL_UNLIKELY(rows.count >= ENOUGH_ROWS) &&
            (is_new_run || rows.count == REEL_BATCH_ROWS))
            break;
        int64_t id = reel_column_next(&state->samples);
        int64_t step = has_times ? reel_column_next(&state->times) : 0;
        uint64_t time = (uint64_t)step + (uint64_t)(has_deltas ? last.time : 0);
        v8_leaf *leaf = reel_v8_find(&state->tree, id);
        if (REEL_UNLIKELY(!leaf || step == REEL_JSON_NULL ||
                          time + REEL_MAX_MAGNITUDE > 2 * (uint64_t)REEL_MAX_MAGNITUDE)) {
            status = refuse_sample(state, left, id, leaf, error);
            break;
        }
        int64_t length = last.leaf ? (int64_t)time - last.counted_until : 0;
        if (last.leaf)
            add_row(&rows, rows.count, state, &last);
        if (last.leaf && has_times)
            rows.values[TIME_METRIC][rows.count] = length > 0 ? length : 0;
        rows.count += last.leaf != NULL;
        is_new_run = leaf != last.leaf;
        if (!REEL_UNLIKELY(length < 0))
            last.counted_until = (int64_t)time;
        else if (is_new_run)
            last.counted_until -= end_run(&rows, run_start, rows.count, -length);
        run_start = is_new_run ? rows.count : run_start;
        last.leaf = leaf;
        last.time = (int64_t)time;
        last.stack = has_lines ? reel_v8_move_to_line(&source->tables, leaf->stack,
                                                      reel_column_next(&state->lines))
                               : reel_v8_deal_line(leaf, state->file.ticks.items);
    }
    source->rows.count = rows.count;
    state->last = last;
    state->left = left;
    *is_full = left || rows.count == REEL_BATCH_ROWS;
    return status == REEL_OK ? reel_columns_check(&state->file.columns, error) : status;
}

/* For a heap profile, and for a CPU profile that has only counted its samples. */
static bool add_node_weights(reel_source *source, v8_state *state) {
    reel_rows *rows = &source->rows;
    const v8_tree *tree = &state->tree;
    for (; state->next_leaf < tree->leaves.count; state->next_leaf++) {
        const v8_leaf *leaf = &tree->leaves.items[state->next_leaf];
        int64_t weight = state->file.nodes.items[tree->nodes.items[state->next_leaf]].weight;
        if (rows->count == REEL_BATCH_ROWS)
            return false;
        if (!weight)
            continue;
        rows->stacks[rows->count] = leaf->stack;
        rows->states[rows->count] = state->file.is_heap ? 0 : leaf->state;
        rows->values[state->file.is_heap][rows->count++] = weight;
    }
    return true;
}

static reel_status start_profile(reel_source *source, v8_state *state, reel_error *error) {
    const v8_profile *profile = &state->profiles.list.items[state->next_profile++];
    state->profile = profile;
    state->next_part = 0;
    state->last = (waiting_sample){.time = state->profiles.has_times ? profile->start_ns : 0};
    return reel_v8_tree_build(&state->tree, &state->file,
                              state->profiles.order.items + profile->first, profile->count,
                              &source->tables, error);
}

static void start_part(v8_state *state) {
    uint32_t index = state->profiles.order.items[state->profile->first + state->next_part++];
    const v8_part *part = &state->file.parts.items[index];
    reel_columns *columns = &state->file.columns;
    state->part = part;
    state->left = part->samples.count;
    reel_column_open(&state->samples, columns, &part->samples, REEL_WHOLE_ITEMS, 0);
    reel_column_open(&state->lines, columns, &part->lines, REEL_WHOLE_ITEMS, 0);
    reel_column_open(&state->times, columns,
                     part->timestamps.count ? &part->timestamps : &part->deltas, REEL_WHOLE_ITEMS,
                     V8_TIME_DECIMALS);
}

/* No sample follows the last one, so it has no length. */
static void end_profile(reel_rows *rows, v8_state *state) {
    if (state->last.leaf) {
        add_row(rows, rows->count, state, &state->last);
        if (state->profiles.has_times)
            rows->values[TIME_METRIC][rows->count] = 0;
        rows->count++;
    }
    state->profile = NULL;
}

static reel_status v8_next(reel_source *source, reel_error *error) {
    v8_state *state = source->state;
    for (bool is_full = false; !is_full && source->rows.count < REEL_BATCH_ROWS;) {
        if (!state->profile && state->next_profile == state->profiles.list.count) {
            source->ended = true;
            break;
        }
        if (!state->profile)
            REEL_TRY(start_profile(source, state, error));
        if (!state->profiles.has_samples)
            state->profile = add_node_weights(source, state) ? NULL : state->profile;
        else if (state->left)
            REEL_TRY(add_samples(source, &is_full, error));
        else if (state->next_part < state->profile->count)
            start_part(state);
        else
            end_profile(&source->rows, state);
    }
    return REEL_OK;
}

static void v8_close(reel_source *source) {
    v8_state *state = source->state;
    reel_v8_file_free(&state->file);
    free(state->profiles.list.items);
    free(state->profiles.order.items);
    reel_v8_tree_free(&state->tree);
}

static const reel_lookalike lookalikes[] = {
    {REEL_BYTES("{"), "\"node_fields\"",
     "a V8 heap snapshot, which holds objects and no samples; record with `node --heap-prof`, or "
     "with DevTools' allocation sampling"},
    {REEL_BYTES("v8-version,"), NULL,
     "the log of `node --prof`; record with `node --cpu-prof` instead"},
    {{0}, NULL, NULL}};

const reel_source_kind reel_v8_source = {
    .about = {"v8",
              "the .cpuprofile and .heapprofile of Node, Deno and Chrome, and Chrome's traces"},
    .state_size = sizeof(v8_state),
    .sniff = v8_sniff,
    .open = v8_open,
    .next = v8_next,
    .close = v8_close,
    .lookalikes = lookalikes};
