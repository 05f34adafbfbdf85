/* The public face of a finished profile. */
#include <stackreel/totals.h>

#include "convert/text/frames.h"
#include "convert/tree/report.h"
#include "convert/tree/tree.h"

typedef struct {
    const reel_profile *profile;
    reel_weights *by_stack, *by_frame;
    uint32_t *ranks; /* by frame: its index among the functions */
    reel_function_total *functions;
    reel_call_node *nodes;
    reel_stack_total *stacks;
} totals_memory;

static int by_self(const void *context, uint32_t a, uint32_t b) {
    const totals_memory *memory = context;
    return reel_order_by_self(&memory->profile->tables, memory->by_frame, a, b);
}

static bool list_functions(totals_memory *memory, size_t count) {
    const reel_tables *tables = &memory->profile->tables;
    uint32_t *frames = reel_calloc(count, sizeof *frames);
    for (uint32_t i = 0; frames && i < count; i++)
        frames[i] = i + 1;
    bool sorted = frames && reel_sort_ids(frames, count, by_self, memory);
    for (uint32_t rank = 0; sorted && rank < count; rank++) {
        uint32_t frame = frames[rank];
        memory->ranks[frame] = rank;
        memory->functions[rank] = (reel_function_total){.name = reel_name_of(tables, frame),
                                                        .file = reel_place_of(tables, frame),
                                                        .self = memory->by_frame[frame].self,
                                                        .total = memory->by_frame[frame].total,
                                                        .line = tables->frames.items[frame].line,
                                                        .kind = tables->frames.items[frame].kind};
    }
    free(frames);
    return sorted;
}

static void link_nodes(totals_memory *memory) {
    const reel_tables *tables = &memory->profile->tables;
    reel_call_node *nodes = memory->nodes;
    nodes[0].total = memory->profile->weight;
    for (uint32_t id = (uint32_t)tables->stacks.count - 1; id; id--) {
        const reel_stack *stack = reel_node_at(tables, id);
        nodes[id] = (reel_call_node){.function = &memory->functions[memory->ranks[stack->frame]],
                                     .self = memory->by_stack[id].self,
                                     .total = memory->by_stack[id].total,
                                     .parent = stack->parent,
                                     .first_child = nodes[id].first_child,
                                     .next_sibling = nodes[stack->parent].first_child,
                                     .depth = stack->depth};
        nodes[stack->parent].first_child = id;
    }
}

static bool add_up(totals_memory *memory, reel_totals *totals) {
    const reel_profile *profile = memory->profile;
    const reel_tables *tables = &profile->tables;
    memory->by_stack = reel_weigh_stacks(profile, profile->metadata.info.metric);
    memory->by_frame = memory->by_stack
                           ? reel_weigh_keys(tables, memory->by_stack, NULL, tables->frames.count)
                           : NULL;
    memory->ranks = reel_calloc(tables->frames.count, sizeof *memory->ranks);
    memory->functions = reel_calloc(tables->frames.count, sizeof *memory->functions);
    memory->nodes = reel_calloc(tables->stacks.count, sizeof *memory->nodes);
    memory->stacks = reel_calloc(profile->rows.count, sizeof *memory->stacks);
    if (!memory->by_frame || !memory->ranks || !memory->functions || !memory->nodes ||
        !memory->stacks || !list_functions(memory, tables->frames.count - 1))
        return false;
    link_nodes(memory);
    for (size_t row = 0; row < profile->rows.count; row++)
        memory->stacks[row] = (reel_stack_total){.samples = reel_profile_value(profile, row, 0),
                                                 .weight = reel_profile_weight(profile, row),
                                                 .node = profile->rows.items[row].stack,
                                                 .capture = profile->rows.items[row].capture};
    *totals = (reel_totals){.context = profile->context,
                            .info = &profile->metadata.info,
                            .samples = profile->samples,
                            .total = profile->weight,
                            .functions = memory->functions,
                            .function_count = tables->frames.count - 1,
                            .nodes = memory->nodes,
                            .node_count = tables->stacks.count,
                            .stacks = memory->stacks,
                            .stack_count = profile->rows.count};
    return true;
}

static reel_status read_report(const reel_output_context *context, reel_totals_report *report,
                               reel_error *error) {
    REEL_TRY(reel_copy_sized(report, sizeof *report, context->format->data, error));
    if (!report->render)
        return reel_fail(error, REEL_ERROR_ARGUMENT,
                         "the `data` of the %s format must be a reel_totals_report with a `render`",
                         context->format->name);
    if (report->flags & ~(uint64_t)(REEL_TOTALS_BY_LINE | REEL_TOTALS_BY_CAPTURE))
        return reel_fail(error, REEL_ERROR_NEWER, "a flag of the %s format needs a newer stackreel",
                         context->format->name);
    return REEL_OK;
}

static reel_status configure(const reel_output_context *context, reel_profile_shape *shape,
                             reel_error *error) {
    reel_totals_report report;
    REEL_TRY(read_report(context, &report, error));
    shape->detail = report.flags & REEL_TOTALS_BY_LINE ? REEL_BY_LINE : REEL_BY_FUNCTION;
    shape->by_capture = report.flags & REEL_TOTALS_BY_CAPTURE;
    return REEL_OK;
}

static reel_status render(reel_profile *profile, reel_buffer *out, reel_error *error) {
    (void)out;
    reel_totals_report report;
    REEL_TRY(read_report(profile->context, &report, error));
    totals_memory memory = {.profile = profile};
    reel_totals totals;
    reel_status status = add_up(&memory, &totals)
                             ? report.render(report.user, &totals, profile->context->sink, error)
                             : reel_fail_memory(error);
    free(memory.by_stack);
    free(memory.by_frame);
    free(memory.ranks);
    free(memory.functions);
    free(memory.nodes);
    free(memory.stacks);
    return status;
}

const reel_collector *reel_totals_create(const reel_output_context *context, reel_error *error) {
    static const reel_report report = {.configure = configure, .render = render};
    return reel_report_collector(&report, context, error);
}
