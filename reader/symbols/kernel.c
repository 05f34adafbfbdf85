#include "reader/symbols/kernel.h"

#include <stdio.h>

#include "format/io/cursor.h"
#include "format/system/reading.h"
#include "reader/symbols/native.h"
#include "reader/text/words.h"

enum {
    NOTE_BUILD_ID = 3,
    MAX_MODULE_NAME_BYTES = 64,
    MOST_LINES_OF_DATA = 64, /* between a function and an address in it */
    FIRST_LINES_BYTES = 1 << 15,
    PAGE_BYTES = 1 << 12
};

static reel_input *open_list(reel_kernel *kernel, const char *path) {
    int fd = reel_open_regular(path);
    reel_input *input = fd < 0 ? NULL : reel_input_open_fd(fd, 0, NULL);
    kernel->failed |= fd >= 0 && !input;
    return input;
}

/* One that cannot be read is dropped. */
static void read_list(reel_kernel *kernel, reel_input **list, size_t bytes) {
    reel_status status = *list ? reel_input_fill(*list, bytes, NULL) : REEL_OK;
    kernel->failed |= status == REEL_ERROR_MEMORY;
    if (status != REEL_OK) {
        reel_input_close(*list);
        *list = NULL;
    }
}

/* Whether a file of ELF notes from sysfs has this build id. */
static bool has_build_id(const char *path, const char *build_id) {
    char notes[1024];
    int fd = reel_open_regular(path);
    reel_cursor cursor =
        reel_cursor_over(notes, fd < 0 ? 0 : reel_read_start(fd, notes, sizeof notes));
    reel_close_descriptor(fd);
    bool is_big_endian = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__;
    while (reel_cursor_left(&cursor)) {
        uint64_t name_length = reel_take_fixed(&cursor, 4, is_big_endian);
        uint64_t length = reel_take_fixed(&cursor, 4, is_big_endian);
        uint64_t type = reel_take_fixed(&cursor, 4, is_big_endian);
        reel_string name = reel_take_bytes(&cursor, (name_length + 3) / 4 * 4);
        char own[REEL_BUILD_ID_TEXT_BYTES];
        reel_spell_build_id(reel_take_bytes(&cursor, length), own);
        (void)reel_take_bytes(&cursor, -length % 4);
        if (type == NOTE_BUILD_ID && reel_starts_with(name, "GNU"))
            return reel_same_build(build_id, own);
    }
    return false;
}

/* A line is "ADDRESS TYPE NAME", and for a module's a tab and "[MODULE]". The symbol has a name
 * only if it is code. Returns whether it is of the kernel itself. */
static bool parse_line(reel_string text, reel_symbol *symbol) {
    reel_string tag = reel_take_until(&text, '\n');
    reel_string line = reel_take_until(&tag, '\t');
    *symbol = (reel_symbol){0};
    if (reel_parse_hex(reel_take_until(&line, ' '), &symbol->start) && symbol->start &&
        line.length > 2 && line.length <= REEL_MAX_NAME_BYTES &&
        ((*line.data | ' ') == 't' || (*line.data | ' ') == 'w')) {
        symbol->name = line.data + 2;
        symbol->name_length = (uint32_t)line.length - 2;
    }
    return !tag.length;
}

static size_t start_of_line(reel_string text, size_t at) {
    while (at && text.data[at - 1] != '\n')
        at--;
    return at;
}

/* The kernel's own lines come first, by address, so they are searched where they lie: parsing them
 * all takes longer than most profiles. Returns where the first line past that address starts. */
static size_t search_lines(reel_string text, uint64_t address) {
    size_t after = 0;
    for (size_t end = text.length; after < end;) {
        size_t middle = start_of_line(text, after + (end - after) / 2);
        reel_string rest = reel_after(text, middle);
        reel_symbol symbol;
        if (parse_line(reel_take_until(&rest, '\n'), &symbol) && symbol.start <= address)
            after = text.length - rest.length;
        else
            end = middle;
    }
    return after;
}

bool reel_kernel_find(const reel_kernel *kernel, uint64_t address, reel_symbol *symbol) {
    if (!kernel->chosen) {
        const reel_symbol *found = reel_find_symbol(&kernel->module_symbols, address);
        *symbol = found ? *found : (reel_symbol){0};
        return found;
    }
    reel_string text = reel_input_text(kernel->chosen);
    size_t at = search_lines(text, address);
    bool is_last = at == text.length || !parse_line(reel_after(text, at), symbol);
    symbol->name = NULL;
    /* Of several at an address, perf shows the last. */
    for (int lines = 0; at && !symbol->name && lines < MOST_LINES_OF_DATA; lines++) {
        at = start_of_line(text, at - 1);
        (void)parse_line(reel_after(text, at), symbol);
    }
    return symbol->name && address - symbol->start < (is_last ? PAGE_BYTES : UINT32_MAX);
}

static void list_module_symbols(reel_kernel *kernel) {
    reel_string text = reel_input_text(kernel->running);
    reel_symbol_table *table = &kernel->module_symbols;
    for (text = reel_after(text, search_lines(text, UINT64_MAX)); text.length;) {
        reel_symbol symbol;
        (void)parse_line(reel_take_until(&text, '\n'), &symbol);
        symbol.rank = (uint32_t)table->count;
        kernel->failed |= symbol.name && !REEL_PUSH(*table, symbol);
    }
    kernel->failed |= !reel_sort_symbols(table);
}

