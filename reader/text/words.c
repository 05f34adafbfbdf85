#include "reader/text/words.h"

size_t reel_last_of(reel_string text, char wanted) {
    for (size_t at = text.length; at-- > 0;)
        if (text.data[at] == wanted)
            return at;
    return text.length;
}

bool reel_strip_start(reel_string *text, const char *start) {
    if (!reel_starts_with(*text, start))
        return false;
    *text = reel_after(*text, strlen(start));
    return true;
}

bool reel_strip_end(reel_string *text, const char *end) {
    if (!reel_ends_with(*text, end))
        return false;
    text->length -= strlen(end);
    return true;
}

reel_string reel_take_until(reel_string *text, char separator) {
    reel_string head = reel_slice(*text, 0, reel_first_of(*text, separator));
    *text = reel_after(*text, head.length + (head.length < text->length));
    return head;
}

reel_string reel_take_word(reel_string *text) {
    size_t start = 0;
    while (start < text->length && reel_is_space(text->data[start]))
        start++;
    size_t end = start;
    while (end < text->length && !reel_is_space(text->data[end]))
        end++;
    reel_string word = reel_slice(*text, start, end);
    *text = reel_after(*text, end);
    return word;
}

reel_string reel_take_last_word(reel_string *text) {
    reel_string trimmed = reel_trim_end(*text);
    text->length = trimmed.length;
    while (text->length && !reel_is_space(text->data[text->length - 1]))
        text->length--;
    return reel_after(trimmed, text->length);
}

bool reel_split_parenthesis(reel_string text, reel_string *head, reel_string *inside) {
    if (!reel_ends_with(text, ")"))
        return false;
    size_t depth = 0;
    for (size_t at = text.length; at-- > 0;) {
        depth += text.data[at] == ')';
        if (text.data[at] != '(' || --depth)
            continue;
        if (at && text.data[at - 1] != ' ')
            return false;
        *head = reel_trim_end(reel_slice(text, 0, at));
        *inside = reel_slice(text, at + 1, text.length - 1);
        return true;
    }
    return false;
}

bool reel_consists_of(reel_string text, const char *allowed) {
    for (size_t at = 0; at < text.length; at++)
        if (!text.data[at] || !strchr(allowed, text.data[at]))
            return false;
    return text.length > 0;
}

bool reel_is_python_file(reel_string file) {
    return reel_ends_with(file, ".py") || reel_ends_with(file, ".pyw") ||
           reel_ends_with(file, ".pyx") || reel_ends_with(file, ".pyc") ||
           (reel_starts_with(file, "<") && reel_ends_with(file, ">"));
}

bool reel_parse_hex(reel_string text, uint64_t *value) {
    if (!text.length || text.length > 16)
        return false;
    uint64_t sum = 0;
    for (size_t at = 0; at < text.length; at++) {
        unsigned letter = (unsigned)((text.data[at] | 0x20) - 'a');
        if (!reel_is_digit(text.data[at]) && letter > 5)
            return false;
        sum = sum << 4 | (letter > 5 ? (unsigned)(text.data[at] - '0') : letter + 10);
    }
    *value = sum;
    return true;
}

bool reel_parse_line_number(reel_string text, int32_t *line) {
    uint64_t value = 0;
    if (!reel_parse_unsigned(text, &value) || value > INT32_MAX)
        return false;
    *line = (int32_t)value;
    return true;
}

size_t reel_count_decimals(reel_string number) {
    (void)reel_take_until(&number, '.');
    while (number.length && number.data[number.length - 1] == '0')
        number.length--;
    return number.length;
}

int64_t reel_round_carrying(int64_t *remainder, int64_t value, uint32_t decimals) {
    int64_t unit = reel_power_of_ten(decimals);
    *remainder += value;
    int64_t whole = (*remainder + unit / 2) / unit;
    *remainder -= whole * unit;
    return whole;
}
