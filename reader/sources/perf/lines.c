#include "reader/sources/perf/lines.h"

#include "reader/symbols/native.h"
#include "reader/text/words.h"

#define HEX_DIGITS "0123456789abcdef"

static size_t offset_in(reel_string whole, reel_string part) {
    return (size_t)(part.data - whole.data);
}

static bool is_hex(reel_string word) {
    uint64_t value = 0;
    return reel_parse_hex(word, &value);
}

/* ---- The fields that may follow a frame ---- */

static bool is_page_size(reel_string word) {
    return reel_equals(word, "N/A") ||
           (word.length > 1 && word.length < 6 && strchr("BKMGT", word.data[word.length - 1]) &&
            reel_consists_of(reel_slice(word, 0, word.length - 1), "0123456789"));
}

/* "AX:0x2face" */
static bool is_register(reel_string word) {
    reel_string name = reel_take_until(&word, ':');
    return name.length < 12 && reel_strip_start(&word, "0x") && is_hex(word);
}

/* "from/to/P/-/-/12", and more in newer versions. */
static bool is_branch(reel_string word) {
    for (; word.length > 6; word = reel_after(word, 1))
        if (word.data[0] == '/' && strchr("X-", word.data[1]) && word.data[2] == '/' &&
            strchr("A-", word.data[3]) && word.data[4] == '/' && reel_is_digit(word.data[5]))
            return true;
    return word.length == 6 && reel_starts_with(word, "/-/-/");
}

/* Whether a word, which `rest` follows, starts one of them. */
static bool starts_trailer(reel_string word, reel_string rest) {
    return reel_starts_with(word, "ABI:") || reel_equals(word, "ilen:") ||
           reel_equals(word, "insn:") || reel_equals(word, "IPC:") || is_register(word) ||
           (reel_equals(word, "=>") && is_hex(reel_take_word(&rest))) ||
           (reel_first_of(word, '/') < word.length && is_branch(word));
}

/* ---- Frames ---- */

static bool ends_word(reel_string text, size_t at) {
    return at == text.length || reel_is_space(text.data[at]);
}

/* Where the parenthesis that `text` starts with is closed at the end of a word, or 0. */
static size_t parenthesis_length(reel_string text) {
    size_t last = 0;
    for (size_t at = 0, depth = 0; at < text.length; at++) {
        depth += text.data[at] == '(';
        if (text.data[at] != ')')
            continue;
        last = ends_word(text, at + 1) ? at + 1 : last;
        if (!--depth)
            break;
    }
    return last;
}

/* The end of the first "+0x1f" and any module after it, or else of the first module, or 0. */
static size_t marked_end(reel_string text) {
    for (reel_string rest = text; rest.length;) {
        (void)reel_take_until(&rest, '+');
        if (!reel_strip_start(&rest, "0x"))
            continue;
        size_t digits = 0;
        while (digits < rest.length && rest.data[digits] && strchr(HEX_DIGITS, rest.data[digits]))
            digits++;
        if (!digits || !ends_word(rest, digits))
            continue;
        rest = reel_after(rest, digits);
        size_t module = reel_starts_with(rest, " (") ? parenthesis_length(rest) : 0;
        return offset_in(text, rest) + module;
    }
    const char *path = reel_find(text, " (/");
    const char *start = path ? path : reel_find(text, " ([");
    size_t at = start ? (size_t)(start - text.data) : text.length;
    size_t module = parenthesis_length(reel_after(text, at));
    return module ? at + module : 0;
}

/* For a symbol that no offset or module ends: only the fields that are known can go. */
static reel_string without_trailer(reel_string frame) {
    reel_string rest = frame;
    (void)reel_take_word(&rest);
    size_t address_end = offset_in(frame, rest);
    while (rest.length) {
        size_t start = offset_in(frame, rest);
        reel_string word = reel_take_word(&rest);
        if (starts_trailer(word, rest) || frame.data[start] == '\t') {
            frame.length = start;
            break;
        }
    }
    for (;;) {
        reel_string before = frame;
        reel_string word = reel_take_last_word(&before);
        before = reel_trim_end(before);
        bool is_column = frame.length - before.length >= REEL_PERF_ADDRESS_WIDTH && is_hex(word);
        if (before.length < address_end || !(is_column || is_page_size(word)))
            return frame;
        frame = before;
    }
}

static reel_string only_frame(reel_string text) {
    size_t end = marked_end(text);
    return end ? reel_slice(text, 0, end) : without_trailer(text);
}

/* A symbol may end in parentheses too: "f (int)" is told from "f (/bin/sh)" by the offset or by
 * what modules look like. */
static bool is_module(reel_string symbol, reel_string inside) {
    return !reel_find(inside, ", ") || reel_starts_with(inside, "/") || reel_find(symbol, "+0x");
}

static bool strip_offset(reel_string *text, uint64_t *offset) {
    size_t plus = reel_last_of(*text, '+');
    reel_string digits = reel_after(*text, plus);
    if (!reel_strip_start(&digits, "+0x") || !reel_parse_hex(digits, offset))
        return false;
    text->length = plus;
    return true;
}

