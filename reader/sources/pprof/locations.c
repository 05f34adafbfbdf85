/* A pprof profile's mappings, functions and locations, as frames. */
#include "reader/core/source.h"
#include "reader/sources/pprof/meaning.h"
#include "reader/symbols/native.h"
#include "reader/text/scanner.h"

enum {
    MAX_MODULE_BYTES = 1 << 12,
    LOCATIONS_BETWEEN_CHECKS = 64
};

typedef struct {
    uint64_t start, offset;
    uint32_t id, module;
    uint8_t kind; /* of its code; REEL_KIND_UNKNOWN if it has no name */
} mapping_entry;

typedef struct {
    reel_function function;
    uint32_t spelling;
    uint32_t id;           /* as it was last defined, which `function.module` was for; or 0 */
    uint8_t kind_plus_one; /* 0 unless stackreel wrote the file */
    bool has_raw_name;
    bool is_bare; /* only its address can name it */
} function_entry;

typedef struct {
    reel_pprof_file *file;
    reel_tables *tables;
    reel_pprof_ids mapping_ids, function_ids;
    REEL_ARRAY(mapping_entry) mappings;
    REEL_ARRAY(function_entry) functions;
    reel_pprof_messages lines; /* of the location being read */
    reel_buffer text;
} location_reader;

static int32_t small_number(uint64_t value) {
    return value <= INT32_MAX ? (int32_t)value : 0;
}

static bool string_of(const location_reader *reader, const reel_numbers *numbers, unsigned field,
                      uint32_t *id) {
    return reel_pprof_string(reader->file, reel_number(numbers, field), id);
}

/* Lists it among the capture's modules too, and returns its id. */
static uint32_t keep_mapping(location_reader *reader, reel_mapping mapping) {
    reel_metadata *metadata = &reader->file->source->metadata;
    const reel_string *strings = reader->tables->strings.items;
    /* As `go tool pprof` and stackreel write a mapping of which they know nothing. */
    if (!mapping.start && (!mapping.end || mapping.end == UINT64_MAX))
        mapping = (reel_mapping){.path = mapping.path, .build_id = mapping.build_id};
    /* Many mappings may name one long string, which would be copied for each. */
    if (!(mapping.path || mapping.build_id || mapping.addresses) ||
        strings[mapping.path].length + strings[mapping.build_id].length > MAX_MODULE_BYTES)
        return 0;
    if (metadata->modules.count < REEL_MAX_MODULES)
        reel_metadata_add_module(
            metadata, &(reel_module){strings[mapping.path].data, strings[mapping.build_id].data,
                                     mapping.start, mapping.end, mapping.offset});
    return REEL_DEFINE(reader->tables, mappings, mapping);
}

static reel_status read_mapping(location_reader *reader, reel_string message, reel_error *error) {
    reel_numbers numbers;
    if (!reel_read_numbers(message, &numbers))
        return reel_pprof_damaged(reader->file, message, "mapping", REEL_PPROF_CUT, error);
    REEL_TRY(reel_pprof_add_id(reader->file, &reader->mapping_ids, reel_number(&numbers, PPROF_ID),
                               message, "mapping", error));
    mapping_entry mapping = {.start = reel_number(&numbers, PPROF_MAPPING_START),
                             .offset = reel_number(&numbers, PPROF_MAPPING_OFFSET)};
    uint32_t build_id = 0;
    if (!string_of(reader, &numbers, PPROF_MAPPING_FILE, &mapping.module) ||
        !string_of(reader, &numbers, PPROF_MAPPING_BUILD_ID, &build_id))
        return reel_pprof_damaged(reader->file, message, "mapping", REEL_PPROF_NO_STRING, error);
    const reel_string *strings = reader->tables->strings.items;
    if (mapping.module)
        mapping.kind = reel_kind_of_code(strings[mapping.module], mapping.start);
    mapping.id =
        keep_mapping(reader, (reel_mapping){.start = mapping.start,
                                            .end = reel_number(&numbers, PPROF_MAPPING_LIMIT),
                                            .offset = mapping.offset,
                                            .path = mapping.module,
                                            .build_id = build_id,
                                            .addresses = REEL_ADDRESS_IN_MEMORY});
    return REEL_PUSH(reader->mappings, mapping) ? REEL_OK : reel_fail_memory(error);
}

