#include "convert/outputs/gecko/markers.h"

#include "convert/naming/opcodes.h"
#include "convert/outputs/gecko/schema.h"
#include "convert/text/escape.h"
#include "convert/text/json.h"
#include "format/base/text.h"

static const struct {
    const char *name;
    unsigned category;
} kinds[MARKER_KINDS] = {
    {"Has GIL", GECKO_GIL},  {"Waiting for GIL", GECKO_GIL},     {"On CPU", GECKO_CPU},
    {"Off CPU", GECKO_CPU},  {"Has Exception", GECKO_EXCEPTION}, {"GC Collecting", GECKO_GC},
    {"Opcode", GECKO_OPCODE}};

static uint8_t conditions_of(unsigned state, const reel_info *info) {
    /* Only these modes look at the CPU; in the others its bit is clear even on a busy thread. */
    bool knows_cpu = (info->mode == REEL_MODE_CPU || info->mode == REEL_MODE_ALL) &&
                     !(state & REEL_STATE_CPU_UNKNOWN);
    if (!(info->columns & REEL_COLUMN_STATES))
        return 0;
    return (uint8_t)((state & REEL_STATE_GIL        ? 1 << MARKER_GIL
                      : state & REEL_STATE_GIL_WAIT ? 1 << MARKER_GIL_WAIT
                                                    : 0) |
                     (state & REEL_STATE_CPU ? 1 << MARKER_ON_CPU
                      : knows_cpu            ? 1 << MARKER_OFF_CPU
                                             : 0) |
                     (state & REEL_STATE_EXCEPTION ? 1 << MARKER_EXCEPTION : 0));
}

static bool has_opcodes(const reel_tables *tables) {
    for (uint32_t frame = 1; frame < tables->frames.count; frame++)
        if (tables->frames.items[frame].flags & REEL_FRAME_HAS_OPCODE)
            return true;
    return false;
}

void reel_markers_set_capture(reel_markers *markers, const reel_info *capture) {
    if (markers->capture == capture)
        return;
    markers->capture = capture;
    markers->period_ns = reel_gecko_period_ns(capture);
    for (unsigned state = 0; state < REEL_COUNT(markers->conditions); state++)
        markers->conditions[state] = conditions_of(state, capture);
    /* Where every thread is sampled all the time, a short gap is a missed sample. In other modes,
     * and after a filter, the thread was doing something else. */
    const reel_pair *filters = markers->timeline->context->filters;
    bool continuous = (capture->mode == REEL_MODE_WALL || capture->mode == REEL_MODE_ALL) &&
                      !(filters && filters->key);
    markers->longest_gap_ns = markers->period_ns * (continuous ? 100 : 3) / 2;
}

reel_status reel_markers_start(reel_markers *markers, reel_error *error) {
    const reel_info *info = markers->timeline->info;
    for (size_t kind = 0; kind < MARKER_KINDS; kind++)
        markers->names[kind] =
            reel_add_string(&markers->timeline->tables, reel_text(kinds[kind].name));
    for (size_t column = 0; column < MARKER_COLUMNS; column++)
        if (!(markers->columns[column] = reel_sink_open_spool(error)))
            return error->code;
    markers->has_opcodes = has_opcodes(&markers->timeline->tables);
    markers->names_opcodes =
        markers->has_opcodes && reel_opcode_names_fit(markers->timeline->context, info);
    return reel_mark_gc(&markers->gc, &markers->timeline->tables) ? REEL_OK
                                                                  : reel_fail_memory(error);
}

static void put_opcode(const reel_markers *markers, reel_buffer *out) {
    const reel_tables *tables = &markers->timeline->tables;
    const reel_frame *frame = &tables->frames.items[markers->opcode_frame];
    const char *name = reel_opcode_name(frame->opcode);
    reel_put_text(out, "{\"type\":\"Opcode\"");
    reel_json_integer(out, "opcode", frame->opcode, true);
    if (markers->names_opcodes)
        reel_json_text(out, "opname", name ? name : "unknown");
    else
        reel_put_format(out, ",\"opname\":\"opcode %u\"", frame->opcode);
    reel_json_integer(out, "line", frame->line, true);
    reel_json_key(out, "funcname");
    reel_put_json(out, reel_name_of(tables, markers->opcode_frame));
    reel_put_char(out, '}');
}

static void put_marker(reel_markers *markers, unsigned kind, int64_t end_ns) {
    if (markers->excess) {
        if (kind == MARKER_OPCODE)
            reel_count_name(markers->excess,
                            reel_name_of(&markers->timeline->tables, markers->opcode_frame).length);
        return;
    }
    reel_buffer *cells[MARKER_COLUMNS];
    for (size_t column = 0; column < MARKER_COLUMNS; column++) {
        cells[column] = &markers->columns[column]->buffer;
        if (markers->count)
            reel_put_char(cells[column], ',');
    }
    markers->count++;
    if (kind == MARKER_OPCODE)
        put_opcode(markers, cells[MARKER_DATA]);
    else
        reel_put_text(cells[MARKER_DATA], "{\"type\":\"State\"}");
    reel_put_unsigned(cells[MARKER_NAME], markers->names[kind]);
    reel_put_gecko_time(cells[MARKER_START], markers->starts[kind] - markers->zero_ns);
    reel_put_gecko_time(cells[MARKER_END], end_ns - markers->zero_ns);
    reel_put_char(cells[MARKER_PHASE], '1'); /* an interval */
    reel_put_char(cells[MARKER_CATEGORY], (char)('0' + kinds[kind].category));
}

