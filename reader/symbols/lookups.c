#include "reader/symbols/lookups.h"

#include "reader/symbols/native.h"
#include "reader/text/words.h"

#define UNKNOWN_YET UINT32_MAX

static uint32_t add_path(reel_lookups *self, const reel_call *call) {
    reel_buffer *text = &self->text;
    text->length = 0;
    if (call->file && *call->file != '/' && call->directory && *call->directory == '/') {
        reel_put_text(text, call->directory);
        reel_put_char(text, '/');
    }
    reel_put_text(text, call->file ? call->file : "");
    return text->failed ? reel_tables_fail(self->tables, REEL_TABLES_NO_MEMORY)
                        : reel_add_string(self->tables, reel_first_bytes(reel_buffer_text(text),
                                                                         REEL_MAX_NAME_BYTES));
}

static bool note_symbol(reel_lookups *self, uint32_t id) {
    if (!REEL_EXTEND(self->functions, (size_t)id + 1))
        return false;
    if (self->functions.items[id].name)
        return true;
    self->functions.items[id].name = UNKNOWN_YET;
    reel_string symbol = self->tables->strings.items[id];
    if (reel_starts_with(symbol, "_Z") || reel_starts_with(symbol, "__Z"))
        reel_demangler_load_runtime(&self->demangler);
    reel_demangler_ask(&self->demangler, symbol);
    return REEL_PUSH(self->new_symbols, id);
}

/* False when memory runs out. */
static bool find_calls(reel_lookups *self, const reel_bare_frame *bare) {
    reel_calls calls;
    reel_unnamed_reason reason =
        reel_resolve(&self->resolver, self->tables, bare->copy, bare->recorded_ns, &calls);
    if (reason > REEL_UNNAMED_NO_MAPPING)
        return reel_note_unnamed(&self->unnamed, bare->frame,
                                 reel_module_of(self->tables, bare->copy), reason);
    for (size_t i = 0; reason == REEL_NAMED && i < calls.count; i++) {
        const reel_call *call = &calls.calls[i];
        if (!call->symbol.length)
            continue;
        reel_found_call found = {.frame = bare->frame,
                                 .symbol = reel_add_string(self->tables, call->symbol),
                                 .offset = calls.offset,
                                 .line = call->line,
                                 .first_line = call->first_line};
        found.file = add_path(self, call);
        if (!REEL_PUSH(self->found, found) || !note_symbol(self, found.symbol))
            return false;
    }
    return true;
}

static reel_status demangle(reel_lookups *self, reel_error *error) {
    static const char *const programs[] = {"c++filt", "/usr/bin/c++filt"};
    reel_status status = REEL_ERROR_UNSUPPORTED;
    for (size_t i = 0; status == REEL_ERROR_UNSUPPORTED && i < REEL_COUNT(programs); i++)
        status = reel_demangler_answer(&self->demangler, programs[i], error);
    self->lacks_demangler |= status == REEL_ERROR_UNSUPPORTED;
    self->demangler.questions.count = 0;
    return status == REEL_ERROR_UNSUPPORTED ? REEL_OK : status;
}

static reel_function name_function(reel_lookups *self, reel_string symbol) {
    reel_function function = {0};
    if (reel_demangle(&self->demangler, symbol))
        symbol = reel_buffer_text(&self->demangler.text);
    reel_name_by_symbol(self->tables, &function, symbol, &self->text);
    /* Only arguments tell overloads apart. Rust's hash would make a function of each instance. */
    if (!reel_find(symbol, "("))
        function.symbol = 0;
    return function;
}

reel_status reel_look_up(reel_lookups *lookups, reel_error *error) {
    lookups->found.count = lookups->new_symbols.count = 0;
    REEL_TRY(reel_demangler_reset(&lookups->demangler, error));
    for (size_t i = 0; i < lookups->asked.count; i++)
        if (!find_calls(lookups, &lookups->asked.items[i]))
            return reel_fail_memory(error);
    if (reel_resolver_failed(&lookups->resolver))
        return reel_fail_memory(error);
    REEL_TRY(demangle(lookups, error));
    for (size_t i = 0; i < lookups->new_symbols.count; i++) {
        uint32_t id = lookups->new_symbols.items[i];
        lookups->functions.items[id] = name_function(lookups, lookups->tables->strings.items[id]);
    }
    return reel_tables_check(&lookups->demangler.known, error);
}

void reel_lookups_retire(reel_lookups *lookups) {
    lookups->resolver.mapping = 0;
    lookups->functions.count = 0;
    reel_unnamed_retire(&lookups->unnamed);
}

reel_status reel_lookups_report(reel_lookups *lookups, reel_warn_fn warn, void *user,
                                reel_error *error) {
    lookups->text.length = 0;
    reel_describe_unnamed(&lookups->unnamed, &lookups->text);
    if (lookups->text.length)
        reel_warn(warn, user, "%.*s", (int)lookups->text.length, lookups->text.data);
    const char *damaged = reel_damaged_debug_file(lookups->resolver.binaries);
    if (damaged)
        reel_warn(
            warn, user,
            "%s: its debug information is damaged or incomplete, so its frames lack lines and "
            "inlined calls",
            damaged);
    if (lookups->lacks_demangler)
        reel_warn(warn, user,
                  "some names stay mangled; install binutils, whose c++filt reads them");
    if (lookups->resolver.map.path)
        reel_symbol_map_report(&lookups->resolver.map, warn, user);
    return lookups->text.failed ? reel_fail_memory(error) : REEL_OK;
}

void reel_lookups_free(reel_lookups *lookups) {
    reel_resolver_free(&lookups->resolver);
    reel_demangler_free(&lookups->demangler);
    reel_unnamed_free(&lookups->unnamed);
    free(lookups->asked.items);
    free(lookups->found.items);
    free(lookups->functions.items);
    free(lookups->new_symbols.items);
    free(lookups->text.data);
}