/* 0 if it is missing or hidden. */
static uint64_t address_of(const reel_input *input, const char *name) {
    char ending[MAX_MODULE_NAME_BYTES];
    reel_string text = input ? reel_input_text(input) : reel_text("");
    const char *found = (size_t)snprintf(ending, sizeof ending, " %s\n", name) < sizeof ending
                            ? reel_find(text, ending)
                            : NULL;
    text = reel_after(text, start_of_line(text, found ? (size_t)(found - text.data) : 0));
    uint64_t address = 0;
    return found && reel_parse_hex(reel_take_until(&text, ' '), &address) ? address : 0;
}

/* The kernel takes some 50 ms to write it all, and its first lines may show that it is another. */
static void read_running(reel_kernel *kernel, size_t bytes) {
    if (!kernel->has_opened_running)
        kernel->running = open_list(kernel, "/proc/kallsyms");
    kernel->has_opened_running = true;
    if (!kernel->running || kernel->running->ended)
        return;
    read_list(kernel, &kernel->running, bytes);
    if (kernel->running && kernel->running->ended)
        list_module_symbols(kernel);
}

static void read_copy(reel_kernel *kernel, const char *build_id) {
    char directory[REEL_MAX_PATH_BYTES];
    char path[REEL_MAX_PATH_BYTES];
    if (strcmp(kernel->copied_build_id, build_id) == 0)
        return;
    reel_input_close(kernel->copy);
    kernel->copy =
        reel_perf_cache_path(directory, build_id) &&
                (size_t)snprintf(path, sizeof path, "%s/kallsyms", directory) < sizeof path
            ? open_list(kernel, path)
            : NULL;
    read_list(kernel, &kernel->copy, SIZE_MAX);
    (void)snprintf(kernel->copied_build_id, sizeof kernel->copied_build_id, "%s", build_id);
}

/* A module is named only while it is loaded at the recorded place. */
static reel_unnamed_reason find_module(reel_kernel *kernel, reel_string path, const char *build_id,
                                       const reel_mapping *mapping) {
    reel_string name = reel_module_file(path);
    (void)(reel_strip_start(&name, "[") && reel_strip_end(&name, "]"));
    name = reel_first_bytes(reel_take_until(&name, '.'), MAX_MODULE_NAME_BYTES);
    char tag[MAX_MODULE_NAME_BYTES + 3];
    char notes[REEL_MAX_PATH_BYTES];
    (void)snprintf(tag, sizeof tag, "[%.*s]", (int)name.length, name.data);
    for (char *dash = tag; (dash = strchr(dash, '-'));)
        *dash = '_';
    (void)snprintf(notes, sizeof notes, "/sys/module/%.*s/notes/.note.gnu.build-id",
                   (int)name.length, tag + 1);
    reel_file_facts facts;
    if (*build_id ? !has_build_id(notes, build_id) : !reel_examine_path(notes, &facts))
        return REEL_UNNAMED_OTHER_KERNEL;
    read_running(kernel, SIZE_MAX);
    const reel_symbol *first =
        reel_find_symbol(&kernel->module_symbols, mapping->start + PAGE_BYTES - 1);
    if (!first || first->start < mapping->start)
        return REEL_UNNAMED_OTHER_KERNEL;
    reel_string text = reel_input_text(kernel->running);
    text = reel_after(text, (size_t)(first->name - text.data) + first->name_length + 1);
    return reel_starts_with(text, tag) ? REEL_NAMED : REEL_UNNAMED_OTHER_KERNEL;
}

const char *reel_kernel_reference(reel_string path) {
    return reel_strip_start(&path, REEL_KERNEL) && path.length ? path.data : "_text";
}

reel_unnamed_reason reel_kernel_choose(reel_kernel *kernel, reel_string path, const char *build_id,
                                       const reel_mapping *mapping, uint64_t *shift) {
    *shift = 0;
    kernel->chosen = NULL;
    if (!reel_starts_with(path, REEL_KERNEL))
        return find_module(kernel, path, build_id, mapping);
    if (mapping->addresses == REEL_ADDRESS_IN_MEMORY && !mapping->offset)
        return REEL_UNNAMED_HIDDEN_KERNEL;
    /* Each boot moves the kernel, by as much as it moves the reference. */
    const char *reference = reel_kernel_reference(path);
    read_copy(kernel, build_id);
    uint64_t address = address_of(kernel->copy, reference);
    kernel->chosen = kernel->copy;
    if (!address) {
        if (*build_id && !has_build_id("/sys/kernel/notes", build_id))
            return REEL_UNNAMED_OTHER_KERNEL;
        read_running(kernel, FIRST_LINES_BYTES);
        address = address_of(kernel->running, reference);
        if (!*build_id && address && address != mapping->offset)
            return REEL_UNNAMED_OTHER_KERNEL;
        read_running(kernel, SIZE_MAX);
        kernel->chosen = kernel->running;
        if (!(address = address_of(kernel->running, reference)))
            return REEL_UNNAMED_HIDDEN_KERNEL;
    }
    *shift = address - mapping->offset;
    /* Without a build id, it must start and end at the very bytes that the running one does. */
    bool is_same = *build_id || (!*shift && mapping->end &&
                                 (mapping->end == address_of(kernel->running, "_etext") ||
                                  mapping->end == address_of(kernel->running, "_edata")));
    return is_same ? REEL_NAMED : REEL_UNNAMED_OTHER_KERNEL;
}

void reel_kernel_free(reel_kernel *kernel) {
    reel_input_close(kernel->running);
    reel_input_close(kernel->copy);
    free(kernel->module_symbols.items);
}
