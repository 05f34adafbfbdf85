/* From V8's call frames to ours. */
#include "reader/sources/v8/file.h"
#include "reader/text/words.h"

static uint32_t add_scratch(v8_file *file, reel_tables *tables) {
    return file->scratch.failed ? reel_tables_fail(tables, REEL_TABLES_NO_MEMORY)
                                : reel_add_string(tables, reel_buffer_text(&file->scratch));
}

/* A file: URL becomes its path, so that the source can be found. */
static uint32_t add_path(v8_file *file, reel_tables *tables, uint32_t url) {
    reel_string text = tables->strings.items[url];
    if (!reel_starts_with(text, "file:///"))
        return url;
    bool has_drive = text.length > 9 && text.data[9] == ':';
    file->scratch.length = 0;
    for (size_t at = has_drive ? 8 : 7; at < text.length; at++) {
        uint64_t byte = (uint8_t)text.data[at];
        if (byte == '%' && at + 2 < text.length) {
            bool is_escape = reel_parse_hex(reel_slice(text, at + 1, at + 3), &byte);
            byte = is_escape ? byte : '%';
            at += is_escape ? 2 : 0;
        }
        reel_put_byte(&file->scratch, (uint8_t)byte);
    }
    return add_scratch(file, tables);
}

static uint32_t find_path(v8_file *file, reel_tables *tables, uint32_t url) {
    if (!REEL_EXTEND(file->paths, (size_t)url + 1))
        return reel_tables_fail(tables, REEL_TABLES_NO_MEMORY);
    if (!file->paths.items[url])
        file->paths.items[url] = add_path(file, tables, url) + 1;
    return file->paths.items[url] - 1;
}

/* Reports go by name and file, so a name must tell a file's anonymous functions apart. */
static uint32_t add_anonymous(v8_file *file, reel_tables *tables, const reel_function *function) {
    reel_buffer *name = &file->scratch;
    name->length = 0;
    reel_put_text(name, "(anonymous");
    if (function->file) {
        reel_put_char(name, ' ');
        reel_put_string(name, reel_basename(tables->strings.items[function->file]));
        reel_put_char(name, ':');
        reel_put_integer(name, function->first_line);
    }
    reel_put_char(name, ')');
    return add_scratch(file, tables);
}

uint32_t reel_v8_add_frame(v8_file *file, reel_tables *tables) {
    const v8_draft *draft = &file->draft;
    reel_string name = tables->strings.items[draft->name];
    if (!draft->url && reel_equals(name, "(root)"))
        return 0;
    int64_t line = draft->line_from_zero >= 0 ? draft->line_from_zero + 1 : draft->line_from_one;
    reel_function function = {.name = draft->name,
                              .file = find_path(file, tables, draft->url),
                              .first_line = line > 0 && line <= INT32_MAX ? (int32_t)line : 0};
    if (!function.name)
        function.name = add_anonymous(file, tables, &function);
    reel_frame frame = {.function = reel_add_function(tables, &function),
                        .line = function.first_line,
                        .end_line = function.first_line,
                        .flags = function.first_line ? REEL_FRAME_HAS_LINE : 0};
    /* V8 does not say which of its tiers ran a script. Its own states are in parentheses. */
    frame.kind = function.file || frame.line   ? REEL_KIND_JIT
                 : reel_starts_with(name, "(") ? REEL_KIND_SYNTHETIC
                                               : REEL_KIND_NATIVE;
    return reel_add_frame(tables, &frame);
}
