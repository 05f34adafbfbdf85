#include "convert/diff/match.h"

#include "convert/diff/compiled.h"
#include "convert/tree/detail.h"
#include "format/base/text.h"

enum {
    WHOLE_PATH = 9, /* any number of components past the most that are tried */
    MOST_RENAMES_NOTED = 3,
    AMBIGUOUS = UINT32_MAX >> 1
};

typedef struct {
    uint32_t frames[2]; /* on each side: 0, the one frame with this key, or AMBIGUOUS */
} candidates;

typedef struct {
    bool has_match;     /* among its functions, so it was not renamed */
    uint32_t functions; /* that it holds */
    uint32_t partner;   /* the file on the other side that it may be */
    uint32_t votes;     /* for that partner; later, the functions that they share */
} source_file;

typedef struct {
    const reel_tables *sides[2];
    uint32_t *matches[2];
    source_file *files[2]; /* by string id */
    reel_tables keys;      /* each function here is a name, and a path or the end of one */
    REEL_ARRAY(candidates) by_key;
    bool ignores_clones; /* once all that have the same name are matched */
} matcher;

reel_string reel_path_end(reel_string path, size_t components) {
    size_t start = components >= WHOLE_PATH ? 0 : path.length;
    for (; start; start--)
        if ((path.data[start - 1] == '/' || path.data[start - 1] == '\\') && !--components)
            break;
    return reel_slice(path, start, path.length);
}

static bool add_candidate(matcher *state, size_t side, uint32_t frame, reel_string path) {
    reel_string name = reel_name_of(state->sides[side], frame);
    if (state->ignores_clones)
        name = reel_without_clone_suffixes(name);
    reel_function key = {.name = reel_add_string(&state->keys, name),
                         .file = reel_add_string(&state->keys, path)};
    uint32_t id = reel_add_function(&state->keys, &key);
    if (state->keys.failure || !REEL_EXTEND(state->by_key, (size_t)id + 1))
        return false;
    uint32_t *found = &state->by_key.items[id].frames[side];
    *found = *found ? AMBIGUOUS : frame;
    return true;
}

/* The two frames with a key, if each is alone on its side. */
static const uint32_t *sole_pair(const matcher *state, size_t key) {
    const uint32_t *pair = state->by_key.items[key].frames;
    return pair[0] && pair[1] && pair[0] != AMBIGUOUS && pair[1] != AMBIGUOUS ? pair : NULL;
}

static void match_pair(matcher *state, const uint32_t *pair) {
    state->matches[0][pair[0]] = pair[1];
    state->matches[1][pair[1]] = pair[0];
}

/* Binaries get renamed. And a symbol with its package in it is one function, although Go's profiler
 * may give it the file of whatever was inlined into it. */
static bool is_known_by_name(const reel_tables *tables, uint32_t frame) {
    return !reel_file_of(tables, frame).length ||
           (tables->frames.items[frame].kind == REEL_KIND_NATIVE &&
            reel_find(reel_name_of(tables, frame), "."));
}

/* Pairs the unmatched functions that are alone, on both sides, in their name and path's end. */
static bool match_round(matcher *state, size_t components) {
    state->by_key.count = 0;
    for (size_t side = 0; side < 2; side++)
        for (uint32_t frame = 1; frame < state->sides[side]->frames.count; frame++)
            if (!state->matches[side][frame] &&
                !add_candidate(
                    state, side, frame,
                    components ? reel_path_end(reel_place_of(state->sides[side], frame), components)
                               : reel_text("")))
                return false;
    for (size_t key = 0; key < state->by_key.count; key++) {
        const uint32_t *pair = sole_pair(state, key);
        if (pair && (components || is_known_by_name(state->sides[0], pair[0]) ||
                     is_known_by_name(state->sides[1], pair[1])))
            match_pair(state, pair);
    }
    return true;
}

static uint32_t file_id(const matcher *state, size_t side, uint32_t frame) {
    return reel_function_of(state->sides[side], frame)->file;
}

static source_file *file_of(const matcher *state, size_t side, uint32_t frame) {
    return &state->files[side][file_id(state, side, frame)];
}

/* Lists the functions of files that have no match: by name alone, or `by_partner` also by the later
 * side's name for the file. */
