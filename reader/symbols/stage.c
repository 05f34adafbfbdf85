/* The first look at a binary takes as long as decoding many batches. So the stage has a batch's new
 * frames looked up on another thread, and meanwhile pulls on and holds what it gets. How far it
 * goes does not depend on that thread, so neither does any result. */
#include "reader/symbols/stage.h"

#include "reader/symbols/held.h"
#include "reader/symbols/lookups.h"
#include "reader/text/words.h"

enum {
    MOST_HELD_BYTES = 8 << 20
};

static const reel_option settings[] = {
    {"debug-dir", "DIR", "look there too for binaries and debug files; may be repeated"},
    {"debuginfod", NULL, "also ask the servers in DEBUGINFOD_URLS for them"},
    {"symbols", "FILE", "name bare addresses from nm output or a perf map"},
    {0}};

const reel_option *reel_symbol_settings(void) {
    return settings;
}

typedef struct {
    uint32_t first, count; /* in `named_frames`, outermost first */
} expansion;

typedef struct {
    reel_stage stage;
    const reel_plan *plan;
    const reel_info *whole;
    reel_feedback *feedback;
    bool is_off;
    /* While its task is given, the queue has the lookups, their outcome and the own tables. */
    reel_queue queue;
    reel_lookups lookups;
    reel_error outcome;
    reel_stage_tables own; /* started at the first bare frame */
    size_t frames_listed, frames_noted;
    reel_bare_frames bare; /* that are still to be asked for */
    reel_ids order;
    REEL_ARRAY(expansion) expansions; /* by the source's frame */
    reel_ids named_frames;
    reel_buffer text;
    reel_held held;
    reel_delivery latest; /* of the cursor, whose tables serve all that is held */
    bool has_passed_ids;  /* the source's own, which must end before it gives others */
} symbols_stage;

/* A spelling such as DTrace's "module`0x1f" keeps what stands before the address. */
static uint32_t respell(symbols_stage *stage, const reel_tables *from, uint32_t frame,
                        uint32_t name) {
    reel_string spelling = from->strings.items[from->frames.items[frame].spelling];
    if (reel_first_of(spelling, '`') == spelling.length)
        return 0;
    stage->text.length = 0;
    reel_put(&stage->text, spelling.data, reel_first_of(spelling, '`') + 1);
    reel_put_string(&stage->text, stage->own.tables.strings.items[name]);
    return stage->text.failed ? reel_tables_fail(&stage->own.tables, REEL_TABLES_NO_MEMORY)
                              : reel_add_string(&stage->own.tables, reel_buffer_text(&stage->text));
}

static uint32_t add_frame(symbols_stage *stage, const reel_found_call *call, bool is_inlined) {
    reel_remap *remap = &stage->own.remap;
    reel_function function = stage->lookups.functions.items[call->symbol];
    function.module = reel_remap_string(remap, reel_function_of(remap->from, call->frame)->module);
    function.file = call->file;
    function.first_line = call->first_line;
    reel_frame frame = remap->from->frames.items[call->frame];
    frame.function = reel_add_function(remap->to, &function);
    frame.spelling = respell(stage, remap->from, call->frame, function.name);
    frame.offset = call->offset;
    frame.line = frame.end_line = call->line;
    frame.flags |= (call->line ? REEL_FRAME_HAS_LINE : 0) | (is_inlined ? REEL_FRAME_INLINED : 0);
    return reel_add_mapped_frame(remap->to, &frame, reel_remap_mapping_of(remap, call->frame));
}

static uint32_t add_call(reel_remap *remap, uint32_t caller, uint32_t frame) {
    const symbols_stage *stage = remap->context;
    expansion frames =
        frame < stage->expansions.count ? stage->expansions.items[frame] : (expansion){0};
    for (uint32_t i = 0; i < frames.count; i++)
        caller = reel_add_stack(remap->to, caller, stage->named_frames.items[frames.first + i]);
    frame = frames.count ? REEL_DROP_FRAME : reel_remap_frame(remap, frame);
    return frame == REEL_DROP_FRAME ? caller : reel_add_stack(remap->to, caller, frame);
}

