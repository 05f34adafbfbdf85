#include "reader/sources/perf/syntax.h"

#include "format/base/limits.h"
#include "reader/symbols/native.h"
#include "reader/text/words.h"

/* perf pads these numbers, which tells them from others where no word marks them. */
enum {
    TID_WIDTH = 5,
    PERIOD_WIDTH = 10,
    ADDRESS_WIDTH = 16,
    MAX_HEAD_BYTES = 256 /* before the time or event: a command is short */
};

static size_t offset_in(reel_string whole, reel_string part) {
    return (size_t)(part.data - whole.data);
}

static bool parse_time(reel_string word, int64_t *time_ns) {
    return reel_strip_end(&word, ":") && reel_first_of(word, '.') < word.length &&
           reel_parse_decimal(word, 9, time_ns);
}

static bool is_event(reel_string word) {
    return word.length > 1 && word.data[word.length - 1] == ':';
}

static bool parse_period(reel_string word, reel_perf_header *header) {
    uint64_t period = 0;
    if (!reel_parse_unsigned(word, &period) || period > REEL_MAX_MAGNITUDE)
        return false;
    header->period = period;
    header->fields |= REEL_PERF_PERIOD;
    return true;
}

static bool parse_cpu(reel_string word, reel_perf_header *header) {
    if (!reel_strip_start(&word, "[") || !reel_strip_end(&word, "]"))
        return false;
    bool is_known = reel_parse_unsigned(word, &header->cpu) && header->cpu <= INT32_MAX;
    header->fields |= is_known ? REEL_PERF_CPU : 0;
    return is_known || reel_equals(word, "-01");
}

/* "tid" or "pid/tid", where -1 is a task that has exited. */
static bool parse_ids(reel_string word, reel_perf_header *header) {
    bool has_both = reel_first_of(word, '/') < word.length;
    reel_string pid = has_both ? reel_take_until(&word, '/') : reel_text("-1");
    bool has_pid = reel_parse_unsigned(pid, &header->pid) && header->pid <= UINT32_MAX;
    bool has_tid = reel_parse_unsigned(word, &header->tid);
    if (!(has_pid || reel_equals(pid, "-1")) || !(has_tid || reel_equals(word, "-1")))
        return false;
    header->fields |= (has_pid ? REEL_PERF_PID : 0U) | (has_tid ? REEL_PERF_TID : 0U);
    return true;
}

/* Of the last word, with the spaces before it. */
static size_t last_column_width(reel_string text) {
    size_t end = reel_trim_end(text).length;
    (void)reel_take_last_word(&text);
    return end - reel_trim_end(text).length;
}

/* From the right, because the command may hold digits and spaces. */
static void parse_head(reel_string head, reel_perf_header *header) {
    reel_string before = head;
    reel_string word = reel_take_last_word(&before);
    if (reel_consists_of(word, "KUHGgMESp") && reel_trim_end(before).length) /* -F misc */
        word = reel_take_last_word(&before);
    if (parse_cpu(word, header)) {
        head = before;
        word = reel_take_last_word(&before);
    }
    header->command = reel_trim(parse_ids(word, header) ? before : head);
}

static void parse_after_time(reel_string rest, reel_perf_header *header) {
    header->rest = rest;
    reel_string word = reel_take_word(&rest);
    bool is_address = header->rest.length - rest.length > ADDRESS_WIDTH && word.length < 11 &&
                      !is_event(reel_take_word(&(reel_string){rest.data, rest.length}));
    if (!is_address && parse_period(word, header)) {
        header->rest = rest;
        word = reel_take_word(&rest);
    }
    if (is_event(word) && !reel_starts_with(word, "PERF_RECORD_")) {
        header->event = reel_slice(word, 0, word.length - 1);
        header->fields |= REEL_PERF_EVENT;
        header->rest = rest;
    }
}

/* The first or last word that is a padded address, with all that follows; or nothing. */
static reel_string from_padded_address(reel_string text, bool last) {
    reel_string found = reel_after(text, text.length);
    for (reel_string rest = text; rest.length && (last || !found.length);) {
        reel_string from = rest;
        uint64_t address = 0;
        if (reel_parse_hex(reel_take_word(&rest), &address) &&
            from.length - rest.length > ADDRESS_WIDTH)
            found = from;
    }
    return found;
}

/* With no time to start from, the event is the last word with a colon before the frame. */
static void parse_untimed(reel_string line, reel_perf_header *header) {
    reel_string head = reel_slice(line, 0, offset_in(line, from_padded_address(line, false)));
    header->rest = reel_after(line, head.length);
    reel_string rest = head;
    while (rest.length && offset_in(line, rest) < MAX_HEAD_BYTES) {
        reel_string word = reel_take_word(&rest);
        reel_string before = reel_trim_end(reel_slice(line, 0, offset_in(line, word)));
        if (!is_event(word))
            continue;
        head = before;
        header->event = reel_slice(word, 0, word.length - 1);
        header->fields = REEL_PERF_EVENT;
        header->rest = reel_after(line, offset_in(line, rest));
        if (before.length &&
            (reel_is_digit(before.data[before.length - 1]) || reel_ends_with(before, "]")))
            break;
    }
    rest = head;
    if (last_column_width(head) >= PERIOD_WIDTH && parse_period(reel_take_last_word(&rest), header))
        head = rest;
    if (header->fields || last_column_width(head) > TID_WIDTH ||
        reel_consists_of(head, " 0123456789"))
        parse_head(head, header);
    else
        header->command = reel_trim(head);
}

