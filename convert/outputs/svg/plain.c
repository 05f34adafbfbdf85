/* The SVG of one profile: the picture of its collapsed lines. */
#include "convert/naming/spelling.h"
#include "convert/outputs/svg/drawing.h"
#include "convert/outputs/table.h"
#include "convert/tree/report.h"
#include "format/base/text.h"

typedef struct {
    uint32_t root, stack;
} placement;

typedef struct {
    reel_profile *profile;
    reel_tables tables; /* the profile's stacks, under the roots that name their threads */
    reel_remap remap;
    reel_ids roots;               /* by thread: its stack */
    REEL_ARRAY(placement) placed; /* by the profile's stack: where it last went */
    reel_ids path;
    REEL_ARRAY(reel_weights) widths;
} picture;

static uint32_t add_roots(picture *state, uint32_t thread) {
    reel_buffer *text = &state->profile->reducer.scratch;
    text->length = 0;
    reel_spell_thread(text, &state->profile->tables, thread, state->profile->context->settings);
    uint32_t stack = 0;
    for (size_t start = 0, end = 0; start < text->length; start = ++end) {
        while (end < text->length && text->data[end] != ';')
            end++;
        reel_site root = {.name = reel_slice(reel_buffer_text(text), start, end)};
        stack = reel_add_stack(&state->tables, stack, reel_add_site(&state->tables, &root));
    }
    return text->failed ? reel_tables_fail(&state->tables, REEL_TABLES_NO_MEMORY) : stack;
}

static bool add_row(picture *state, size_t row) {
    const reel_tables *from = &state->profile->tables;
    reel_profile_key key = state->profile->rows.items[row];
    uint32_t root = state->roots.items[key.thread];
    uint32_t id = key.stack;
    if (root && reel_is_no_stack(from, id))
        id = 0;
    placement *placed = state->placed.items;
    for (; id && !(placed[id].stack && placed[id].root == root);
         id = reel_node_at(from, id)->parent)
        if (!REEL_PUSH(state->path, id))
            return false;
    uint32_t stack = id ? placed[id].stack : root;
    while (state->path.count) {
        id = state->path.items[--state->path.count];
        stack = reel_add_stack(&state->tables, stack,
                               reel_remap_frame(&state->remap, reel_node_at(from, id)->frame));
        placed[id] = (placement){root, stack};
    }
    if (!REEL_EXTEND(state->widths, state->tables.stacks.count))
        return false;
    int64_t weight = reel_profile_weight(state->profile, row);
    state->widths.items[stack].self += weight > 0 ? weight : 0;
    return true;
}

/* A warm colour that follows from the name alone, so that it is the same in every drawing. */
static uint32_t describe(const void *subject, uint32_t stack, reel_buffer *out) {
    const picture *state = subject;
    reel_string name = reel_name_of(&state->tables, reel_node_at(&state->tables, stack)->frame);
    reel_put_svg_amount(out, state->profile, state->widths.items[stack].total, !stack);
    uint64_t hash = reel_hash_bytes(name.data, name.length, 0);
    uint32_t red = 232 + (uint32_t)(hash % 22);
    uint32_t green = 125 + (uint32_t)((hash >> 16) % 95);
    uint32_t blue = 60 + (uint32_t)((hash >> 32) % 50);
    return stack ? red << 16 | green << 8 | blue : 0xd9d4c7;
}

static reel_status draw(picture *state, reel_buffer *out, reel_error *error) {
    reel_profile *profile = state->profile;
    state->remap.to = &state->tables;
    REEL_TRY(reel_tables_reset(&state->tables, error));
    REEL_TRY(reel_remap_attach(&state->remap, &profile->tables, error));
    if (!REEL_EXTEND(state->placed, profile->tables.stacks.count))
        return reel_fail_memory(error);
    for (uint32_t thread = 0; thread < profile->tables.threads.count; thread++)
        if (!REEL_PUSH(state->roots, add_roots(state, thread)))
            return reel_fail_memory(error);
    for (size_t row = 0; row < profile->rows.count; row++) {
        if (!add_row(state, row))
            return reel_fail_memory(error);
        REEL_TRY(reel_check_memory(reel_tables_bytes(&state->tables), profile->context->max_memory,
                                   error));
    }
    REEL_TRY(reel_tables_check(&state->tables, error));
    if (!REEL_EXTEND(state->widths, state->tables.stacks.count))
        return reel_fail_memory(error);
    reel_sum_totals(&state->tables, state->widths.items);
    return reel_draw_svg(&(reel_drawing){.context = profile->context,
                                         .tables = &state->tables,
                                         .widths = state->widths.items,
                                         .decimals = reel_profile_metric(profile)->decimals,
                                         .title = "Flame Graph",
                                         .subtitle = "",
                                         .describe = describe,
                                         .subject = state},
                         out, error);
}

static reel_status render(reel_profile *profile, reel_buffer *out, reel_error *error) {
    picture state = {.profile = profile};
    reel_status status = draw(&state, out, error);
    reel_tables_free(&state.tables);
    reel_remap_free(&state.remap);
    free(state.roots.items);
    free(state.path.items);
    free(state.placed.items);
    free(state.widths.items);
    return status;
}

static reel_status configure(const reel_output_context *context, reel_profile_shape *shape,
                             reel_error *error) {
    (void)shape;
    return reel_check_svg_settings(context, error);
}

const reel_format reel_svg_format = {
    .size = sizeof(reel_format),
    .name = "svg",
    .description = "a flame graph as a standalone picture",
    .create = reel_report_create,
    .extensions = (const char *const[]){".svg", NULL},
    .settings = (const reel_option[]){REEL_SVG_OPTIONS, REEL_SPELLING_OPTIONS, {0}},
    .data = &(const reel_report){
        .shape = {.columns = REEL_COLUMN_THREADS, .map_frame = reel_map_to_spelling},
        .configure = configure,
        .render = render}};
