#include "convert/outputs/diff/spelled.h"

#include <inttypes.h>

#include "convert/diff/change.h"
#include "convert/diff/match.h"
#include "convert/naming/spelling.h"
#include "convert/outputs/svg/drawing.h"
#include "convert/text/escape.h"
#include "format/base/text.h"

typedef struct {
    const reel_tables *from;
    reel_tables *to;
    uint8_t *components; /* by frame: how much of its path it is spelled with */
    uint32_t *spelled;   /* by frame */
    reel_ids owners;     /* by spelled frame: the last frame that came to it */
    reel_buffer name;
} speller;

static void spell(speller *state, uint32_t frame) {
    reel_string place = reel_place_of(state->from, frame);
    state->name.length = 0;
    if (state->components[frame]) {
        reel_put_collapsed(&state->name, reel_path_end(place, state->components[frame]));
        reel_put_char(&state->name, ':');
    }
    reel_put_collapsed(&state->name, reel_name_of(state->from, frame));
}

/* Lengthens the spelling of a frame if its path has more to give. */
static bool lengthen(speller *state, uint32_t frame, uint32_t spelling) {
    reel_string place = reel_place_of(state->from, frame);
    size_t shown =
        state->components[frame] ? reel_path_end(place, state->components[frame]).length : 0;
    if (state->spelled[frame] != spelling || shown == place.length)
        return false;
    state->components[frame]++;
    state->spelled[frame] = 0;
    return true;
}

/* Spells the frames that have no spelling. Those that meet in one lose it for a longer one. */
static bool spell_round(speller *state) {
    bool has_lengthened = false;
    for (uint32_t frame = 1; frame < state->from->frames.count; frame++) {
        if (state->spelled[frame])
            continue;
        spell(state, frame);
        uint32_t spelling = state->spelled[frame] = reel_add_spelled_frame(state->to, &state->name);
        if (!REEL_EXTEND(state->owners, (size_t)spelling + 1))
            return reel_tables_fail(state->to, REEL_TABLES_NO_MEMORY);
        uint32_t owner = state->owners.items[spelling];
        state->owners.items[spelling] = frame;
        if (owner) {
            has_lengthened |= lengthen(state, owner, spelling);
            has_lengthened |= lengthen(state, frame, spelling);
        }
    }
    return has_lengthened && !state->to->failure;
}

/* Names that differ only in what collapsed text cannot hold are numbered. */
static void number_the_rest(speller *state) {
    for (uint32_t frame = 1; frame < state->from->frames.count && !state->to->failure; frame++) {
        uint32_t *owner = &state->owners.items[state->spelled[frame]];
        if (state->spelled[*owner] != state->spelled[frame])
            *owner = frame;
        if (*owner != frame) {
            spell(state, frame);
            reel_put_format(&state->name, " #%" PRIu32, frame);
            state->spelled[frame] = reel_add_spelled_frame(state->to, &state->name);
        }
        reel_label_spelled_frame(state->to, state->spelled[frame], state->from, frame);
    }
}

reel_status reel_spell_comparison(const reel_comparison *comparison, reel_tables *spelled,
                                  reel_error *error) {
    const reel_tables *from = &comparison->tables;
    REEL_TRY(reel_tables_reset(spelled, error));
    speller state = {.from = from,
                     .to = spelled,
                     .components = reel_calloc(from->frames.count, sizeof(uint8_t)),
                     .spelled = reel_calloc(from->frames.count, sizeof(uint32_t))};
    if (state.components && state.spelled) {
        for (uint32_t frame = 1; frame < from->frames.count; frame++)
            state.components[frame] = from->frames.items[frame].kind == REEL_KIND_INTERPRETED ||
                                      !reel_name_of(from, frame).length;
        while (spell_round(&state)) {
        }
        number_the_rest(&state);
        for (uint32_t id = 1; id < from->stacks.count && !spelled->failure; id++)
            (void)reel_push_stack(spelled, reel_node_at(from, id)->parent,
                                  state.spelled[reel_node_at(from, id)->frame]);
    } else {
        (void)reel_tables_fail(spelled, REEL_TABLES_NO_MEMORY);
    }
    free(state.components);
    free(state.spelled);
    free(state.owners.items);
    free(state.name.data);
    return reel_tables_check(spelled, error);
}

double reel_rescale(const reel_comparison *comparison, int64_t before) {
    double total = (double)comparison->sides[REEL_AFTER].profile->weight;
    if (reel_has_empty_side(comparison))
        return (double)before;
    return reel_measured(comparison, comparison->shown, REEL_BEFORE, (double)before) /
           reel_measured(comparison, comparison->shown, REEL_AFTER, total) * total;
}
