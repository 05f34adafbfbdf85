#include "reader/sources/perf/header.h"

#include "format/base/error.h"
#include "format/base/limits.h"
#include "reader/sources/perf/lines.h"
#include "reader/text/words.h"

/* perf pads these numbers, which tells them from others where no word marks them. */
enum {
    TID_WIDTH = 5,
    WIDE_TID_WIDTH = 7, /* in newer versions */
    PERIOD_WIDTH = 10,
    LATENCY_COMMAND_WIDTH = 8, /* with -L */
    LATENCY_CPU_WIDTH = 3,
    MAX_COMMAND_BYTES = 15,
    TIME_DECIMALS = 6,
    MAX_HEAD_BYTES = 256 /* before the time or event: a command is short */
};

static size_t offset_in(reel_string whole, reel_string part) {
    return (size_t)(part.data - whole.data);
}

static bool parse_time(reel_string word, int64_t *time_ns) {
    if (!reel_strip_end(&word, ":") || reel_first_of(word, '.') == word.length)
        return false;
    if (reel_parse_decimal(word, 9, time_ns))
        return true;
    /* `perf record --off-cpu` gives its totals a time near 2^64, which sorts them last. */
    *time_ns = REEL_PERF_AT_THE_END;
    return reel_starts_with(word, "18446744069.");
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

static bool is_shaped(reel_string word, const char *shape) {
    size_t length = strlen(shape);
    for (size_t at = 0; at < length; at++)
        if (at == word.length ||
            (shape[at] == '0' ? !reel_is_digit(word.data[at]) : word.data[at] != shape[at]))
            return false;
    return true;
}

static void strip_date(reel_string *head, reel_perf_header *header) {
    reel_string before = *head;
    reel_string time = reel_take_last_word(&before);
    reel_string day = reel_take_last_word(&before);
    if (!is_shaped(time, "00:00:00.") || !is_shaped(day, "0000-00-00"))
        return;
    header->date = (reel_string){day.data, (size_t)(time.data - day.data) + time.length};
    header->fields |= REEL_PERF_DATE;
    *head = before;
}

static bool ends_with_sure_id(reel_string head) {
    bool is_padded = last_column_width(head) > TID_WIDTH || reel_consists_of(head, " 0123456789");
    return parse_ids(reel_take_last_word(&head), &(reel_perf_header){0}) && is_padded;
}

/* -L prints the CPU without brackets, so only the columns tell it from a thread's id. */
static bool ends_with_latency_cpu(reel_string head) {
    size_t end = reel_trim_end(head).length;
    reel_string cpu = reel_take_last_word(&head);
    if (cpu.length > LATENCY_CPU_WIDTH || end < LATENCY_CPU_WIDTH ||
        !(reel_consists_of(cpu, "0123456789") || reel_equals(cpu, "-1")))
        return false;
    if (end == LATENCY_CPU_WIDTH)
        return !reel_trim_end(head).length && cpu.length < LATENCY_CPU_WIDTH;
    size_t column = end - LATENCY_CPU_WIDTH - 1; /* where the field before it ends */
    reel_string before = reel_trim_end(head);
    reel_string ids = reel_take_last_word(&head);
    size_t slash = reel_first_of(ids, '/');
    if (before.length == column)
        return ends_with_sure_id(before) ||
               (column == LATENCY_COMMAND_WIDTH && cpu.length < LATENCY_CPU_WIDTH);
    size_t tid_width = column - head.length - slash - 1; /* padded on its right */
    return slash < ids.length && (tid_width == TID_WIDTH || tid_width == WIDE_TID_WIDTH) &&
           parse_ids(ids, &(reel_perf_header){0});
}

static bool strip_cpu(reel_string *head, reel_perf_header *header) {
    reel_string before = *head;
    reel_string word = reel_take_last_word(&before);
    if (ends_with_latency_cpu(*head))
        header->fields |= reel_parse_unsigned(word, &header->cpu) ? REEL_PERF_CPU : 0;
    else if (!parse_cpu(word, header))
        return false;
    *head = before;
    return true;
}

/* The letters for the processor's mode, and for the flags of a side record. */
static void strip_misc(reel_string *head, unsigned absent, reel_perf_header *header) {
    reel_string before = *head;
    reel_string word = reel_take_last_word(&before);
    if (word.length > 3 || !reel_consists_of(word, "KUHGgMESp"))
        return;
    bool is_sure = ends_with_sure_id(before) ||
                   strip_cpu(&(reel_string){before.data, before.length}, &(reel_perf_header){0});
    if (is_sure || !(absent & REEL_PERF_LONE_MISC))
        *head = before;
    header->fields |= is_sure ? 0 : REEL_PERF_LONE_MISC;
}

/* What -F machine_pid,vcpu print for a virtual machine's samples. */
static reel_string without_guest(reel_string head) {
    static const char *const marks[] = {"VM:", "VCPU:"};
    for (size_t i = 0; i < REEL_COUNT(marks) && reel_starts_with(head, "V"); i++) {
        reel_string rest = head;
        if (reel_strip_start(&rest, marks[i]) &&
            reel_consists_of(reel_take_word(&rest), "0123456789"))
            head = reel_trim(rest);
    }
    return head;
}

/* The usual end of a head, which spares asking for the rarer fields: ids too long for a CPU. */
static bool strip_long_ids(reel_string *head, reel_perf_header *header) {
    reel_string before = *head;
    reel_string word = reel_take_last_word(&before);
    if (word.length < TID_WIDTH || !reel_is_digit(*word.data) || !parse_ids(word, header))
        return false;
    *head = before;
    return true;
}

static void strip_any_fields(reel_string *head, unsigned absent, reel_perf_header *header) {
    strip_date(head, header);
    strip_misc(head, absent, header);
    (void)strip_cpu(head, header);
    reel_string before = *head;
    bool is_sure = ends_with_sure_id(*head);
    if ((is_sure || !(absent & REEL_PERF_SHORT_ID)) &&
        parse_ids(reel_take_last_word(&before), header)) {
        header->fields |= is_sure ? 0 : REEL_PERF_SHORT_ID;
        *head = before;
    }
}

/* From the right, because the command may hold digits and spaces. */
static void parse_head(reel_string head, unsigned absent, reel_perf_header *header) {
    reel_string before = reel_trim_end(head);
    if (reel_ends_with(before, "]") && parse_cpu(reel_take_last_word(&before), header) &&
        strip_long_ids(&before, header))
        head = before;
    else if (!strip_long_ids(&head, header))
        strip_any_fields(&head, absent, header);
    header->command = without_guest(reel_trim(head));
}

static void parse_after_time(reel_string rest, reel_perf_header *header) {
    header->rest = rest;
    reel_string word = reel_take_word(&rest);
    bool is_address = header->rest.length - rest.length > REEL_PERF_ADDRESS_WIDTH &&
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

/* The length of what comes before the first column of addresses, or before any later field. */
static size_t head_length(reel_string line) {
    for (reel_string rest = line; rest.length;) {
        size_t start = offset_in(line, rest);
        reel_string word = reel_take_word(&rest);
        size_t end = offset_in(line, rest);
        /* A command without a call chain is padded to the same width, and may be "dd". */
        bool is_wide =
            end - start >= REEL_PERF_ADDRESS_WIDTH + (start || !reel_is_digit(*word.data));
        uint64_t address = 0;
        if ((is_wide && reel_parse_hex(word, &address)) || reel_starts_with(word, "PERF_RECORD_"))
            return start;
    }
    return line.length;
}

/* With no time to start from, the event is the last word with a colon before the frame. */
static void parse_untimed(reel_string line, unsigned absent, reel_perf_header *header) {
    reel_string head = reel_slice(line, 0, head_length(line));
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
    /* With no other field, it is all the less likely that "worker 1" ends in an id. */
    parse_head(head, header->fields ? absent : absent | REEL_PERF_SHORT_ID, header);
}

/* A command such as "job 1.5: io" has what passes for a time, before one as perf prints them. */
static bool is_in_command(reel_string line, reel_string word, reel_string rest) {
    if (word.length - reel_first_of(word, '.') > TIME_DECIMALS + 1 ||
        reel_trim(reel_first_bytes(line, offset_in(line, rest))).length > MAX_COMMAND_BYTES)
        return false;
    int64_t time_ns = 0;
    for (rest = reel_first_bytes(rest, MAX_HEAD_BYTES); rest.length;) {
        word = reel_take_word(&rest);
        if (is_event(word))
            return parse_time(word, &time_ns);
    }
    return false;
}

reel_perf_header reel_perf_parse_header(reel_string line, unsigned absent) {
    reel_perf_header header = {.event = {"", 0}, .date = {"", 0}};
    for (reel_string rest = line; rest.length && offset_in(line, rest) < MAX_HEAD_BYTES;) {
        reel_string word = reel_take_word(&rest);
        if (is_event(word) && parse_time(word, &header.time_ns) &&
            !is_in_command(line, word, rest)) {
            header.fields = REEL_PERF_TIME;
            parse_head(reel_slice(line, 0, offset_in(line, word)), absent, &header);
            parse_after_time(rest, &header);
            return header;
        }
    }
    header.time_ns = 0;
    parse_untimed(line, absent, &header);
    return header;
}
