/* A pprof profile's mappings, functions and locations, as frames. */
#include "reader/sources/pprof/file.h"
#include "reader/symbols/map.h"
#include "reader/symbols/native.h"
#include "reader/text/scanner.h"

typedef struct {
    uint64_t start, offset;
    uint32_t module;
} mapping_entry;

typedef struct {
    reel_function function;
    uint32_t spelling;
    uint8_t kind_plus_one; /* 0 unless stackreel wrote the file */
} function_entry;

typedef struct {
    reel_pprof_file *file;
    reel_tables *tables;
    reel_pprof_ids mapping_ids, function_ids;
    REEL_ARRAY(mapping_entry) mappings;
    REEL_ARRAY(function_entry) functions;
    reel_symbol_map symbols;
    reel_buffer text;
} location_reader;

typedef reel_status (*entry_reader)(location_reader *reader, reel_string message,
                                    const reel_numbers *numbers, reel_error *error);

static int32_t small_number(const reel_numbers *numbers, unsigned field) {
    uint64_t value = reel_number(numbers, field);
    return value <= INT32_MAX ? (int32_t)value : 0;
}

static bool string_of(const location_reader *reader, const reel_numbers *numbers, unsigned field,
                      uint32_t *id) {
    return reel_pprof_string(reader->file, reel_number(numbers, field), id);
}

static uint32_t add_text(location_reader *reader) {
    return reader->text.failed ? reel_tables_fail(reader->tables, REEL_TABLES_NO_MEMORY)
                               : reel_add_string(reader->tables, reel_buffer_text(&reader->text));
}

static reel_status read_mapping(location_reader *reader, reel_string message,
                                const reel_numbers *numbers, reel_error *error) {
    mapping_entry mapping = {reel_number(numbers, PPROF_MAPPING_START),
                             reel_number(numbers, PPROF_MAPPING_OFFSET), 0};
    uint32_t build_id = 0;
    if (!string_of(reader, numbers, PPROF_MAPPING_FILE, &mapping.module) ||
        !string_of(reader, numbers, PPROF_MAPPING_BUILD_ID, &build_id))
        return reel_pprof_damaged(reader->file, message, "mapping", REEL_PPROF_NO_STRING, error);
    if (build_id) {
        const reel_string *strings = reader->tables->strings.items;
        reader->text.length = 0;
        reel_put_format(&reader->text, PPROF_BUILD_ID_PROPERTY "%.400s",
                        strings[mapping.module].data);
        reel_keep_property(&reader->file->source->metadata, reel_buffer_text(&reader->text),
                           strings[build_id]);
    }
    return !reader->text.failed && REEL_PUSH(reader->mappings, mapping) ? REEL_OK
                                                                        : reel_fail_memory(error);
}

static reel_status read_function(location_reader *reader, reel_string message,
                                 const reel_numbers *numbers, reel_error *error) {
    function_entry entry = {.function.first_line =
                                small_number(numbers, PPROF_FUNCTION_FIRST_LINE)};
    reel_function *function = &entry.function;
    if (!string_of(reader, numbers, PPROF_FUNCTION_NAME, &function->name) ||
        !string_of(reader, numbers, PPROF_FUNCTION_SYMBOL, &function->symbol) ||
        !string_of(reader, numbers, PPROF_FUNCTION_FILE, &function->file) ||
        !string_of(reader, numbers, PPROF_FUNCTION_OWN_MODULE, &function->module) ||
        !string_of(reader, numbers, PPROF_FUNCTION_OWN_SPELLING, &entry.spelling))
        return reel_pprof_damaged(reader->file, message, "function", REEL_PPROF_NO_STRING, error);
    uint64_t kind = reel_number(numbers, PPROF_FUNCTION_OWN_KIND);
    entry.kind_plus_one = kind <= REEL_KIND_SYNTHETIC + 1 ? (uint8_t)kind : 0;
    if (!function->name && !entry.kind_plus_one)
        function->name = function->symbol;
    if (function->symbol == function->name)
        function->symbol = 0;
    return REEL_PUSH(reader->functions, entry) ? REEL_OK : reel_fail_memory(error);
}