static reel_status read_function(location_reader *reader, reel_string message, reel_error *error) {
    reel_numbers numbers;
    if (!reel_read_numbers(message, &numbers))
        return reel_pprof_damaged(reader->file, message, "function", REEL_PPROF_CUT, error);
    REEL_TRY(reel_pprof_add_id(reader->file, &reader->function_ids, reel_number(&numbers, PPROF_ID),
                               message, "function", error));
    function_entry entry = {.function.first_line =
                                small_number(reel_number(&numbers, PPROF_FUNCTION_FIRST_LINE))};
    reel_function *function = &entry.function;
    if (!string_of(reader, &numbers, PPROF_FUNCTION_NAME, &function->name) ||
        !string_of(reader, &numbers, PPROF_FUNCTION_SYMBOL, &function->symbol) ||
        !string_of(reader, &numbers, PPROF_FUNCTION_FILE, &function->file) ||
        !string_of(reader, &numbers, PPROF_FUNCTION_OWN_MODULE, &function->module) ||
        !string_of(reader, &numbers, PPROF_FUNCTION_OWN_SPELLING, &entry.spelling))
        return reel_pprof_damaged(reader->file, message, "function", REEL_PPROF_NO_STRING, error);
    uint64_t kind = reel_number(&numbers, PPROF_FUNCTION_OWN_KIND);
    entry.kind_plus_one = kind <= REEL_KIND_SYNTHETIC + 1 ? (uint8_t)kind : 0;
    if (!function->name && !entry.kind_plus_one)
        function->name = function->symbol;
    /* It is worth a flag, because pprof demangles only such names. */
    entry.has_raw_name = function->symbol && function->symbol == function->name;
    function->symbol = entry.has_raw_name ? 0 : function->symbol;
    uint32_t symbol = function->symbol ? function->symbol : function->name;
    entry.is_bare = (!function->name && !entry.kind_plus_one) ||
                    reel_equals(reader->tables->strings.items[symbol], REEL_UNKNOWN_SYMBOL);
    return REEL_PUSH(reader->functions, entry) ? REEL_OK : reel_fail_memory(error);
}

/* A location that the file left bare is called after its module. */
static uint32_t add_bare_function(location_reader *reader, reel_function function) {
    reel_name_by_symbol(reader->tables, &function, reel_text(REEL_UNKNOWN_SYMBOL), &reader->text);
    return reel_add_function(reader->tables, &function);
}

/* Frames and functions are distinct as a rule, so they are defined without a search. */
static inline void define_frame(location_reader *reader, const mapping_entry *mapping,
                                function_entry *entry, reel_frame frame) {
    reel_tables *tables = reader->tables;
    frame.kind = entry->kind_plus_one ? (uint8_t)(entry->kind_plus_one - 1) : mapping->kind;
    if (!entry->kind_plus_one && entry->function.module != mapping->module) {
        entry->function.module = mapping->module;
        entry->id = 0;
    }
    if (entry->is_bare)
        entry->id = add_bare_function(reader, entry->function);
    else if (!entry->id)
        entry->id = REEL_DEFINE(tables, functions, entry->function);
    frame.function = entry->id;
    frame.spelling = entry->spelling;
    frame.flags |= entry->has_raw_name && !entry->is_bare ? REEL_FRAME_RAW_NAME : 0;
    frame.end_line = frame.line;
    frame.end_column = frame.column;
    frame.flags |= frame.line ? REEL_FRAME_HAS_LINE : 0;
    frame.flags |= frame.column ? REEL_FRAME_HAS_COLUMN : 0;
    (void)reel_set_mapping(tables, REEL_DEFINE(tables, frames, frame), mapping->id);
}

static reel_status read_line(location_reader *reader, const mapping_entry *mapping,
                             reel_string message, reel_frame frame, reel_error *error) {
    uint64_t line[PPROF_LINE_COLUMN + 1];
    uint32_t position = 0;
    if (!reel_read_first_numbers(message, line, REEL_COUNT(line)))
        return reel_pprof_damaged(reader->file, message, "line", REEL_PPROF_CUT, error);
    uint64_t id = line[PPROF_LINE_FUNCTION];
    if (id && !reel_pprof_find(&reader->function_ids, id, &position))
        return reel_pprof_damaged(reader->file, message, "line",
                                  "it names a function that the file lacks", error);
    frame.line = small_number(line[PPROF_LINE_NUMBER]);
    frame.column = small_number(line[PPROF_LINE_COLUMN]);
    function_entry bare = {.is_bare = true};
    define_frame(reader, mapping, id ? &reader->functions.items[position] : &bare, frame);
    return REEL_OK;
}

