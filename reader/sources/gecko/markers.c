#include "reader/sources/gecko/markers.h"

#include "format/base/text.h"

typedef struct {
    const char *name;
    uint8_t state;
    bool is_entered;
} marker_kind;

static const marker_kind *find_kind(const gecko_stacks *strings, int64_t name) {
    static const marker_kind kinds[] = {{"Has GIL", REEL_STATE_GIL, true},
                                        {"No GIL", REEL_STATE_GIL, false},
                                        {"Waiting for GIL", REEL_STATE_GIL_WAIT, true},
                                        {"On CPU", REEL_STATE_CPU, true},
                                        {"Off CPU", REEL_STATE_CPU, false},
                                        {"Has Exception", REEL_STATE_EXCEPTION, true},
                                        {"No Exception", REEL_STATE_EXCEPTION, false}};
    const gecko_values *ids = reel_gecko_values(strings, GECKO_STRINGS);
    if (name < 0 || (uint64_t)name >= ids->count || ids->items[name] < 0)
        return NULL;
    for (size_t i = 0; i < REEL_COUNT(kinds); i++)
        if (reel_equals(strings->source->tables.strings.items[ids->items[name]], kinds[i].name))
            return &kinds[i];
    return NULL;
}

/* Where one marker ends as the next begins, the state holds. */
static int order_changes(const void *first, const void *second) {
    const gecko_change *a = first;
    const gecko_change *b = second;
    return a->time_ns != b->time_ns ? REEL_ORDER(a->time_ns, b->time_ns)
                                    : a->is_entered - b->is_entered;
}

reel_status reel_gecko_load_markers(gecko_markers *markers, const gecko_stacks *strings,
                                    const gecko_thread *thread, bool ends_at_last,
                                    reel_error *error) {
    gecko_file *file = strings->file;
    reel_column_reader names;
    reel_column_reader starts;
    reel_column_reader ends;
    reel_gecko_open_column(&names, file, &thread->tables, GECKO_MARKER_NAME, 0);
    reel_gecko_open_column(&starts, file, &thread->tables, GECKO_MARKER_START, GECKO_MILLISECONDS);
    reel_gecko_open_column(&ends, file, &thread->tables, GECKO_MARKER_END, GECKO_MILLISECONDS);
    markers->changes.count = markers->next = 0;
    markers->state = 0;
    for (uint64_t row = 0; row < names.column.count; row++) {
        const marker_kind *kind = find_kind(strings, reel_column_next(&names));
        int64_t start = reel_column_next(&starts);
        int64_t end = reel_column_next(&ends);
        end = ends_at_last && end == thread->last_ns ? INT64_MAX : end;
        if (!kind || start == REEL_JSON_NULL || end <= start)
            continue;
        markers->were_found = true;
        markers->know_cpu |= kind->state == REEL_STATE_CPU && !kind->is_entered;
        if (!REEL_PUSH(markers->changes, (gecko_change){start, kind->state, kind->is_entered}) ||
            (kind->is_entered &&
             !REEL_PUSH(markers->changes, (gecko_change){end, kind->state, false})))
            return reel_fail_memory(error);
        REEL_TRY(reel_check_memory((uint64_t)markers->changes.count * sizeof(gecko_change),
                                   strings->source->options->max_memory, error));
    }
    if (markers->changes.count)
        qsort(markers->changes.items, markers->changes.count, sizeof(gecko_change), order_changes);
    return reel_columns_check(&file->columns, error);
}