/* Names a frame that the file left bare, by its address in memory or else in its module. */
static void name_address(location_reader *reader, const mapping_entry *mapping, reel_frame *frame,
                         reel_function *function) {
    reel_string symbol = reel_text(REEL_UNKNOWN_SYMBOL);
    reel_string module = reader->tables->strings.items[function->module];
    if (!reel_resolve_address(&reader->symbols, module, frame->address, &symbol, &frame->offset))
        (void)reel_resolve_address(&reader->symbols, module,
                                   frame->address - mapping->start + mapping->offset, &symbol,
                                   &frame->offset);
    reel_tidy_symbol(&reader->text, symbol, module);
    function->name = add_text(reader);
    function->symbol = reel_add_string(reader->tables, symbol);
    if (function->symbol == function->name)
        function->symbol = 0;
}

static bool add_frame(location_reader *reader, const mapping_entry *mapping, function_entry entry,
                      reel_frame frame) {
    reel_tables *tables = reader->tables;
    reel_function *function = &entry.function;
    if (entry.kind_plus_one) {
        frame.kind = (uint8_t)(entry.kind_plus_one - 1);
    } else if (mapping->module) {
        function->module = mapping->module;
        frame.kind = reel_kind_of_code(tables->strings.items[mapping->module], frame.address);
    }
    reel_string symbol =
        tables->strings.items[function->symbol ? function->symbol : function->name];
    if ((!function->name && !entry.kind_plus_one) || reel_equals(symbol, REEL_UNKNOWN_SYMBOL))
        name_address(reader, mapping, &frame, function);
    frame.function = reel_add_function(tables, function);
    frame.spelling = entry.spelling;
    frame.end_line = frame.line;
    frame.end_column = frame.column;
    frame.flags |= frame.line ? REEL_FRAME_HAS_LINE : 0;
    frame.flags |= frame.column ? REEL_FRAME_HAS_COLUMN : 0;
    return REEL_PUSH(reader->file->frames, reel_add_frame(tables, &frame));
}

static reel_status read_line(location_reader *reader, const mapping_entry *mapping,
                             reel_string message, reel_frame frame, reel_error *error) {
    reel_numbers line;
    uint32_t position = 0;
    if (!reel_read_numbers(message, &line))
        return reel_pprof_damaged(reader->file, message, "line", REEL_PPROF_CUT, error);
    uint64_t id = reel_number(&line, PPROF_LINE_FUNCTION);
    if (id && !reel_pprof_find(&reader->function_ids, id, &position))
        return reel_pprof_damaged(reader->file, message, "line",
                                  "it names a function that the file lacks", error);
    frame.line = small_number(&line, PPROF_LINE_NUMBER);
    frame.column = small_number(&line, PPROF_LINE_COLUMN);
    function_entry function = id ? reader->functions.items[position] : (function_entry){0};
    return add_frame(reader, mapping, function, frame) ? REEL_OK : reel_fail_memory(error);
}

static uint32_t count_lines(reel_string location) {
    reel_cursor cursor = reel_open_message(location);
    uint32_t count = 0;
    for (reel_field field; count <= PPROF_MAX_LINES && reel_take_field(&cursor, &field);)
        count += field.number == PPROF_LOCATION_LINE && field.type == REEL_WIRE_BYTES;
    return count;
}

