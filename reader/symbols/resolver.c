#include "reader/symbols/resolver.h"

#include "format/system/library.h"
#include "reader/symbols/native.h"
#include "reader/text/words.h"

static reel_status check_settings(const reel_pair *settings, reel_error *error) {
    reel_file_facts facts;
    const char *reason = NULL;
    for (const reel_pair *pair = settings; pair && pair->key; pair++)
        if (strcmp(pair->key, "debug-dir") == 0 &&
            !(pair->value && reel_examine_path(pair->value, &facts)))
            return reel_fail(error, REEL_ERROR_IO, "--debug-dir: there is no directory '%s'",
                             pair->value ? pair->value : "");
    if (!reel_pair_value(settings, "debuginfod"))
        return REEL_OK;
    const char *servers = getenv("DEBUGINFOD_URLS");
    if (!servers || !*servers)
        return reel_fail(error, REEL_ERROR_ARGUMENT,
                         "--debuginfod needs servers in DEBUGINFOD_URLS");
    return reel_library_open(REEL_DEBUGINFOD_LIBRARY, &reason)
               ? REEL_OK
               : reel_fail(error, REEL_ERROR_UNSUPPORTED, "--debuginfod needs elfutils' client: %s",
                           reason);
}

reel_status reel_resolver_start(reel_resolver *resolver, const reel_reader_options *options,
                                reel_error *error) {
    const char *path = reel_pair_value(options->settings, "symbols");
    REEL_TRY(check_settings(options->settings, error));
    if (!(resolver->binaries = reel_binaries_create(options->settings)))
        return reel_fail_memory(error);
    return path ? reel_symbol_map_load(&resolver->map, path, options, error) : REEL_OK;
}

void reel_resolver_free(reel_resolver *resolver) {
    reel_binaries_free(resolver->binaries);
    reel_kernel_free(&resolver->kernel);
    reel_symbol_map_free(&resolver->map);
}

bool reel_resolver_failed(const reel_resolver *resolver) {
    return reel_binaries_failed(resolver->binaries) || resolver->kernel.failed ||
           resolver->map.module.failed;
}

bool reel_lacks_name(const reel_tables *tables, uint32_t frame) {
    const reel_function *function = reel_function_of(tables, frame);
    reel_string name = tables->strings.items[function->name];
    uint64_t address = 0;
    return reel_equals(tables->strings.items[function->symbol], REEL_UNKNOWN_SYMBOL) ||
           reel_equals(name, REEL_UNKNOWN_SYMBOL) || reel_parse_address_name(name, &address) ||
           (reel_parse_hex(name, &address) && address == tables->frames.items[frame].address);
}

reel_string reel_module_of(const reel_tables *tables, uint32_t frame) {
    reel_string module = tables->strings.items[reel_function_of(tables, frame)->module];
    reel_string name = reel_name_of(tables, frame);
    if (module.length || !reel_ends_with(name, ">]") || !reel_strip_start(&name, "["))
        return module;
    (void)reel_take_last_word(&name); /* of "[module <address>]" */
    name = reel_trim(name);
    return reel_equals(name, "unknown") ? module : name;
}

int64_t reel_recorded_by(const reel_info *capture) {
    reel_file_facts input;
    double end_ns = (double)capture->unix_start_ns + capture->duration_seconds * 1e9;
    if (capture->unix_start_ns)
        return end_ns < (double)REEL_MAX_MAGNITUDE ? (int64_t)end_ns : INT64_MAX;
    return capture->path && reel_examine_path(capture->path, &input) ? input.modified_ns
                                                                     : INT64_MAX;
}

static bool is_older(const char *path, int64_t time_ns) {
    reel_file_facts file;
    return !reel_examine_path(path, &file) || file.modified_ns <= time_ns;
}

static reel_unnamed_reason choose_kernel(reel_resolver *resolver, const reel_mapping *mapping,
                                         reel_string path, const char *build_id) {
    resolver->is_shifted = true;
    bool has_reference = mapping->addresses == REEL_ADDRESS_IN_IMAGE || mapping->offset;
    if (*build_id && has_reference && reel_starts_with(path, REEL_KERNEL)) {
        resolver->binary = reel_find_binary(resolver->binaries, "", build_id); /* a vmlinux */
        uint64_t reference = resolver->binary
                                 ? reel_binary_symbol(resolver->binary, reel_kernel_reference(path))
                                 : 0;
        resolver->shift = reference - mapping->offset;
        if (reference)
            return REEL_NAMED;
    }
    resolver->binary = NULL;
    return reel_kernel_choose(&resolver->kernel, path, build_id, mapping, &resolver->shift);
}

