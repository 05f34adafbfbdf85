#include "reader/sources/perf/chain.h"

#include "reader/text/words.h"

enum {
    STRIDE = 64,
    PREFETCH_BYTES = 8192,
    MAX_CHAIN_BYTES = 1 << 22
};

typedef char byte_vector __attribute__((vector_size(16)));

static inline bool is_any_set(const byte_vector *mask) {
    uint64_t halves[2];
    memcpy(halves, mask, sizeof halves);
    return halves[0] | halves[1];
}

/* Whether any of STRIDE bytes is a newline that no tab follows. */
static inline bool may_end_chain(const char *bytes) {
    byte_vector found = {0};
    for (size_t at = 0; at < STRIDE; at += sizeof found) {
        byte_vector here;
        byte_vector next;
        memcpy(&here, bytes + at, sizeof here);
        memcpy(&next, bytes + at + 1, sizeof next);
        found |= (byte_vector)((here == '\n') & ~(next == '\t'));
    }
    return is_any_set(&found);
}

/* The length of the lines that start with a tab, or 0 if the window does not show their end. */
static size_t chain_length(reel_string window) {
    size_t at = 0;
    for (; at + STRIDE < window.length && !may_end_chain(window.data + at); at += STRIDE)
        if (at + PREFETCH_BYTES < window.length)
            __builtin_prefetch(window.data + at + PREFETCH_BYTES, 0, 0);
    for (; at + 1 < window.length; at++)
        if (window.data[at] == '\n' && window.data[at + 1] != '\t')
            return at + 1;
    return 0;
}

static bool ends_with_line(reel_string text, reel_string line) {
    if (line.length > text.length)
        return false;
    const char *start = text.data + text.length - line.length;
    return (start == text.data || start[-1] == '\n') && memcmp(start, line.data, line.length) == 0;
}

/* Whether both chains end with the same whole lines, given that their last `same` bytes agree. */
static bool share_lines(reel_string text, reel_string last, size_t same, size_t length) {
    return ends_with_line(reel_slice(text, 0, text.length - same),
                          reel_slice(last, last.length - length, last.length - same));
}

/* Bisects for the number of outer lines that the chain shares with the last. */
static size_t count_shared(const reel_perf_chain *chain, reel_string text) {
    size_t shared = 0;
    for (size_t most = chain->last.length ? chain->links.count : 0; shared < most;) {
        size_t middle = shared + (most - shared + 1) / 2;
        size_t same = shared ? chain->links.items[shared - 1].length : 0;
        if (share_lines(text, chain->last, same, chain->links.items[middle - 1].length))
            shared = middle;
        else
            most = middle - 1;
    }
    return shared;
}

/* Where the last line of a text starts. */
static size_t start_of_last_line(reel_string text) {
    size_t at = text.length;
    for (byte_vector bytes; at >= sizeof bytes; at -= sizeof bytes) {
        memcpy(&bytes, text.data + at - sizeof bytes, sizeof bytes);
        byte_vector newlines = (byte_vector)(bytes == '\n');
        if (is_any_set(&newlines))
            break;
    }
    while (at && text.data[at - 1] != '\n')
        at--;
    return at;
}

/* Takes the last line off `*text`, and moves `*stack` to the callee that it names. */
static bool take_callee(reel_perf_frames *frames, reel_tables *tables, uint32_t command,
                        reel_string *text, uint32_t *stack) {
    text->length -= 1 + (size_t)reel_ends_with(*text, "\r\n");
    if (!REEL_EXTEND(frames->callees, tables->stacks.count))
        return reel_tables_fail(tables, REEL_TABLES_NO_MEMORY);
    reel_perf_callee *callee = &frames->callees.items[*stack];
    reel_string guess = frames->lines.strings.items[callee->line];
    if (callee->line && ends_with_line(*text, guess)) {
        text->length -= guess.length;
        *stack = callee->stack;
        return true;
    }
    reel_string line = reel_after(*text, start_of_last_line(*text));
    text->length -= line.length;
    uint32_t id = reel_perf_learn_line(frames, tables, reel_trim_end(line), command);
    const reel_perf_known_line *known = &frames->known.items[id];
    for (uint32_t i = 0; i < known->count; i++)
        *stack = reel_add_stack(tables, *stack, frames->ids.items[known->first + i]);
    if (known->count && known->commands == (REEL_PERF_IN_OTHERS | REEL_PERF_IN_JAVA))
        *callee = (reel_perf_callee){id, *stack};
    return known->count > 0;
}

bool reel_perf_read_chain(reel_perf_chain *chain, reel_perf_frames *frames, reel_tables *tables,
                          reel_string window, uint32_t command, reel_perf_chain_result *result) {
    if (!reel_starts_with(window, "\t"))
        return false;
    window = reel_first_bytes(window, MAX_CHAIN_BYTES);
    reel_string text = reel_slice(window, 0, chain_length(window));
    reel_string rest = reel_after(window, text.length);
    if (!text.length || !(reel_strip_start(&rest, "\n") || reel_strip_start(&rest, "\r\n")) ||
        !rest.length || reel_is_space(*rest.data))
        return false;
    size_t shared = command == chain->last_command ? count_shared(chain, text) : 0;
    reel_perf_link link = shared ? chain->links.items[shared - 1] : (reel_perf_link){0, 0};
    chain->links.count = shared;
    chain->last.length = 0;
    for (reel_string inner = reel_slice(text, 0, text.length - link.length); inner.length;) {
        if (!take_callee(frames, tables, command, &inner, &link.stack) || tables->failure)
            return false;
        link.length = text.length - inner.length;
        if (!REEL_PUSH(chain->links, link))
            return reel_tables_fail(tables, REEL_TABLES_NO_MEMORY);
    }
    chain->last = text;
    chain->last_command = command;
    *result =
        (reel_perf_chain_result){link.stack, chain->links.count + 1, window.length - rest.length};
    return true;
}

void reel_perf_chain_free(reel_perf_chain *chain) {
    free(chain->links.items);
}
