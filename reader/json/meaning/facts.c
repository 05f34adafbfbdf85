#include "reader/json/meaning/facts.h"

#include "reader/text/words.h"

/* In 1995, and 25 years of uptime. */
#define EARLIEST_DATE_NS INT64_C(800000000000000000)

void reel_describe_span(reel_info *info, int64_t start_ns, int64_t end_ns) {
    info->start_ns = start_ns;
    info->known |= REEL_KNOWN_START;
    if (start_ns >= EARLIEST_DATE_NS) {
        info->clock = REEL_CLOCK_UNIX;
        info->unix_start_ns = start_ns;
    }
    if (end_ns > start_ns) {
        info->duration_seconds = (double)((uint64_t)end_ns - (uint64_t)start_ns) / 1e9;
        info->known |= REEL_KNOWN_DURATION;
    }
}

uint32_t reel_add_buffer(reel_tables *tables, const reel_buffer *text) {
    return text->failed ? reel_tables_fail(tables, REEL_TABLES_NO_MEMORY)
                        : reel_add_string(tables, reel_buffer_text(text));
}

uint32_t reel_add_path(reel_tables *tables, uint32_t url, reel_buffer *scratch) {
    reel_string text = tables->strings.items[url];
    if (!reel_starts_with(text, "file:///"))
        return url;
    bool has_drive = text.length > 9 && text.data[9] == ':';
    scratch->length = 0;
    for (size_t at = has_drive ? 8 : 7; at < text.length; at++) {
        uint64_t byte = (uint8_t)text.data[at];
        if (byte == '%' && at + 2 < text.length) {
            bool is_escape = reel_parse_hex(reel_slice(text, at + 1, at + 3), &byte);
            byte = is_escape ? byte : '%';
            at += is_escape ? 2 : 0;
        }
        reel_put_byte(scratch, (uint8_t)byte);
    }
    return reel_add_buffer(tables, scratch);
}

reel_frame reel_describe_frame(reel_tables *tables, const reel_function *function, int64_t line,
                               uint8_t kind) {
    reel_string file = tables->strings.items[function->file];
    reel_frame frame = {.function = reel_add_function(tables, function),
                        .kind = reel_equals(file, "~")      ? REEL_KIND_SYNTHETIC
                                : reel_is_python_file(file) ? REEL_KIND_INTERPRETED
                                                            : kind};
    if (line > 0 && line <= INT32_MAX) {
        frame.line = frame.end_line = (int32_t)line;
        frame.flags = REEL_FRAME_HAS_LINE;
    }
    return frame;
}

/* Removes `before` and a number from the end of the text. */
static bool strip_number(reel_string *text, const char *before, uint64_t *number) {
    reel_string rest = *text;
    while (rest.length && reel_is_digit(rest.data[rest.length - 1]))
        rest.length--;
    reel_string digits = reel_after(*text, rest.length);
    if (!reel_strip_end(&rest, before) || !reel_parse_unsigned(digits, number))
        return false;
    *text = rest;
    return true;
}

reel_thread reel_parse_own_thread(reel_tables *tables, reel_string name) {
    reel_thread thread = {0};
    uint64_t number = 0;
    if (strip_number(&name, ", input ", &number) && number && number <= REEL_MAX_THREADS)
        thread.origin = (uint32_t)number - 1;
    if (strip_number(&name, ", interpreter ", &number))
        thread.interpreter = (uint32_t)number;
    reel_string rest = name;
    if (reel_strip_end(&rest, ")") && strip_number(&rest, " (tid ", &thread.tid)) {
        thread.flags = REEL_THREAD_HAS_TID;
        name = rest;
    } else if (reel_strip_start(&rest, "Thread ") && reel_parse_unsigned(rest, &thread.tid)) {
        thread.flags = REEL_THREAD_HAS_TID;
        name.length = 0;
    } else if (reel_strip_start(&rest, "Process ") && reel_parse_unsigned(rest, &number)) {
        thread = (reel_thread){
            .pid = (uint32_t)number, .origin = thread.origin, .flags = REEL_THREAD_HAS_PID};
        name.length = 0;
    } else if (reel_equals(name, "All threads")) {
        name.length = 0;
    }
    thread.name = reel_add_string(tables, name);
    return thread;
}

uint32_t reel_add_listed_thread(reel_tables *tables, reel_thread thread, size_t number) {
    size_t known = tables->threads.count;
    uint32_t id = reel_add_thread(tables, &thread);
    if (id >= known || thread.flags & REEL_THREAD_HAS_TID || number == 1)
        return id;
    reel_buffer name = {0};
    reel_put_string(&name, tables->strings.items[thread.name]);
    reel_put_text(&name, thread.name ? " #" : "#");
    reel_put_unsigned(&name, number);
    thread.name = reel_add_buffer(tables, &name);
    free(name.data);
    return reel_add_thread(tables, &thread);
}
