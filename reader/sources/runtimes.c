#include "reader/sources/runtimes.h"

#include "format/base/text.h"

/* In any directory. */
static const char *const profiler_files[] = {
    "_sync_coordinator.py", /* CPython's launcher */
};

/* Each may stand after a module or before a suffix, but not inside a longer word. */
static const char *const gc_names[] = {
    "<GC>",                /* CPython's sampler */
    "gc_collect",          /* CPython's own functions, such as gc_collect_main */
    ":GC:",                /* Austin */
    "(garbage collector)", /* V8 */
};

bool reel_is_profiler_frame(const reel_tables *tables, uint32_t frame) {
    reel_string file = reel_file_of(tables, frame);
    for (size_t i = 0; i < REEL_COUNT(profiler_files); i++) {
        if (!reel_ends_with(file, profiler_files[i]))
            continue;
        size_t start = file.length - strlen(profiler_files[i]);
        if (!start || file.data[start - 1] == '/' || file.data[start - 1] == '\\')
            return true;
    }
    return false;
}

static bool is_alphanumeric(char letter) {
    return (letter >= '0' && letter <= '9') || ((letter | 0x20) >= 'a' && (letter | 0x20) <= 'z');
}

static bool has_word(reel_string name, const char *word) {
    const char *found = reel_find(name, word);
    if (!found)
        return false;
    size_t start = (size_t)(found - name.data);
    size_t end = start + strlen(word);
    bool joins_before = start && (is_alphanumeric(found[-1]) || found[-1] == '_');
    bool joins_after = end < name.length && is_alphanumeric(name.data[end]);
    bool is_in_scope = word[0] == ':' && start; /* as in Heap::GC::run */
    return !joins_before && !joins_after && !is_in_scope;
}

bool reel_is_gc_frame(const reel_tables *tables, uint32_t frame) {
    reel_string name = reel_name_of(tables, frame);
    for (size_t i = 0; i < REEL_COUNT(gc_names); i++)
        if (has_word(name, gc_names[i]))
            return true;
    return false;
}