/* Fills `numbers` and reader->lines. A location without lines gets an empty one. */
static reel_status split_location(location_reader *reader, reel_string message,
                                  uint64_t numbers[PPROF_LOCATION_LINE], reel_error *error) {
    reel_cursor cursor = reel_open_message(message);
    reader->lines.count = 0;
    for (reel_field field; reel_take_field(&cursor, &field);) {
        if (field.number < PPROF_LOCATION_LINE)
            numbers[field.number] = field.value;
        if (field.number != PPROF_LOCATION_LINE || field.type != REEL_WIRE_BYTES)
            continue;
        if (reader->lines.count == PPROF_MAX_LINES)
            return reel_fail(error, REEL_ERROR_LIMIT,
                             "the inlined lines pass the limit of %u in a location",
                             PPROF_MAX_LINES);
        if (!REEL_PUSH(reader->lines, field.bytes))
            return reel_fail_memory(error);
    }
    if (cursor.failed)
        return reel_pprof_damaged(reader->file, message, "location", REEL_PPROF_CUT, error);
    return reader->lines.count || REEL_PUSH(reader->lines, reel_text("")) ? REEL_OK
                                                                          : reel_fail_memory(error);
}

static reel_status read_location(location_reader *reader, reel_string message, reel_error *error) {
    reel_pprof_file *file = reader->file;
    uint64_t numbers[PPROF_LOCATION_LINE] = {0};
    REEL_TRY(split_location(reader, message, numbers, error));
    REEL_TRY(reel_pprof_add_id(file, &file->location_ids, numbers[PPROF_ID], message, "location",
                               error));
    /* To pprof, a mapping that the file lacks is no mapping. */
    const mapping_entry none = {0};
    uint32_t position = 0;
    const mapping_entry *mapping =
        reel_pprof_find(&reader->mapping_ids, numbers[PPROF_LOCATION_MAPPING], &position)
            ? &reader->mappings.items[position]
            : &none;
    uint32_t count = (uint32_t)reader->lines.count;
    file->locations.items[file->locations.count++] =
        (reel_pprof_location){(uint32_t)reader->tables->frames.count, count};
    for (uint32_t i = 0; i < count; i++) {
        reel_frame frame = {.address = numbers[PPROF_LOCATION_ADDRESS],
                            .flags = i + 1 < count ? REEL_FRAME_INLINED : 0};
        REEL_TRY(read_line(reader, mapping, reader->lines.items[i], frame, error));
    }
    return REEL_OK;
}

static reel_status read_tables(location_reader *reader, reel_error *error) {
    reel_pprof_file *file = reader->file;
    reel_tables *tables = reader->tables;
    for (size_t i = 0; i < file->mapping_messages.count; i++)
        REEL_TRY(read_mapping(reader, file->mapping_messages.items[i], error));
    if (!file->source->statistics && !reel_pprof_is_of_contention(&file->source->metadata.info))
        return REEL_OK; /* only the metadata is wanted */
    size_t functions = file->function_messages.count;
    size_t locations = file->location_messages.count;
    /* Guesses, as in the survey. */
    size_t frames = locations + locations / 2 + 1;
    size_t stacks = file->sample_bytes / 4 < REEL_BATCH_NEW_STACKS ? file->sample_bytes / 4
                                                                   : REEL_BATCH_NEW_STACKS;
    if (!REEL_RESERVE(reader->functions, functions) || !REEL_RESERVE(file->locations, locations) ||
        !REEL_RESERVE(tables->functions, functions + 1) || !REEL_RESERVE(tables->frames, frames) ||
        !REEL_RESERVE(tables->frame_mappings, frames) || !REEL_RESERVE(tables->stacks, stacks) ||
        !REEL_RESERVE(tables->links, stacks))
        return reel_fail_memory(error);
    for (size_t i = 0; i < functions; i++)
        REEL_TRY(read_function(reader, file->function_messages.items[i], error));
    for (size_t i = 0; i < locations; i++) {
        REEL_TRY(read_location(reader, file->location_messages.items[i], error));
        if (i % LOCATIONS_BETWEEN_CHECKS == 0)
            REEL_TRY(reel_pprof_check_size(file, error));
    }
    return reel_pprof_check_size(file, error);
}

reel_status reel_pprof_read_locations(reel_pprof_file *file, reel_error *error) {
    location_reader reader = {.file = file, .tables = &file->source->tables};
    reel_status status = read_tables(&reader, error);
    REEL_SET_FREE(reader.mapping_ids.others);
    REEL_SET_FREE(reader.function_ids.others);
    free(reader.mappings.items);
    free(reader.functions.items);
    free(reader.lines.items);
    free(reader.text.data);
    return status;
}