/* Pulls, and lists the new frames that have an address and no name. */
static reel_status pull(symbols_stage *stage, reel_error *error) {
    REEL_TRY(reel_pull(stage->stage.before, &stage->latest, error));
    const reel_tables *from = stage->latest.tables;
    bool has_map = stage->lookups.resolver.map.path;
    if (!from || stage->is_off || !(has_map || from->frame_mappings.count))
        return REEL_OK;
    reel_bare_frame bare = {0};
    for (; stage->frames_listed < from->frames.count; stage->frames_listed++) {
        bare.frame = (uint32_t)stage->frames_listed;
        if (!reel_is_bare(from, bare.frame) || !(has_map || reel_mapping_id_of(from, bare.frame)))
            continue;
        if (!bare.recorded_ns)
            bare.recorded_ns = reel_recorded_by(stage->latest.batch.capture_info);
        if (!REEL_PUSH(stage->bare, bare))
            return reel_fail_memory(error);
    }
    return REEL_OK;
}

static int by_mapping(const void *context, uint32_t a, uint32_t b) {
    const symbols_stage *stage = context;
    return REEL_ORDER(reel_mapping_id_of(stage->latest.tables, stage->bare.items[a].frame),
                      reel_mapping_id_of(stage->latest.tables, stage->bare.items[b].frame));
}

static void note_frames_for_map(symbols_stage *stage) {
    const reel_tables *from = stage->latest.tables;
    reel_symbol_map *map = &stage->lookups.resolver.map;
    for (; map->path && stage->frames_noted < from->frames.count; stage->frames_noted++) {
        uint32_t id = (uint32_t)stage->frames_noted;
        reel_symbol_map_note(map, reel_module_of(from, id), from->frames.items[id].address,
                             reel_is_bare(from, id));
    }
}

/* Gives the bare frames to the lookups, as copies, since the source's tables go on growing. */
static reel_status ask(symbols_stage *stage, reel_error *error) {
    size_t count = stage->bare.count;
    if (!stage->own.rows.stacks)
        REEL_TRY(reel_stage_tables_start(&stage->own, stage->own.columns,
                                         stage->plan->request->options.max_memory, error));
    REEL_TRY(reel_remap_attach(&stage->own.remap, stage->latest.tables, error));
    note_frames_for_map(stage);
    if (!REEL_RESERVE(stage->order, count) || !REEL_RESERVE(stage->lookups.asked, count))
        return reel_fail_memory(error);
    for (uint32_t i = 0; i < count; i++)
        stage->order.items[i] = i;
    if (!reel_sort_ids(stage->order.items, count, by_mapping, stage))
        return reel_fail_memory(error);
    for (size_t i = 0; i < count; i++) {
        reel_bare_frame bare = stage->bare.items[stage->order.items[i]];
        bare.copy = reel_remap_frame(&stage->own.remap, bare.frame);
        stage->lookups.asked.items[i] = bare;
    }
    stage->lookups.asked.count = count;
    stage->bare.count = 0;
    return reel_tables_check(&stage->own.tables, error);
}

static void look_up(void *context, size_t task) {
    symbols_stage *stage = context;
    (void)task;
    stage->outcome.code = reel_look_up(&stage->lookups, &stage->outcome);
}

static reel_status add_found_frames(symbols_stage *stage, reel_error *error) {
    if (stage->outcome.code != REEL_OK) {
        *error = stage->outcome;
        return error->code;
    }
    if (!REEL_EXTEND(stage->expansions, stage->frames_listed))
        return reel_fail_memory(error);
    for (size_t i = 0; i < stage->lookups.found.count; i++) {
        const reel_found_call *call = &stage->lookups.found.items[i];
        expansion *frames = &stage->expansions.items[call->frame];
        frames->first = frames->count ? frames->first : (uint32_t)stage->named_frames.count;
        if (!REEL_PUSH(stage->named_frames, add_frame(stage, call, frames->count++ > 0)))
            return reel_fail_memory(error);
    }
    return REEL_OK;
}

/* Holds the latest batch and some after it. A pipe's may be a recording's, which must not wait. */
static reel_status hold_batches(symbols_stage *stage, reel_error *error) {
    for (;;) {
        if (!reel_hold(&stage->held, &stage->latest.batch, stage->whole->metric_count))
            return reel_fail_memory(error);
        if (stage->latest.retires || stage->plan->catalog->has_pipes ||
            stage->held.bytes > MOST_HELD_BYTES)
            return REEL_OK;
        REEL_TRY(pull(stage, error));
    }
}

