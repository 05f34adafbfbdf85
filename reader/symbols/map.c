#include "reader/symbols/map.h"

#include <inttypes.h>

#include "reader/input/decompress.h"
#include "reader/symbols/native.h"
#include "reader/text/scanner.h"

enum {
    /* How far the last symbol reaches, if it has no size and nothing follows it. */
    LAST_SYMBOL_BYTES = 1 << 12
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
static bool parse_symbol(reel_string line, reel_symbol *symbol, reel_string *name) {
    size_t width = reel_first_of(line, ' ');
    bool padded = (width == 16 || (width == 8 && *line.data == '0')) && line.data[1] != 'x';
    reel_string type = reel_text("T");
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
    *name = reel_take_until(&line, '\t'); /* kallsyms adds the module, and nm -l the source */
    if (!name->length || name->length > REEL_MAX_NAME_BYTES)
        return false;
    if (!reel_consists_of(type, "TtWwi"))
        name->length = 0;
    return true;
}

/* nm also lists undefined symbols, and the members of an archive. */
static bool has_no_address(reel_string line) {
    return !line.length || reel_is_space(*line.data) || *line.data == '#' ||
           reel_ends_with(line, ":");
}

static reel_status add_line(reel_symbol_map *map, reel_scanner *scanner, const reel_source *source,
                            reel_string line, reel_error *error) {
    reel_symbol symbol = {.name_at = map->names.length};
    reel_string name;
    if (!parse_symbol(line, &symbol, &name))
        return has_no_address(line) ? REEL_OK : reel_skip_line(scanner, source, "a symbol", error);
    if (map->symbols.count == REEL_MAX_ENTRIES)
        return reel_fail(error, REEL_ERROR_LIMIT, "the symbols pass the limit of %u",
                         REEL_MAX_ENTRIES);
    symbol.name_length = (uint32_t)name.length;
    reel_put_string(&map->names, name);
    if (map->names.failed || !REEL_PUSH(map->order, (uint32_t)map->symbols.count) ||
        !REEL_PUSH(map->symbols, symbol))
        return reel_fail_memory(error);
    return reel_check_memory(map->names.length + (uint64_t)map->symbols.count * sizeof symbol,
                             source->options->max_memory, error);
}

/* Of those at one address the last is used: code before data, and a JIT's latest entry. */
static int by_start(const void *symbols, uint32_t a, uint32_t b) {
    const reel_symbol *first = (const reel_symbol *)symbols + a;
    const reel_symbol *second = (const reel_symbol *)symbols + b;
    int order = REEL_ORDER(first->start, second->start);
    return order ? order : REEL_ORDER(first->name_length != 0, second->name_length != 0);
}

static reel_status read_map(reel_symbol_map *map, reel_scanner *scanner, const reel_source *source,
                            reel_error *error) {
    REEL_TRY(reel_input_decompress(&scanner->input, error));
    REEL_TRY(reel_input_normalise_text(&scanner->input, error));
    while (!reel_scanner_ended(scanner)) {
        REEL_TRY(reel_scanner_feed(scanner, error));
        for (reel_string line; reel_scan_line(scanner, &line);)
            REEL_TRY(add_line(map, scanner, source, line, error));
    }
    if (!map->names.length)
        return reel_fail(error, REEL_ERROR_UNSUPPORTED,
                         "it names no code; --symbols takes the output of nm, or a perf map");
    if (scanner->skipped)
        reel_source_warn(
            source, "skipped %" PRIu64 " unreadable line%s of %.400s, from line %" PRIu64,
            scanner->skipped, scanner->skipped == 1 ? "" : "s", map->path, scanner->first_skipped);
    return reel_sort_ids(map->order.items, map->order.count, by_start, map->symbols.items)
               ? REEL_OK
               : reel_fail_memory(error);
}

reel_status reel_symbol_map_load(reel_symbol_map *map, const reel_source *source,
                                 reel_error *error) {
    const char *path = map->path = reel_source_setting(source, "symbols");
    if (!path || !source->statistics)
        return REEL_OK;
    reel_scanner scanner = {.input = reel_input_open(path, error)};
    reel_status status = scanner.input ? read_map(map, &scanner, source, error) : error->code;
    reel_input_close(scanner.input);
    return reel_prefix_error(error, status, path);
}

void reel_symbol_map_free(reel_symbol_map *map) {
    free(map->symbols.items);
    free(map->order.items);
    free(map->names.data);
}

/* Small addresses are offsets in a module, and nm's output does not say in which. It is not taken
 * for that of a system library, unless the map's own name says so. */
static bool may_describe(const reel_symbol_map *map, reel_string module, uint64_t address) {
    reel_string library = reel_module_file(module);
    if (address > UINT32_MAX || !reel_find(library, ".so") ||
        !(reel_starts_with(module, "/lib") || reel_starts_with(module, "/usr/lib")))
        return true;
    reel_string own_name = reel_basename(reel_text(map->path));
    return reel_compare(reel_take_until(&library, '.'), reel_take_until(&own_name, '.')) == 0;
}

static bool look_up(reel_symbol_map *map, reel_string module, uint64_t address, reel_string *name,
                    uint32_t *offset) {
    size_t after = 0; /* the first symbol that starts past the address */
    for (size_t end = map->order.count; after < end;) {
        size_t middle = after + (end - after) / 2;
        if (map->symbols.items[map->order.items[middle]].start <= address)
            after = middle + 1;
        else
            end = middle;
    }
    if (!after || !may_describe(map, module, address))
        return false;
    const reel_symbol *symbol = &map->symbols.items[map->order.items[after - 1]];
    uint64_t distance = address - symbol->start;
    uint64_t reach = after < map->order.count ? UINT32_MAX : LAST_SYMBOL_BYTES;
    if (!symbol->name_length || distance > UINT32_MAX ||
        distance >= (symbol->size ? symbol->size : reach))
        return false;
    *name = (reel_string){map->names.data + symbol->name_at, symbol->name_length};
    *offset = (uint32_t)distance;
    map->was_used = true;
    return true;
}

/* In call chains perf prints offsets in the file, which a program that is not position-independent
 * has at this address. */
bool reel_resolve_address(reel_symbol_map *map, reel_string module, uint64_t address,
                          reel_string *name, uint32_t *offset) {
    const uint64_t fixed_base = 0x400000;
    return look_up(map, module, address, name, offset) ||
           (address < fixed_base && module.length && map->symbols.count &&
            map->symbols.items[map->order.items[0]].start >= fixed_base &&
            look_up(map, module, address + fixed_base, name, offset));
}

void reel_report_unused_map(const reel_symbol_map *map, const reel_source *source) {
    if (map->symbols.count && !map->was_used)
        reel_source_warn(
            source,
            "%.400s names none of its bare addresses; if the program is position-independent, "
            "record with perf record -g, which prints offsets in the file",
            map->path);
}
