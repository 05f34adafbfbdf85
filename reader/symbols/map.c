#include "reader/symbols/map.h"

#include <inttypes.h>

#include "reader/input/decompress.h"
#include "reader/symbols/native.h"
#include "reader/text/encoding.h"
#include "reader/text/words.h"

enum {
    PAGE_BYTES = 1 << 12
};

static bool take_hex(reel_string *text, uint64_t *value) {
    reel_string word = reel_take_word(text);
    (void)reel_strip_start(&word, "0x");
    return reel_parse_hex(word, value);
}

/* nm's letter for the kind of symbol, which a name must follow. */
static bool take_type(reel_string *text, reel_string *type) {
    reel_string rest = *text;
    reel_string word = reel_take_word(&rest);
    if (word.length != 1 || !rest.length || reel_is_digit(*word.data))
        return false;
    *type = word;
    *text = rest;
    return true;
}

/* "ADDRESS [SIZE] TYPE NAME" from nm, or "ADDRESS SIZE NAME" from a perf map. nm pads addresses,
 * which tells its types b and d from sizes. */
static bool parse_symbol(reel_string line, reel_symbol *symbol, bool *has_type) {
    size_t width = reel_first_of(line, ' ');
    bool padded = (width == 16 || (width == 8 && *line.data == '0')) && line.data[1] != 'x';
    reel_string type = reel_text("");
    if (!take_hex(&line, &symbol->start))
        return false;
    reel_string after_size = line;
    bool has_size = take_hex(&after_size, &symbol->size);
    if ((padded || !has_size) && take_type(&line, &type)) {
        symbol->size = 0;
    } else if (has_size) {
        line = after_size;
        (void)take_type(&line, &type);
    } else {
        return false;
    }
    line = reel_trim(line);
    reel_string name = reel_take_until(&line, '\t'); /* kallsyms adds a module, nm -l a source */
    *has_type = type.length;
    if (!*has_type || reel_consists_of(type, "TtWwi"))
        symbol->name = name.data;
    symbol->name_length = (uint32_t)name.length;
    /* These are numbers and offsets in a thread's storage, or else lie far from the start. */
    symbol->rank = symbol->name || reel_consists_of(type, "Rrn");
    return name.length && name.length <= REEL_MAX_NAME_BYTES;
}

/* nm also lists undefined symbols, and the members of an archive. */
static bool has_no_address(reel_string line) {
    return !line.length || reel_is_space(*line.data) || *line.data == '#' ||
           reel_ends_with(line, ":");
}

static reel_status add_line(reel_symbol_map *map, reel_string line, uint64_t number,
                            const reel_reader_options *options, reel_error *error) {
    reel_symbol symbol = {0};
    bool has_type = false;
    if (!parse_symbol(line, &symbol, &has_type)) {
        if (has_no_address(line))
            return REEL_OK;
        map->first_skipped = map->skipped_lines++ ? map->first_skipped : number;
        return options->flags & REEL_READ_STRICT
                   ? reel_fail_line(error, REEL_ERROR_DAMAGED, number, "expected a symbol")
                   : REEL_OK;
    }
    if (map->symbols.count == REEL_MAX_ENTRIES)
        return reel_fail(error, REEL_ERROR_LIMIT, "the symbols pass the limit of %u",
                         REEL_MAX_ENTRIES);
    map->is_from_nm |= has_type;
    if (symbol.rank && symbol.start && symbol.start < map->lowest)
        map->lowest = symbol.start;
    if (symbol.name && symbol.start && symbol.start < map->lowest_code)
        map->lowest_code = symbol.start;
    if (symbol.name && reel_equals(reel_symbol_name(&symbol), "_init"))
        map->init = symbol.start;
    if (symbol.name && reel_equals(reel_symbol_name(&symbol), "_text"))
        map->text = symbol.start;
    if (symbol.name && reel_equals(reel_symbol_name(&symbol), "_stext"))
        map->stext = symbol.start;
    /* Of those at one address the last is used: code before data, and a JIT's latest entry. */
    symbol.rank = symbol.name ? (uint32_t)map->symbols.count + 1 : 0;
    if (!REEL_PUSH(map->symbols, symbol))
        return reel_fail_memory(error);
    return reel_check_memory((uint64_t)map->symbols.count * sizeof symbol, options->max_memory,
                             error);
}