static bool list_strays(matcher *state, bool by_partner) {
    state->by_key.count = 0;
    for (size_t side = 0; side < 2; side++)
        for (uint32_t frame = 1; frame < state->sides[side]->frames.count; frame++) {
            const source_file *file = file_of(state, side, frame);
            uint32_t later = side ? file_id(state, side, frame) : file->partner;
            if (file_id(state, side, frame) && !file->has_match &&
                !add_candidate(state, side, frame,
                               state->sides[1]->strings.items[by_partner ? later : 0]))
                return false;
        }
    return true;
}

/* A majority vote in one pass: a vote for another file cancels one for the favourite. */
static void choose_partners(matcher *state) {
    for (size_t key = 0; key < state->by_key.count; key++) {
        const uint32_t *pair = sole_pair(state, key);
        if (!pair)
            continue;
        source_file *file = file_of(state, 0, pair[0]);
        if (!file->votes)
            file->partner = file_id(state, 1, pair[1]);
        file->votes =
            file->partner == file_id(state, 1, pair[1]) ? file->votes + 1 : file->votes - 1;
    }
}

/* Whether most of the functions in the two files are in both. */
static bool is_renamed(const matcher *state, const source_file *file) {
    return 4 * (uint64_t)file->votes >
           (uint64_t)file->functions + state->files[1][file->partner].functions;
}

static bool match_renamed_files(matcher *state) {
    for (size_t side = 0; side < 2; side++)
        for (uint32_t frame = 1; frame < state->sides[side]->frames.count; frame++) {
            file_of(state, side, frame)->has_match |= state->matches[side][frame] != 0;
            file_of(state, side, frame)->functions++;
        }
    if (!list_strays(state, false))
        return false;
    choose_partners(state);
    if (!list_strays(state, true))
        return false;
    for (size_t id = 0; id < state->sides[0]->strings.count; id++)
        state->files[0][id].votes = 0;
    for (size_t key = 0; key < state->by_key.count; key++)
        if (sole_pair(state, key))
            file_of(state, 0, sole_pair(state, key)[0])->votes++;
    for (size_t key = 0; key < state->by_key.count; key++) {
        const uint32_t *pair = sole_pair(state, key);
        if (pair && is_renamed(state, file_of(state, 0, pair[0])))
            match_pair(state, pair);
    }
    return true;
}

static void note_renames(const matcher *state, reel_notes *notes) {
    size_t count = 0;
    for (size_t id = 1; id < state->sides[0]->strings.count; id++) {
        const source_file *file = &state->files[0][id];
        if (!is_renamed(state, file) || ++count > MOST_RENAMES_NOTED)
            continue;
        reel_put_quoted(&notes->text, state->sides[0]->strings.items[id]);
        reel_put_text(&notes->text, " seems renamed to ");
        reel_put_quoted(&notes->text, state->sides[1]->strings.items[file->partner]);
        reel_put_text(&notes->text, ", so their functions are matched by name");
        reel_end_note(notes, REEL_NOTE_REMARK);
    }
    if (count > MOST_RENAMES_NOTED) {
        reel_put_format(&notes->text, "In all, %zu files seem renamed", count);
        reel_end_note(notes, REEL_NOTE_REMARK);
    }
}

uint32_t *reel_match_functions(const reel_tables *before, const reel_tables *after,
                               reel_notes *notes) {
    matcher state = {.sides = {before, after}};
    bool fine = reel_tables_reset(&state.keys, NULL) == REEL_OK;
    for (size_t side = 0; side < 2; side++) {
        state.matches[side] = reel_calloc(state.sides[side]->frames.count, sizeof(uint32_t));
        state.files[side] = reel_calloc(state.sides[side]->strings.count, sizeof(source_file));
        fine = fine && state.matches[side] && state.files[side];
    }
    for (size_t components = WHOLE_PATH + 1; fine && components-- > 0;)
        fine = match_round(&state, components);
    state.ignores_clones = true;
    fine = fine && match_round(&state, 1) && match_round(&state, 0) && match_renamed_files(&state);
    if (fine)
        note_renames(&state, notes);
    reel_tables_free(&state.keys);
    free(state.by_key.items);
    free(state.files[0]);
    free(state.files[1]);
    free(state.matches[1]);
    if (fine)
        return state.matches[0];
    free(state.matches[0]);
    return NULL;
}
