#include "convert/diff/match.h"

#include "convert/tree/detail.h"
#include "format/base/text.h"

enum {
    WHOLE_PATH = 9, /* any number of components past the most that are tried */
    AMBIGUOUS = UINT32_MAX >> 1
};

typedef struct {
    uint32_t frames[2]; /* on each side: 0, the one frame with this key, or AMBIGUOUS */
} candidates;

typedef struct {
    const reel_tables *sides[2];
    uint32_t *matches[2];
    reel_tables keys; /* each function here is a name and the end of a path */
    REEL_ARRAY(candidates) by_key;
} matcher;

static reel_string path_end(reel_string path, size_t components) {
    size_t start = components == WHOLE_PATH ? 0 : path.length;
    for (; start; start--)
        if ((path.data[start - 1] == '/' || path.data[start - 1] == '\\') && !--components)
            break;
    return reel_slice(path, start, path.length);
}

/* Pairs the unmatched functions that are alone, on both sides, in their name and path's end. */
static bool match_round(matcher *state, size_t components) {
    state->by_key.count = 0;
    for (size_t side = 0; side < 2; side++) {
        const reel_tables *tables = state->sides[side];
        for (uint32_t frame = 1; frame < tables->frames.count; frame++) {
            if (state->matches[side][frame])
                continue;
            reel_string end = path_end(reel_place_of(tables, frame), components);
            reel_function key = {.name = reel_add_string(&state->keys, reel_name_of(tables, frame)),
                                 .file = components ? reel_add_string(&state->keys, end) : 0};
            uint32_t id = reel_add_function(&state->keys, &key);
            if (state->keys.failure || !REEL_EXTEND(state->by_key, (size_t)id + 1))
                return false;
            uint32_t *found = &state->by_key.items[id].frames[side];
            *found = *found ? AMBIGUOUS : frame;
        }
    }
    for (size_t id = 0; id < state->by_key.count; id++) {
        const uint32_t *pair = state->by_key.items[id].frames;
        if (!pair[0] || !pair[1] || pair[0] == AMBIGUOUS || pair[1] == AMBIGUOUS)
            continue;
        /* A name alone is enough where a side has no source file: binaries get renamed. */
        if (components || !reel_file_of(state->sides[0], pair[0]).length ||
            !reel_file_of(state->sides[1], pair[1]).length) {
            state->matches[0][pair[0]] = pair[1];
            state->matches[1][pair[1]] = pair[0];
        }
    }
    return true;
}

uint32_t *reel_match_functions(const reel_tables *before, const reel_tables *after) {
    matcher state = {.sides = {before, after},
                     .matches = {reel_calloc(before->frames.count, sizeof(uint32_t)),
                                 reel_calloc(after->frames.count, sizeof(uint32_t))}};
    bool fine =
        state.matches[0] && state.matches[1] && reel_tables_reset(&state.keys, NULL) == REEL_OK;
    for (size_t components = WHOLE_PATH + 1; fine && components-- > 0;)
        fine = match_round(&state, components);
    reel_tables_free(&state.keys);
    free(state.by_key.items);
    free(state.matches[1]);
    if (fine)
        return state.matches[0];
    free(state.matches[0]);
    return NULL;
}