static reel_status read_map(reel_symbol_map *map, const reel_reader_options *options,
                            reel_error *error) {
    REEL_TRY(reel_input_decompress(&map->input, error));
    REEL_TRY(reel_input_normalise_text(&map->input, error));
    REEL_TRY(reel_input_whole(map->input, options->max_memory, error));
    reel_string text = reel_input_text(map->input);
    for (uint64_t number = 1; text.length; number++)
        REEL_TRY(
            add_line(map, reel_trim_end(reel_take_until(&text, '\n')), number, options, error));
    if (map->lowest_code == UINT64_MAX)
        return reel_fail(error, REEL_ERROR_UNSUPPORTED,
                         "it names no code; --symbols takes the output of nm, or a perf map");
    return reel_sort_symbols(&map->symbols) ? REEL_OK : reel_fail_memory(error);
}

reel_status reel_symbol_map_load(reel_symbol_map *map, const char *path,
                                 const reel_reader_options *options, reel_error *error) {
    *map = (reel_symbol_map){.path = path, .lowest = UINT64_MAX, .lowest_code = UINT64_MAX};
    map->input = reel_input_open(path, options->flags, error);
    return reel_prefix_error(
        error, map->input ? read_map(map, options, error) : reel_failure_of(error), path);
}

void reel_symbol_map_free(reel_symbol_map *map) {
    reel_input_close(map->input);
    free(map->symbols.items);
    free(map->module.data);
}

/* Where the binary starts in nm's addresses: the usual places of programs that are not
 * position-independent, with Mach-O, GNU ld and LLD, or else 0. */
static uint64_t image_base(const reel_symbol_map *map) {
    static const uint64_t bases[] = {UINT64_C(0x100000000), 0x8048000, 0x400000, 0x200000};
    for (size_t i = 0; i < REEL_COUNT(bases); i++)
        if (map->lowest - bases[i] < 16 * PAGE_BYTES)
            return bases[i];
    return 0;
}

static reel_string stem_of(reel_string path) {
    reel_string file = reel_module_file(path);
    return reel_take_until(&file, '.');
}

bool reel_symbol_map_describes(const reel_symbol_map *map, reel_string module) {
    return (map->choice == REEL_MAP_ONLY_PROGRAM || map->choice == REEL_MAP_NAMED_AFTER) &&
           reel_compare(module, reel_buffer_text(&map->module)) == 0;
}

void reel_symbol_map_note(reel_symbol_map *map, reel_string module, uint64_t address,
                          bool is_bare) {
    reel_string own_stem = stem_of(reel_text(map->path));
    bool is_known = map->choice && reel_compare(module, reel_buffer_text(&map->module)) == 0;
    if (!is_known && map->choice != REEL_MAP_NAMED_AFTER && !map->was_used) {
        bool is_named_after = own_stem.length && reel_compare(stem_of(module), own_stem) == 0;
        if (!is_named_after &&
            (!is_bare || !reel_may_be_program(module) || reel_starts_with(own_stem, "lib")))
            return;
        map->choice = is_named_after ? REEL_MAP_NAMED_AFTER
                      : map->choice  ? REEL_MAP_SEVERAL_PROGRAMS
                                     : REEL_MAP_ONLY_PROGRAM;
        map->module.length = 0;
        reel_put_string(&map->module, module);
        map->has_file_offsets = false;
        is_known = true;
    }
    map->has_file_offsets |= is_known && address && address < image_base(map);
}