/* A condition lasts from its first sample to the next that lacks it, or one period at most. */
static void change(reel_markers *markers, unsigned ending, unsigned starting, int64_t now_ns) {
    int64_t end_ns = now_ns - markers->last_ns < markers->period_ns
                         ? now_ns
                         : markers->last_ns + markers->period_ns;
    for (unsigned kind = 0; kind < MARKER_KINDS; kind++) {
        if (ending & 1U << kind)
            put_marker(markers, kind, end_ns);
        if (starting & 1U << kind)
            markers->starts[kind] = now_ns;
    }
}

static inline unsigned conditions_at(const reel_markers *markers, const reel_moment *moment) {
    return markers->conditions[moment->state] | (unsigned)markers->gc.stacks.items[moment->stack]
                                                    << MARKER_GC;
}

static void add_moment(reel_markers *markers, const reel_moment *moment) {
    const reel_tables *tables = &markers->timeline->tables;
    unsigned now = conditions_at(markers, moment);
    unsigned could_last =
        moment->time - markers->last_ns > markers->longest_gap_ns ? 0 : markers->open;
    uint32_t frame = markers->has_opcodes ? reel_node_at(tables, moment->stack)->frame : 0;
    if (frame && tables->frames.items[frame].flags & REEL_FRAME_HAS_OPCODE)
        now |= 1U << MARKER_OPCODE;
    if (frame != markers->opcode_frame)
        could_last &= ~(1U << MARKER_OPCODE);
    unsigned lasting = now & could_last;
    if (lasting != (now | markers->open))
        change(markers, markers->open & ~lasting, now & ~lasting, moment->time);
    markers->open = now;
    markers->opcode_frame = frame;
    markers->last_ns = moment->time;
}

/* Passes over the moments that change nothing, which are nearly all. */
static const reel_moment *skip_alike(reel_markers *markers, const reel_moment *moment,
                                     const reel_moment *end) {
    int64_t last_ns = markers->last_ns;
    while (moment < end && conditions_at(markers, moment) == markers->open &&
           moment->time - last_ns <= markers->longest_gap_ns)
        last_ns = moment++->time;
    markers->last_ns = last_ns;
    return moment;
}

void reel_markers_add(reel_markers *markers, const reel_stretch *stretch) {
    const reel_moment *end = stretch->moments + stretch->count;
    for (const reel_moment *moment = stretch->moments; moment < end;) {
        add_moment(markers, moment++);
        moment = markers->has_opcodes ? moment : skip_alike(markers, moment, end);
    }
    uint32_t step_bits = 0; /* no less than the longest step */
    for (size_t i = 0; i < stretch->repeats; i++)
        step_bits |= reel_repeat_step(stretch, i);
    reel_moment repeat = end[-1];
    for (size_t i = 0; step_bits > markers->longest_gap_ns && i < stretch->repeats; i++) {
        repeat.time += reel_repeat_step(stretch, i);
        add_moment(markers, &repeat);
    }
    markers->last_ns = stretch->last_time;
}

static void count_stretch(void *markers, const reel_stretch *stretch) {
    reel_markers_add(markers, stretch);
}

reel_status reel_markers_check_names(const reel_markers *markers, reel_error *error) {
    reel_timeline *timeline = markers->timeline;
    reel_name_watch names = {0};
    REEL_TRY(reel_watch_names(&names, &timeline->tables, error));
    reel_excess excess = {0};
    for (size_t i = 0; markers->has_opcodes && names.has_long_string && i < timeline->threads.count;
         i++) {
        reel_markers counting = *markers;
        counting.excess = &excess;
        reel_markers_set_capture(&counting,
                                 reel_capture_of_thread(timeline, timeline->threads.items[i]));
        REEL_TRY(reel_play_thread(timeline, timeline->threads.items[i], count_stretch, &counting,
                                  error));
        change(&counting, counting.open, 0, counting.last_ns);
    }
    return reel_check_excess(&excess, error);
}

reel_status reel_markers_end_thread(reel_markers *markers, reel_buffer *out, reel_error *error) {
    static const char *const openings[MARKER_COLUMNS] = {"{\"data\":[",       "],\"name\":[",
                                                         "],\"startTime\":[", "],\"endTime\":[",
                                                         "],\"phase\":[",     "],\"category\":["};
    change(markers, markers->open, 0, markers->last_ns + markers->period_ns);
    for (size_t column = 0; column < MARKER_COLUMNS; column++) {
        reel_put_text(out, openings[column]);
        REEL_TRY(reel_spool_move(markers->columns[column], out, error));
    }
    reel_put_char(out, ']');
    reel_json_integer(out, "length", (int64_t)markers->count, true);
    reel_put_char(out, '}');
    markers->count = markers->open = 0;
    return REEL_OK;
}

void reel_markers_free(reel_markers *markers) {
    for (size_t column = 0; column < MARKER_COLUMNS; column++)
        reel_sink_close(markers->columns[column]);
    reel_gc_marks_free(&markers->gc);
}