static reel_status read_location(location_reader *reader, reel_string message,
                                 const reel_numbers *numbers, reel_error *error) {
    reel_pprof_file *file = reader->file;
    uint64_t mapping_id = reel_number(numbers, PPROF_LOCATION_MAPPING);
    uint32_t position = 0;
    if (mapping_id && !reel_pprof_find(&reader->mapping_ids, mapping_id, &position))
        return reel_pprof_damaged(file, message, "location",
                                  "it names a mapping that the file lacks", error);
    mapping_entry mapping = mapping_id ? reader->mappings.items[position] : (mapping_entry){0};
    uint32_t lines = count_lines(message);
    if (lines > PPROF_MAX_LINES || file->frames.count > REEL_MAX_ENTRIES)
        return reel_fail(error, REEL_ERROR_LIMIT,
                         "the inlined lines pass the limit of %u in a location, or %u in all",
                         PPROF_MAX_LINES, REEL_MAX_ENTRIES);
    reel_frame frame = {.address = reel_number(numbers, PPROF_LOCATION_ADDRESS)};
    reel_pprof_location location = {(uint32_t)file->frames.count, lines ? lines : 1};
    if (!REEL_PUSH(file->locations, location) ||
        (!lines && !add_frame(reader, &mapping, (function_entry){0}, frame)))
        return reel_fail_memory(error);
    reel_cursor cursor = reel_open_message(message);
    for (reel_field field; reel_take_field(&cursor, &field);) {
        if (field.number != PPROF_LOCATION_LINE || field.type != REEL_WIRE_BYTES)
            continue;
        frame.flags = --lines ? REEL_FRAME_INLINED : 0;
        REEL_TRY(read_line(reader, &mapping, field.bytes, frame, error));
    }
    return REEL_OK;
}

static reel_status check_size(const location_reader *reader, reel_error *error) {
    uint64_t entries =
        (uint64_t)reader->mappings.count + reader->functions.count + reader->file->locations.count;
    if (entries >= REEL_MAX_ENTRIES)
        (void)reel_tables_fail(reader->tables, REEL_TABLES_TOO_MANY_ENTRIES);
    REEL_TRY(reel_tables_check(reader->tables, error));
    return reel_check_memory(reel_tables_bytes(reader->tables) + entries * 48 +
                                 (uint64_t)reader->file->frames.count * sizeof(uint32_t),
                             reader->file->source->options->max_memory, error);
}

static reel_status read_all(location_reader *reader, unsigned number, reel_pprof_ids *ids,
                            entry_reader read_entry, reel_error *error) {
    reel_cursor cursor = reel_open_message(reader->file->bytes);
    for (reel_field field; reel_take_field(&cursor, &field);) {
        reel_numbers numbers;
        uint32_t position = 0;
        size_t count = ids->count;
        if (field.number != number)
            continue;
        if (!reel_read_numbers(field.bytes, &numbers))
            return reel_pprof_damaged(reader->file, field.bytes, "table entry", REEL_PPROF_CUT,
                                      error);
        if (!REEL_INTERN(*ids, &numbers.standard[PPROF_ID], &position))
            return reel_fail_memory(error);
        if (position < count)
            return reel_pprof_concatenated(error);
        REEL_TRY(read_entry(reader, field.bytes, &numbers, error));
        REEL_TRY(check_size(reader, error));
    }
    /* So that no look-up can fail for want of memory. */
    return REEL_RESERVE(*ids, ids->count + 1) && reel_index_prepare(&ids->index)
               ? REEL_OK
               : reel_fail_memory(error);
}

static reel_status read_tables(location_reader *reader, reel_error *error) {
    REEL_TRY(reel_symbol_map_load(&reader->symbols, reader->file->source, error));
    REEL_TRY(read_all(reader, PPROF_MAPPING, &reader->mapping_ids, read_mapping, error));
    REEL_TRY(read_all(reader, PPROF_FUNCTION, &reader->function_ids, read_function, error));
    REEL_TRY(read_all(reader, PPROF_LOCATION, &reader->file->location_ids, read_location, error));
    reel_report_unused_map(&reader->symbols, reader->file->source);
    return REEL_OK;
}

reel_status reel_pprof_read_locations(reel_pprof_file *file, reel_error *error) {
    location_reader reader = {.file = file, .tables = &file->source->tables};
    reel_status status = read_tables(&reader, error);
    REEL_SET_FREE(reader.mapping_ids);
    REEL_SET_FREE(reader.function_ids);
    free(reader.mappings.items);
    free(reader.functions.items);
    reel_symbol_map_free(&reader.symbols);
    free(reader.text.data);
    return status;
}