/* From an address in the described module to nm's. False if that cannot be known. */
static bool translate(const reel_symbol_map *map, const reel_mapping *mapping, reel_binary *binary,
                      uint64_t *address) {
    uint64_t base = image_base(map);
    reel_mapping known = *mapping;
    if (base &&
        (known.addresses == REEL_ADDRESS_IN_MEMORY || (!known.addresses && !map->has_file_offsets)))
        return true;
    known.addresses = known.addresses ? known.addresses : REEL_ADDRESS_IN_FILE; /* perf's text */
    if (map->is_from_nm && binary && reel_binary_address(binary, &known, address) == REEL_NAMED)
        return true;
    /* GNU ld keeps the file's layout in memory, and starts the code with _init. LLD and mold do
     * neither, but the mapping of their code starts on the page of the first function. */
    if (known.addresses == REEL_ADDRESS_IN_IMAGE || !map->init || map->init == map->lowest_code)
        *address +=
            base + (known.addresses == REEL_ADDRESS_IN_MEMORY ? known.offset - known.start : 0);
    else if (known.end && known.offset < map->lowest_code - base + PAGE_BYTES &&
             map->lowest_code - base - known.offset < 2 * PAGE_BYTES)
        *address += map->lowest_code / PAGE_BYTES * PAGE_BYTES - known.start;
    else
        return false;
    return true;
}

static const reel_symbol *find(reel_symbol_map *map, uint64_t address, uint32_t *offset) {
    const reel_symbol *symbol = reel_find_symbol(&map->symbols, address);
    if (symbol)
        *offset = (uint32_t)(address - symbol->start);
    map->was_used |= symbol != NULL;
    return symbol;
}

const reel_symbol *reel_symbol_map_find(reel_symbol_map *map, reel_string module,
                                        const reel_mapping *mapping, reel_binary *binary,
                                        uint64_t address, uint32_t *offset) {
    bool is_relative = mapping->addresses > REEL_ADDRESS_IN_MEMORY;
    bool is_in_no_file =
        reel_equals(module, REEL_UNKNOWN_SYMBOL) || reel_kind_of_code(module, 0) == REEL_KIND_JIT;
    /* kallsyms and perf maps have the addresses that the code ran at. */
    bool is_direct =
        !is_relative && (!module.length || (map->lowest_code > UINT32_MAX && !image_base(map)) ||
                         (is_in_no_file && (!map->is_from_nm || image_base(map))));
    if (!is_direct && !reel_symbol_map_describes(map, module))
        return NULL;
    if (!is_direct && !translate(map, mapping, binary, &address)) {
        map->lacks_layout = true;
        return NULL;
    }
    return find(map, address, offset);
}

const reel_symbol *reel_symbol_map_find_in_kernel(reel_symbol_map *map, const char *reference,
                                                  const reel_mapping *mapping, uint64_t address,
                                                  uint32_t *offset) {
    uint64_t start = strcmp(reference, "_stext") == 0 ? map->stext : map->text;
    return start ? find(map, address - mapping->offset + start, offset) : NULL;
}

void reel_symbol_map_report(const reel_symbol_map *map, reel_warn_fn warn, void *user) {
    reel_string module = reel_first_bytes(reel_buffer_text(&map->module), 300);
    if (map->skipped_lines)
        reel_warn(warn, user, "%s: skipped %" PRIu64 " unreadable line%s, from line %" PRIu64,
                  map->path, map->skipped_lines, map->skipped_lines == 1 ? "" : "s",
                  map->first_skipped);
    if (map->lacks_layout)
        reel_warn(
            warn, user,
            "%s: %.*s was not linked by GNU ld, so its offsets differ from nm's addresses, and "
            "its frames stay unnamed; put the binary at that path, even stripped, or read the "
            "perf.data file",
            map->path, (int)module.length, module.data);
    else if (!map->was_used && map->choice == REEL_MAP_SEVERAL_PROGRAMS)
        reel_warn(warn, user,
                  "%s: --symbols cannot tell which of several programs it describes; name the file "
                  "after one, as in app.nm",
                  map->path);
    else if (!map->was_used)
        reel_warn(warn, user,
                  "%s names none of the bare addresses; for a library, name the file after it, as "
                  "in libc.nm; for a position-independent program, the profile must have offsets "
                  "in the file, as from perf record -g",
                  map->path);
}