static reel_unnamed_reason choose(reel_resolver *resolver, const reel_tables *tables,
                                  const reel_mapping *mapping, int64_t recorded_ns) {
    reel_string path = tables->strings.items[mapping->path];
    const char *build_id = tables->strings.items[mapping->build_id].data;
    uint8_t kind = reel_kind_of_code(path, mapping->start);
    resolver->binary = NULL;
    resolver->is_shifted = false;
    if (kind == REEL_KIND_JIT && !*build_id)
        return REEL_UNNAMED_NO_PERF_MAP;
    if (!mapping->addresses || (!path.length && !*build_id))
        return REEL_UNNAMED_NO_MAPPING;
    if (kind == REEL_KIND_KERNEL)
        return choose_kernel(resolver, mapping, path, build_id);
    /* Without a build id, only a mapping's size and a file's age can vouch for the file. perf.data
     * has a build id wherever its source could vouch for one. */
    if (!*build_id && (mapping->addresses != REEL_ADDRESS_IN_MEMORY ||
                       !reel_starts_with(path, "/") || !is_older(path.data, recorded_ns)))
        return REEL_UNNAMED_UNVERIFIED;
    resolver->binary = reel_find_binary(resolver->binaries, path.data, build_id);
    return resolver->binary ? REEL_NAMED : REEL_UNNAMED_NOT_FOUND;
}

static reel_unnamed_reason give(const reel_symbol *symbol, reel_calls *calls) {
    calls->count = 1;
    calls->calls[0] = (reel_call){.symbol = reel_symbol_name(symbol)};
    return REEL_NAMED;
}

static reel_unnamed_reason look_up(reel_resolver *resolver, const reel_mapping *mapping,
                                   uint64_t address, reel_calls *calls) {
    reel_unnamed_reason reason = resolver->reason;
    if (resolver->is_shifted)
        address += resolver->shift;
    else if (reason == REEL_NAMED)
        reason = reel_binary_address(resolver->binary, mapping, &address);
    if (reason != REEL_NAMED)
        return reason;
    if (resolver->binary)
        return reel_binary_calls(resolver->binary, address, calls);
    reel_symbol symbol;
    if (!reel_kernel_find(&resolver->kernel, address, &symbol))
        return REEL_UNNAMED_STRIPPED;
    calls->offset = (uint32_t)(address - symbol.start);
    return give(&symbol, calls);
}

reel_unnamed_reason reel_resolve(reel_resolver *resolver, const reel_tables *tables, uint32_t frame,
                                 int64_t recorded_ns, reel_calls *calls) {
    uint32_t id = reel_mapping_id_of(tables, frame);
    const reel_mapping *mapping = &tables->mappings.items[id];
    uint64_t address = tables->frames.items[frame].address;
    if (id != resolver->mapping || !id)
        resolver->reason = choose(resolver, tables, mapping, recorded_ns);
    resolver->mapping = id;
    reel_unnamed_reason reason = look_up(resolver, mapping, address, calls);
    if (reason == REEL_NAMED || !resolver->map.path)
        return reason;
    reel_string module = reel_module_of(tables, frame);
    reel_binary *binary = resolver->binary;
    if (!mapping->addresses && reel_starts_with(module, "/") &&
        reel_symbol_map_describes(&resolver->map, module))
        binary = reel_find_binary(resolver->binaries, module.data, "");
    reel_string path = tables->strings.items[mapping->path];
    bool is_movable_kernel = reel_starts_with(path, REEL_KERNEL) &&
                             (mapping->offset || mapping->addresses == REEL_ADDRESS_IN_IMAGE);
    const reel_symbol *symbol =
        is_movable_kernel
            ? reel_symbol_map_find_in_kernel(&resolver->map, reel_kernel_reference(path), mapping,
                                             address, &calls->offset)
            : reel_symbol_map_find(&resolver->map, module, mapping, binary, address,
                                   &calls->offset);
    return symbol ? give(symbol, calls) : reason;
}
