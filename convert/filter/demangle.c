#include "convert/filter/demangle.h"

#include "convert/filter/rename.h"
#include "reader/symbols/demangle.h"

typedef struct {
    reel_stage stage;
    const reel_filter_context *context;
    reel_stage_tables own;
    size_t functions_seen; /* of the source's */
    reel_demangler names;
    bool found_any;
} demangle_stage;

static reel_status learn_names(demangle_stage *demangler, const reel_tables *from,
                               reel_error *error) {
    for (; demangler->functions_seen < from->functions.count; demangler->functions_seen++)
        reel_demangler_ask(
            &demangler->names,
            from->strings.items[from->functions.items[demangler->functions_seen].name]);
    reel_status status = reel_demangler_answer(&demangler->names, "c++filt", error);
    return status == REEL_ERROR_UNSUPPORTED
               ? reel_prefix_error(error, status, "--demangle needs the c++filt of GNU binutils")
               : status;
}

static uint32_t demangle_frame(reel_remap *remap, uint32_t id) {
    demangle_stage *demangler = remap->context;
    reel_tables *tables = remap->to;
    reel_buffer *text = &demangler->names.text;
    uint32_t copy = reel_remap_copy_frame(remap, id);
    if (!reel_demangle(&demangler->names, reel_name_of(remap->from, id)))
        return text->failed ? reel_tables_fail(tables, REEL_TABLES_NO_MEMORY) : copy;
    demangler->found_any = true;
    reel_frame frame = tables->frames.items[copy];
    reel_function function = tables->functions.items[frame.function];
    uint32_t mangled = function.name;
    function.name = reel_add_string(tables, reel_buffer_text(text));
    function.symbol = function.symbol ? function.symbol : mangled;
    frame.function = reel_add_function(tables, &function);
    frame.spelling = reel_respell(tables, frame.spelling, mangled, function.name, text);
    return reel_add_mapped_frame(tables, &frame, reel_mapping_id_of(tables, copy));
}

static reel_status demangler_start(reel_stage *stage, reel_demand *demand, reel_error *error) {
    demangle_stage *demangler = (demangle_stage *)stage;
    uint64_t max_memory = demangler->names.known.max_memory =
        demangler->context->options->max_memory;
    demangler->own.remap = (reel_remap){.map_frame = demangle_frame, .context = demangler};
    REEL_TRY(reel_demangler_reset(&demangler->names, error));
    return reel_stage_tables_start(&demangler->own, demand->needs, max_memory, error);
}

static reel_status demangler_next(reel_stage *stage, reel_delivery *delivery, reel_error *error) {
    demangle_stage *demangler = (demangle_stage *)stage;
    const reel_filter_context *context = demangler->context;
    REEL_TRY(reel_pull(stage->before, delivery, error));
    if (!delivery->tables && !demangler->found_any)
        reel_warn(context->options->warn, context->options->user,
                  "%s: --demangle finds no mangled name", context->name);
    if (!delivery->tables)
        return REEL_OK;
    REEL_TRY(learn_names(demangler, delivery->tables, error));
    return reel_stage_tables_carry(&demangler->own, delivery, error);
}

static reel_status demangler_retire(reel_stage *stage, reel_error *error) {
    demangle_stage *demangler = (demangle_stage *)stage;
    demangler->functions_seen = 0;
    REEL_TRY(reel_demangler_reset(&demangler->names, error));
    return reel_stage_tables_retire(&demangler->own, error);
}

static void demangler_destroy(reel_stage *stage) {
    demangle_stage *demangler = (demangle_stage *)stage;
    reel_stage_tables_free(&demangler->own);
    reel_demangler_free(&demangler->names);
}

reel_status reel_add_demangler(const reel_filter_context *context, reel_error *error) {
    static const reel_stage_kind kind = {sizeof(demangle_stage), NULL,
                                         demangler_start,        demangler_next,
                                         demangler_retire,       demangler_destroy};
    demangle_stage *demangler = reel_stages_add(reel_reader_stages(context->reader), &kind, error);
    if (!demangler)
        return error->code;
    demangler->context = context;
    return REEL_OK;
}
