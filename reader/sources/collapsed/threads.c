#include "reader/sources/collapsed/threads.h"

#include "reader/text/words.h"

enum {
    /* Of the roots that name one thread. Any more are frames. */
    MAX_ROOTS = 16,
    MAX_ROOT_BYTES = 1 << 14
};

typedef struct {
    reel_thread thread;
    reel_string name;
} thread_root;

static bool parse_pid(reel_string digits, thread_root *root) {
    uint64_t pid = 0;
    if (!reel_parse_unsigned(digits, &pid) || pid > UINT32_MAX)
        return false;
    root->thread.pid = (uint32_t)pid;
    root->thread.flags |= REEL_THREAD_HAS_PID;
    return true;
}

static bool parse_tid(reel_string digits, thread_root *root) {
    bool is_hex = reel_strip_start(&digits, "0x");
    if ((is_hex || !reel_parse_unsigned(digits, &root->thread.tid)) &&
        !reel_parse_hex(digits, &root->thread.tid))
        return false;
    root->thread.flags |= REEL_THREAD_HAS_TID;
    return true;
}

/* Austin's "T123", or "T0:123" with the interpreter first. */
static bool parse_austin_thread(reel_string text, thread_root *root) {
    int32_t interpreter = 0;
    if (reel_first_of(text, ':') < text.length &&
        !reel_parse_line_number(reel_take_until(&text, ':'), &interpreter))
        return false;
    root->thread.interpreter = (uint32_t)interpreter;
    return parse_tid(text, root);
}

/* async-profiler's "[name tid=123]". */
static bool parse_java_thread(reel_string text, thread_root *root) {
    reel_string id = reel_take_last_word(&text);
    root->name = reel_trim(text);
    return reel_strip_start(&id, "tid=") && reel_strip_end(&id, "]") && parse_tid(id, root);
}

bool reel_starts_with_command(reel_string text) {
    return reel_strip_start(&text, "process ") &&
           reel_consists_of(reel_take_until(&text, ':'), "0123456789") &&
           reel_starts_with(text, "\"");
}

/* Adds what one root says to what the roots before it said. */
static bool parse_root(reel_string text, thread_root *root) {
    if (reel_strip_start(&text, "tid:")) /* CPython */
        return parse_tid(text, root);
    if (reel_strip_start(&text, "process ")) /* py-spy: process 123:"command" */
        return parse_pid(reel_take_until(&text, ':'), root) && reel_starts_with(text, "\"");
    if (reel_strip_start(&text, "thread (")) { /* py-spy: thread (123): name */
        reel_string id = reel_take_until(&text, ')');
        root->name = reel_strip_start(&text, ": ") ? text : reel_text("");
        return parse_tid(id, root);
    }
    if (reel_strip_start(&text, "P"))
        return !root->thread.flags && parse_pid(text, root);
    if (reel_strip_start(&text, "T"))
        return root->thread.flags && parse_austin_thread(text, root);
    return reel_strip_start(&text, "[") && parse_java_thread(text, root);
}

bool reel_names_thread(reel_string first, reel_string second) {
    thread_root root = {0};
    return parse_root(first, &root) && (*first.data != 'P' || parse_root(second, &root));
}

static bool has_room_for_root(reel_string roots) {
    if (roots.length > MAX_ROOT_BYTES)
        return false;
    for (size_t count = 1; count < MAX_ROOTS; count++)
        (void)reel_take_until(&roots, ';');
    return !roots.length;
}

/* py-spy escapes nothing in a command, so a ';' in it has split it. It may hold quotes too. */
static bool continues_command(reel_string roots, reel_string text) {
    size_t semicolon = reel_last_of(roots, ';');
    reel_string last = semicolon < roots.length ? reel_after(roots, semicolon + 1) : roots;
    if (roots.length > MAX_ROOT_BYTES || !reel_starts_with_command(last))
        return false;
    size_t quotes = 0;
    for (size_t at = 0; at < last.length; at++)
        quotes += last.data[at] == '"';
    reel_string head;
    reel_string place;
    bool is_frame =
        reel_split_parenthesis(text, &head, &place) && !reel_starts_with(text, " ") &&
        (reel_find(place, ".py") || reel_find(place, ".so") || reel_starts_with(place, "<"));
    return (quotes % 2 || !reel_ends_with(last, "\"")) && !is_frame &&
           !parse_root(text, &(thread_root){0});
}

static uint32_t add_spelling(reel_tables *tables, reel_string before, const char *joint,
                             reel_string text, reel_buffer *scratch) {
    scratch->length = 0;
    reel_put_string(scratch, before);
    reel_put_text(scratch, before.length ? joint : "");
    reel_put_string(scratch, text);
    return scratch->failed ? reel_tables_fail(tables, REEL_TABLES_NO_MEMORY)
                           : reel_add_string(tables, reel_buffer_text(scratch));
}

bool reel_step_into_thread(reel_tables *tables, uint32_t *thread, reel_string text,
                           reel_buffer *scratch) {
    thread_root root = {tables->threads.items[*thread], {"", 0}};
    reel_string before = tables->strings.items[root.thread.spelling];
    if (root.thread.flags & REEL_THREAD_HAS_TID)
        return false;
    if (continues_command(before, text)) {
        root.thread.spelling = add_spelling(tables, before, ":", text, scratch);
    } else if (has_room_for_root(before) && parse_root(text, &root)) {
        root.thread.name = reel_add_string(tables, root.name);
        if (before.length || !reel_starts_with(text, "tid:") ||
            !reel_is_plain_number(reel_after(text, 4)))
            root.thread.spelling = add_spelling(tables, before, ";", text, scratch);
    } else {
        return false;
    }
    *thread = reel_add_thread(tables, &root.thread);
    return true;
}
