#include "reader/sources/gecko/stacks.h"

#include <inttypes.h>

static reel_status load_column(gecko_stacks *stacks, gecko_column column, reel_error *error) {
    gecko_values *values = &stacks->values[column];
    uint64_t count = stacks->tables->columns[column].count;
    uint64_t held = count;
    values->count = 0;
    for (size_t other = 0; other < GECKO_COLUMNS; other++)
        held += stacks->values[other].count;
    REEL_TRY(reel_check_memory(held * sizeof(int64_t), stacks->source->options->max_memory, error));
    if (count > REEL_MAX_ENTRIES) {
        (void)reel_tables_fail(&stacks->source->tables, REEL_TABLES_TOO_MANY_ENTRIES);
        return reel_tables_check(&stacks->source->tables, error);
    }
    if (!REEL_RESERVE(*values, (size_t)count))
        return reel_fail_memory(error);
    reel_column_reader reader;
    reel_gecko_open_column(&reader, stacks->file, stacks->tables, column, 0);
    /* Some recorders put text there, or a kernel's addresses. Names do not depend on them. */
    reader.is_lenient = column == GECKO_FRAME_ADDRESS;
    while (values->count < count)
        values->items[values->count++] = reel_column_next(&reader);
    return reel_columns_check(&stacks->file->columns, error);
}

reel_status reel_gecko_load_strings(gecko_stacks *stacks, const gecko_tables *tables,
                                    reel_error *error) {
    stacks->tables = tables;
    return load_column(stacks, GECKO_STRINGS, error);
}

const gecko_values *reel_gecko_values(const gecko_stacks *stacks, gecko_column column) {
    bool is_shared = (column == GECKO_STRINGS || column == GECKO_SOURCE_FILE) &&
                     !stacks->tables->columns[column].key;
    return &(is_shared ? stacks->shared : stacks)->values[column];
}

reel_status reel_gecko_follow(const gecko_stacks *stacks, gecko_column column, int64_t row,
                              gecko_column target, int64_t *index, reel_error *error) {
    const gecko_values *values = reel_gecko_values(stacks, column);
    *index = row >= 0 && (uint64_t)row < values->count ? values->items[row] : -1;
    *index = *index == REEL_JSON_NULL ? -1 : *index;
    if (*index >= -1 && *index < (int64_t)reel_gecko_values(stacks, target)->count)
        return REEL_OK;
    const gecko_stacks *holder = values == &stacks->values[column] ? stacks : stacks->shared;
    return reel_column_fail(&holder->tables->columns[column], (uint64_t)row, error,
                            "is %" PRId64 ", which is no row of the table that it points into",
                            *index);
}

/* A table's columns, up to `last`, must be as long as the one that leads it. */
static reel_status check_table(const gecko_tables *tables, gecko_column leader, gecko_column last,
                               reel_error *error) {
    for (size_t column = leader + 1; column <= last; column++)
        REEL_TRY(reel_column_match(&tables->columns[column], &tables->columns[leader], error));
    return REEL_OK;
}

static reel_status add_stack(gecko_stacks *stacks, size_t row, gecko_column frame_column,
                             reel_error *error) {
    const gecko_values *offsets = &stacks->values[GECKO_STACK_PREFIX_OFFSET];
    int64_t frame = 0;
    int64_t prefix = 0;
    REEL_TRY(
        reel_gecko_follow(stacks, GECKO_STACK_FRAME, (int64_t)row, frame_column, &frame, error));
    gecko_column prefixes = offsets->count ? GECKO_STACK_PREFIX_OFFSET : GECKO_STACK_PREFIX;
    REEL_TRY(reel_gecko_follow(stacks, prefixes, (int64_t)row, GECKO_STACK_FRAME, &prefix, error));
    if (offsets->count)
        prefix = !prefix ? -1 : prefix <= (int64_t)row ? (int64_t)row - prefix : INT64_MAX;
    if (frame < 0 || prefix >= (int64_t)row)
        return reel_column_fail(&stacks->tables->columns[frame < 0 ? GECKO_STACK_FRAME : prefixes],
                                row, error, frame < 0 ? "is null" : "is not an earlier stack");
    gecko_entry caller = prefix < 0 ? (gecko_entry){0} : stacks->stacks.items[prefix];
    gecko_entry entry = stacks->frames.items[frame];
    entry.id = reel_add_stack(&stacks->source->tables, caller.id, entry.id);
    entry.is_idle = entry.has_category ? entry.is_idle : caller.is_idle;
    stacks->stacks.items[stacks->stacks.count++] = entry;
    return REEL_OK;
}

static reel_status check_tables(const gecko_stacks *stacks, gecko_column frame_column,
                                reel_error *error) {
    const gecko_tables *tables = stacks->tables;
    const reel_column *columns = tables->columns;
    if (!columns[GECKO_STACK_PREFIX].key && !columns[GECKO_STACK_PREFIX_OFFSET].key)
        return reel_gecko_refuse_table(stacks->file, "stackTable", error);
    if (!columns[frame_column].key)
        return reel_gecko_refuse_table(stacks->file, "frameTable", error);
    if (frame_column == GECKO_FRAME_FUNCTION && !columns[GECKO_FUNCTION_NAME].key)
        return reel_gecko_refuse_table(stacks->file, "funcTable", error);
    if (!columns[GECKO_STRINGS].key && !stacks->file->shared.columns[GECKO_STRINGS].key)
        return reel_gecko_refuse_table(stacks->file, "stringArray", error);
    REEL_TRY(check_table(tables, GECKO_STACK_FRAME, GECKO_STACK_PREFIX_OFFSET, error));
    REEL_TRY(check_table(tables, GECKO_FUNCTION_NAME, GECKO_FUNCTION_FLAGS, error));
    return check_table(tables, frame_column, GECKO_FRAME_FLAGS, error);
}

reel_status reel_gecko_load_stacks(gecko_stacks *stacks, const gecko_tables *tables,
                                   const gecko_process *process, reel_error *error) {
    stacks->tables = tables;
    stacks->process = process;
    stacks->frames.count = stacks->stacks.count = 0;
    for (gecko_column column = GECKO_STACK_FRAME; column <= GECKO_STRINGS; column++)
        if (column != GECKO_FRAME_ROWS)
            REEL_TRY(load_column(stacks, column, error));
    if (!tables->columns[GECKO_STACK_FRAME].key)
        return REEL_OK;
    gecko_column frame_column =
        tables->columns[GECKO_FRAME_LOCATION].key ? GECKO_FRAME_LOCATION : GECKO_FRAME_FUNCTION;
    REEL_TRY(check_tables(stacks, frame_column, error));
    size_t frame_count = stacks->values[frame_column].count;
    size_t stack_count = stacks->values[GECKO_STACK_FRAME].count;
    if (!REEL_EXTEND(stacks->frames, frame_count) || !REEL_RESERVE(stacks->stacks, stack_count))
        return reel_fail_memory(error);
    for (size_t row = 0; row < frame_count; row++)
        REEL_TRY(reel_gecko_add_frame(stacks, row, &stacks->frames.items[row], error));
    for (size_t row = 0; row < stack_count; row++)
        REEL_TRY(add_stack(stacks, row, frame_column, error));
    return reel_check_memory(reel_tables_bytes(&stacks->source->tables),
                             stacks->source->options->max_memory, error);
}

void reel_gecko_stacks_free(gecko_stacks *stacks) {
    for (size_t column = 0; column < GECKO_COLUMNS; column++)
        free(stacks->values[column].items);
    free(stacks->frames.items);
    free(stacks->stacks.items);
    free(stacks->scratch.data);
}