static reel_status name_bare_frames(symbols_stage *stage, reel_error *error) {
    REEL_TRY(ask(stage, error));
    reel_queue_give(&stage->queue, 1);
    REEL_TRY(hold_batches(stage, error));
    reel_queue_take(&stage->queue);
    REEL_TRY(add_found_frames(stage, error));
    if (!stage->bare.count)
        return REEL_OK;
    REEL_TRY(ask(stage, error));
    look_up(stage, 0);
    return add_found_frames(stage, error);
}

static reel_status symbols_next(reel_stage *base, reel_delivery *delivery, reel_error *error) {
    symbols_stage *stage = (symbols_stage *)base;
    if (!reel_count_held(&stage->held)) {
        reel_held_clear(&stage->held);
        REEL_TRY(pull(stage, error));
        if (stage->bare.count)
            REEL_TRY(name_bare_frames(stage, error));
    }
    *delivery = stage->latest;
    if (stage->is_off)
        return REEL_OK;
    if (!delivery->tables)
        return reel_lookups_report(&stage->lookups, stage->feedback->warn, stage->feedback->user,
                                   error);
    if (reel_count_held(&stage->held))
        delivery->batch = reel_first_held(&stage->held, stage->whole);
    if (stage->named_frames.count && stage->has_passed_ids) {
        stage->has_passed_ids = false;
        delivery->batch.count = 0;
        delivery->retires = true;
        return REEL_OK;
    }
    stage->held.taken += reel_count_held(&stage->held) > 0;
    delivery->retires &= !reel_count_held(&stage->held);
    if (!reel_weigh_unnamed(&stage->lookups.unnamed, delivery->tables, &delivery->batch))
        return reel_fail_memory(error);
    stage->has_passed_ids = !stage->named_frames.count;
    return stage->has_passed_ids ? REEL_OK : reel_stage_tables_carry(&stage->own, delivery, error);
}

static reel_status symbols_retire(reel_stage *base, reel_error *error) {
    symbols_stage *stage = (symbols_stage *)base;
    if (reel_count_held(&stage->held))
        return REEL_OK; /* the source's ids go on */
    bool is_used = stage->expansions.count;
    stage->has_passed_ids = false;
    stage->frames_listed = stage->frames_noted = 0;
    stage->expansions.count = stage->named_frames.count = 0;
    reel_lookups_retire(&stage->lookups);
    return is_used ? reel_stage_tables_retire(&stage->own, error) : REEL_OK;
}

static reel_status symbols_start(reel_stage *base, reel_demand *demand, reel_error *error) {
    symbols_stage *stage = (symbols_stage *)base;
    (void)error;
    stage->own.columns = demand->needs;
    stage->is_off = demand->only_counts || !(demand->needs & REEL_COLUMN_STACKS);
    return REEL_OK;
}

static void symbols_destroy(reel_stage *base) {
    symbols_stage *stage = (symbols_stage *)base;
    reel_queue_close(&stage->queue);
    reel_lookups_free(&stage->lookups);
    reel_stage_tables_free(&stage->own);
    reel_held_clear(&stage->held);
    free(stage->text.data);
    free(stage->bare.items);
    free(stage->order.items);
    free(stage->expansions.items);
    free(stage->named_frames.items);
}

reel_status reel_add_symbols_stage(reel_stages *stages, const reel_plan *plan,
                                   const reel_info *whole, reel_feedback *feedback,
                                   reel_error *error) {
    static const reel_stage_kind kind = {sizeof(symbols_stage), NULL,           symbols_start,
                                         symbols_next,          symbols_retire, symbols_destroy};
    symbols_stage *stage = reel_stages_add(stages, &kind, error);
    if (!stage)
        return REEL_ERROR_MEMORY;
    stage->plan = plan;
    stage->whole = whole;
    stage->feedback = feedback;
    stage->queue =
        (reel_queue){.workers = plan->request->workers, .run = look_up, .context = stage};
    stage->own.remap = (reel_remap){.map_call = add_call, .context = stage};
    stage->lookups.tables = &stage->own.tables;
    stage->lookups.demangler.known.max_memory = plan->request->options.max_memory;
    return reel_resolver_start(&stage->lookups.resolver, &plan->request->options, error);
}