reel_perf_header reel_perf_parse_header(reel_string line) {
    reel_perf_header header = {.event = {"", 0}};
    for (reel_string rest = line; rest.length && offset_in(line, rest) < MAX_HEAD_BYTES;) {
        reel_string word = reel_take_word(&rest);
        if (is_event(word) && parse_time(word, &header.time_ns)) {
            header.fields = REEL_PERF_TIME;
            parse_head(reel_slice(line, 0, offset_in(line, word)), &header);
            parse_after_time(rest, &header);
            return header;
        }
    }
    header.time_ns = 0;
    parse_untimed(line, &header);
    return header;
}

/* A symbol may end in parentheses too: "f (int)" is told from "f (/bin/sh)" by the offset or by
 * what modules look like. */
static bool is_module(reel_string symbol, reel_string inside) {
    return !reel_find(inside, ", ") || reel_starts_with(inside, "/") || reel_find(symbol, "+0x");
}

static void strip_offset(reel_perf_frame *frame) {
    size_t plus = reel_last_of(frame->symbol, '+');
    reel_string digits = reel_after(frame->symbol, plus);
    uint64_t offset = 0;
    if (!reel_strip_start(&digits, "+0x") || !reel_parse_hex(digits, &offset))
        return;
    frame->symbol.length = plus;
    frame->offset = offset <= UINT32_MAX ? (uint32_t)offset : 0; /* old perfs print nonsense */
}

bool reel_perf_parse_frame(reel_string line, reel_perf_frame *frame) {
    *frame = (reel_perf_frame){.module = {"", 0}};
    if (!reel_parse_hex(reel_take_word(&line), &frame->address))
        return false;
    frame->symbol = reel_trim(line);
    reel_string symbol;
    reel_string inside;
    if (reel_split_parenthesis(frame->symbol, &symbol, &inside) && is_module(symbol, inside)) {
        frame->symbol = symbol;
        frame->inlined = reel_equals(inside, "inlined");
        if (!frame->inlined)
            frame->module = inside;
    }
    strip_offset(frame);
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

reel_string reel_perf_trailing_frame(reel_string rest) {
    reel_string padded = from_padded_address(rest, true);
    if (padded.length || !reel_ends_with(rest, ")"))
        return padded;
    uint64_t address = 0;
    reel_string after = rest;
    return reel_parse_hex(reel_take_word(&after), &address) ? rest : padded;
}

reel_string reel_perf_bare_event(reel_string event) {
    size_t end = event.length;
    while (end && event.data[end - 1] != ':' && event.data[end - 1] != '/')
        end--;
    if (end < 2 || !reel_consists_of(reel_after(event, end), "ukhIGHpPSDWebR"))
        return event;
    return reel_slice(event, 0, end - (event.data[end - 1] == ':'));
}

/* Such as "Add" and "faced", which are hexadecimal too. */
static bool is_english(reel_string word) {
    return word.length < 8 && reel_consists_of(word, "abcdefABCDEF");
}

static bool is_sure_header(reel_string line) {
    reel_perf_header header = reel_perf_parse_header(line);
    reel_string frame = reel_perf_trailing_frame(header.rest);
    if (header.fields & REEL_PERF_TIME)
        return frame.length || (header.fields & REEL_PERF_EVENT &&
                                header.fields & ~(unsigned)(REEL_PERF_TIME | REEL_PERF_EVENT));
    /* Any table has wide columns of digits, so a symbol must follow, and there must be more. */
    reel_string address = reel_take_word(&frame);
    frame = reel_trim(frame);
    return !is_english(address) && frame.length > 2 && !reel_is_digit(*frame.data) &&
           (reel_ends_with(frame, ")") || reel_is_space(*line.data));
}

static bool is_sure_frame(reel_string line) {
    reel_perf_frame frame;
    reel_string rest = line;
    return line.length && !is_english(reel_take_word(&rest)) && reel_is_space(*line.data) &&
           reel_perf_parse_frame(line, &frame) &&
           ((frame.module.length && rest.length) ||
            (*line.data == '\t' && line.length - rest.length > ADDRESS_WIDTH));
}

int reel_perf_sniff(reel_string start) {
    size_t sure = 0;
    size_t others = 0;
    bool has_banner = false;
    while (start.length && sure < 64) {
        reel_string line = reel_trim_end(reel_take_until(&start, '\n'));
        if (reel_starts_with(line, "#"))
            has_banner = has_banner || reel_starts_with(line, "# perf version");
        else if (is_sure_frame(line) || is_sure_header(line))
            sure++;
        else
            others += line.length > 0;
    }
    if (sure && sure * 4 >= others)
        return 80;
    return has_banner ? 40 : 0;
}
