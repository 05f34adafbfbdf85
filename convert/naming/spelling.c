#include "convert/naming/spelling.h"

#include <inttypes.h>

#include "convert/text/escape.h"
#include "convert/tree/profile.h"
#include "format/base/text.h"

/* stackcollapse-perf.pl goes by the module: any in brackets, such as [vdso], but not [unknown]. */
static bool passes_for_kernel(const reel_tables *tables, uint32_t id) {
    reel_string module = tables->strings.items[reel_function_of(tables, id)->module];
    uint8_t kind = tables->frames.items[id].kind;
    if (!reel_starts_with(module, "["))
        return kind == REEL_KIND_KERNEL;
    return kind != REEL_KIND_JIT && !reel_equals(module, "[unknown]");
}

void reel_spell_frame(reel_buffer *out, const reel_tables *tables, uint32_t id,
                      const reel_pair *settings) {
    const reel_frame *frame = &tables->frames.items[id];
    reel_string name = reel_name_of(tables, id);
    reel_string file = reel_file_of(tables, id);
    if (frame->spelling) {
        reel_put_collapsed(out, tables->strings.items[frame->spelling]);
        return;
    }
    if (frame->kind == REEL_KIND_INTERPRETED || (reel_equals(file, "~") && frame->line)) {
        reel_put_collapsed(out, reel_basename(file));
        reel_put_char(out, ':');
        reel_put_collapsed(out, name);
        reel_put_char(out, ':');
        reel_put_integer(out, frame->line);
        return;
    }
    reel_string symbol = tables->strings.items[reel_function_of(tables, id)->symbol];
    if (reel_equals(symbol.length ? symbol : name, "[unknown]") && reel_ends_with(name, "]") &&
        reel_pair_value(settings, "addrs")) {
        reel_put_collapsed(out, reel_slice(name, 0, name.length - 1));
        reel_put_format(out, " <%" PRIx64 ">]", frame->address);
    } else {
        reel_put_collapsed(out, name.length ? name : reel_text("[unknown]"));
    }
    if (reel_pair_value(settings, "kernel") && passes_for_kernel(tables, id))
        reel_put_text(out, "_[k]");
    if (frame->kind == REEL_KIND_JIT && reel_pair_value(settings, "jit"))
        reel_put_text(out, "_[j]");
}

static void spell_command(reel_buffer *out, const reel_thread *thread, reel_string name,
                          const reel_pair *settings) {
    size_t start = out->length;
    reel_put_collapsed(out, name);
    for (size_t at = start; at < out->length; at++)
        if (out->data[at] == ' ')
            out->data[at] = '_';
    bool with_tid = reel_pair_value(settings, "tid");
    if (!with_tid && !reel_pair_value(settings, "pid"))
        return;
    if (thread->flags & REEL_THREAD_HAS_PID)
        reel_put_format(out, "-%" PRIu32, thread->pid);
    else
        reel_put_text(out, "-?");
    if (with_tid)
        reel_put_format(out, "/%" PRIu64, thread->tid);
}

void reel_spell_thread(reel_buffer *out, const reel_tables *tables, uint32_t id,
                       const reel_pair *settings) {
    const reel_thread *thread = &tables->threads.items[id];
    if (thread->spelling) {
        reel_put_printable(out, tables->strings.items[thread->spelling]);
    } else if (thread->name) {
        spell_command(out, thread, tables->strings.items[thread->name], settings);
    } else if (thread->flags & REEL_THREAD_HAS_TID) {
        reel_put_text(out, "tid:");
        reel_put_unsigned(out, thread->tid);
    }
}

bool reel_is_no_stack(const reel_tables *tables, uint32_t stack) {
    const reel_stack *node = reel_node_at(tables, stack);
    return node->depth == 1 && reel_equals(reel_name_of(tables, node->frame), REEL_NO_STACK_NAME);
}

uint32_t reel_add_spelled_frame(reel_tables *tables, const reel_buffer *text) {
    if (text->failed)
        return reel_tables_fail(tables, REEL_TABLES_NO_MEMORY);
    uint32_t name = reel_add_string(tables, reel_buffer_text(text));
    for (uint32_t id = (uint32_t)tables->frames.count; id <= name && !tables->failure; id++) {
        uint32_t function = REEL_DEFINE(tables, functions, (reel_function){.name = id});
        (void)REEL_DEFINE(tables, frames, (reel_frame){.function = function});
    }
    return tables->failure ? 0 : name;
}

uint32_t reel_map_to_spelling(reel_remap *remap, uint32_t frame) {
    reel_profile *profile = remap->context;
    reel_buffer *text = &profile->reducer.scratch;
    if (reel_is_profiler_frame(remap->from, frame))
        return REEL_DROP_FRAME;
    text->length = 0;
    reel_spell_frame(text, remap->from, frame, profile->context->settings);
    return reel_add_spelled_frame(remap->to, text);
}

void reel_put_thread_name(reel_buffer *out, const reel_tables *tables, uint32_t id) {
    const reel_thread *thread = &tables->threads.items[id];
    bool has_tid = thread->flags & REEL_THREAD_HAS_TID;
    uint32_t name = thread->name || has_tid ? thread->name : thread->spelling;
    reel_put_string(out, tables->strings.items[name]);
    if (has_tid)
        reel_put_format(out, name ? " (tid %" PRIu64 ")" : "Thread %" PRIu64, thread->tid);
    else if (!name && thread->flags & REEL_THREAD_HAS_PID)
        reel_put_format(out, "Process %" PRIu32, thread->pid);
    else if (!name)
        reel_put_text(out, "All threads");
    if (thread->interpreter)
        reel_put_format(out, ", interpreter %" PRIu32, thread->interpreter);
    if (thread->origin)
        reel_put_format(out, ", input %" PRIu64, (uint64_t)thread->origin + 1);
}