/* False if neither an offset nor a module ends the text, which may then hold more than a frame. */
static bool parse_symbol(reel_string text, reel_perf_frame *frame) {
    frame->symbol = reel_trim(text);
    reel_string symbol;
    reel_string inside;
    uint64_t offset = 0;
    bool has_module =
        reel_split_parenthesis(frame->symbol, &symbol, &inside) && is_module(symbol, inside);
    if (has_module) {
        frame->symbol = symbol;
        frame->inlined = reel_equals(inside, "inlined");
        (void)strip_offset(&inside, &offset); /* -F dsoff */
        if (!frame->inlined)
            frame->module = inside;
    }
    bool has_offset = strip_offset(&frame->symbol, &offset);
    /* Old versions print nonsense. */
    frame->offset = has_offset && offset <= UINT32_MAX ? (uint32_t)offset : 0;
    return has_module || has_offset;
}

bool reel_perf_parse_frame(reel_string line, reel_perf_frame *frame) {
    *frame = (reel_perf_frame){.module = {"", 0}};
    reel_string address = reel_take_word(&line);
    bool is_instruction = address.length == REEL_PERF_ADDRESS_WIDTH && reel_starts_with(line, "\t");
    if (is_instruction || !reel_parse_hex(address, &frame->address))
        return false;
    if (!parse_symbol(line, frame)) {
        reel_string whole = only_frame((reel_string){address.data, address.length + line.length});
        (void)parse_symbol(reel_after(whole, address.length), frame);
    }
    if (!frame->symbol.length)
        frame->symbol = reel_text(REEL_UNKNOWN_SYMBOL);
    return true;
}

bool reel_perf_parse_place(reel_string line, reel_perf_place *place) {
    *place = (reel_perf_place){.file = {"", 0}};
    if (!reel_strip_start(&line, "  ") || !line.length || reel_is_space(*line.data))
        return false;
    place->inlined = reel_strip_end(&line, " (inlined)");
    reel_string head;
    reel_string inside;
    if (reel_split_parenthesis(line, &head, &inside) && reel_starts_with(inside, "discriminator"))
        line = head;
    size_t colon = reel_last_of(line, ':');
    if (colon < line.length && reel_parse_line_number(reel_after(line, colon + 1), &place->line)) {
        if (place->line && !reel_starts_with(line, "??"))
            place->file = reel_slice(line, 0, colon);
        return true;
    }
    /* Where it has no line, perf prints "module[address]", "symbol+offset" or "file:?". */
    return reel_ends_with(line, "]") || reel_ends_with(line, ":?") ||
           reel_consists_of(reel_after(line, reel_last_of(line, '+')), "+0123456789");
}

/* The columns of data addresses and weights come first, so the frame starts at the last one. */
static reel_string from_last_address(reel_string text) {
    reel_string found = reel_after(text, text.length);
    for (reel_string rest = text; rest.length;) {
        reel_string from = rest;
        reel_string word = reel_take_word(&rest);
        if (from.length - rest.length > REEL_PERF_ADDRESS_WIDTH && is_hex(word))
            found = from;
        else if (found.length && starts_trailer(word, rest))
            return reel_slice(found, 0, offset_in(found, from));
    }
    return found;
}

reel_string reel_perf_trailing_frame(reel_string rest) {
    reel_string frame = from_last_address(rest);
    reel_string symbol = frame.length ? frame : rest;
    if (!is_hex(reel_take_word(&symbol)) || reel_starts_with(symbol, " |OP "))
        return reel_after(rest, rest.length);
    /* Where the padding was lost, the frame must show by its end. */
    return frame.length || marked_end(rest) || reel_ends_with(rest, ")")
               ? only_frame(frame.length ? frame : rest)
               : frame;
}

/* What -F brstackinsn prints, after a tab. */
static bool is_disassembly(reel_string line) {
    reel_string rest = reel_after(line, 1);
    reel_string first = reel_take_until(&rest, '\t');
    return (first.length == REEL_PERF_ADDRESS_WIDTH && is_hex(first) && rest.length) ||
           (reel_ends_with(first, ":") && !reel_is_space(*first.data)) ||
           reel_starts_with(first, "cannot ") || reel_starts_with(first, "block ") ||
           reel_starts_with(first, "brstack ") || reel_starts_with(first, "mismatch of LBR");
}

bool reel_perf_is_field_line(reel_string line, bool frames_have_tabs) {
    if (*line.data == '\t')
        return is_disassembly(line);
    reel_string rest = line;
    reel_string word = reel_take_word(&rest);
    /* Not a command such as "dd", which is padded as much where a sample has no call chain. */
    if (frames_have_tabs && line.length - rest.length >= REEL_PERF_ADDRESS_WIDTH && is_hex(word) &&
        (word.length > 4 || reel_is_digit(*word.data) || !rest.length))
        return true;
    bool is_dump = reel_equals(word, "BPF") || (word.length == 5 && reel_ends_with(word, ":") &&
                                                is_hex(reel_slice(word, 0, 4)));
    return *line.data == ' ' &&
           (starts_trailer(word, rest) || is_dump || (line.data[1] != ' ' && is_page_size(word)));
}
