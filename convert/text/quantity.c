#include "convert/text/quantity.h"

#include <ctype.h>

#include "convert/text/escape.h"
#include "format/base/text.h"
#include "format/model/metadata.h"

enum {
    LONGEST_KEPT_ARGUMENTS = 16,
    LONGEST_KEPT_TEXT = 48 /* in code points */
};

const char *reel_unit_name(const reel_metric *metric) {
    bool is_count =
        !*metric->unit || strcmp(metric->unit, "count") == 0 || strcmp(metric->unit, "events") == 0;
    return is_count ? metric->name : metric->unit;
}

void reel_put_grouped(reel_buffer *out, int64_t value, uint32_t decimals) {
    char plain[64];
    reel_buffer digits = {.data = plain, .capacity = sizeof plain};
    reel_put_decimal(&digits, value, decimals);
    const char *point = memchr(plain, '.', digits.length);
    size_t whole = point ? (size_t)(point - plain) : digits.length;
    for (size_t at = 0; at < digits.length; at++) {
        if (at > (value < 0) && at < whole && (whole - at) % 3 == 0)
            reel_put_char(out, ',');
        reel_put_char(out, plain[at]);
    }
}

void reel_put_places(reel_buffer *out, double value, int decimals) {
    reel_put_format(out, "%.*f", decimals, value);
    if (decimals && !out->failed && out->length > (size_t)decimals)
        out->data[out->length - (size_t)decimals - 1] = '.';
}

void reel_put_seconds(reel_buffer *out, double seconds) {
    static const char *const units[] = {" s", " ms", " \xc2\xb5s", " ns"};
    double size = seconds < 0 ? -seconds : seconds;
    size_t unit = 0;
    for (; size > 0 && size < 0.9995 && unit + 1 < REEL_COUNT(units); unit++)
        size *= 1000;
    if (size >= 999.5 && size < (double)REEL_MAX_MAGNITUDE)
        reel_put_grouped(out, (int64_t)(size + 0.5) * (seconds < 0 ? -1 : 1), 0);
    else
        reel_put_places(out, seconds < 0 ? -size : size,
                        size == 0 || size >= 100 ? 0
                        : size >= 10 && unit     ? 1
                                                 : 2);
    reel_put_text(out, units[unit]);
}

void reel_put_bytes(reel_buffer *out, double bytes) {
    static const char *const units[] = {" B", " KiB", " MiB", " GiB", " TiB", " PiB", " EiB"};
    double size = bytes < 0 ? -bytes : bytes;
    size_t unit = 0;
    for (; size >= 1023.5 && unit + 1 < REEL_COUNT(units); unit++)
        size /= 1024;
    reel_put_places(out, bytes < 0 ? -size : size, unit && size < 99.95 ? 1 : 0);
    reel_put_text(out, units[unit]);
}

/* For a stored 1; 0 if the unit is no time. */
static double unit_seconds(const reel_metric *metric) {
    const reel_metric metrics[] = {{.name = "samples", .unit = "count"}, *metric};
    return reel_metric_seconds(
        &(reel_info){.size = sizeof(reel_info), .metrics = metrics, .metric_count = 2}, 1);
}

bool reel_amount_has_unit(const reel_metric *metric) {
    return unit_seconds(metric) > 0 || strcmp(metric->unit, "bytes") == 0;
}

void reel_put_amount(reel_buffer *out, const reel_metric *metric, int64_t value) {
    if (!reel_amount_has_unit(metric))
        reel_put_grouped(out, value, metric->decimals);
    else if (unit_seconds(metric) > 0)
        reel_put_seconds(out, (double)value * unit_seconds(metric));
    else
        reel_put_bytes(out, (double)value * reel_metric_step(metric));
}

void reel_put_shortened(reel_buffer *out, reel_string text) {
    size_t end = 0;
    uint32_t point = 0;
    for (size_t kept = 0; end < text.length && kept < LONGEST_KEPT_TEXT; kept++)
        end += reel_decode_utf8(text.data + end, text.length - end, &point);
    reel_put_printable(out, reel_slice(text, 0, end));
    reel_put_text(out, end < text.length ? "\xe2\x80\xa6" : "");
}

/* "<module>", Rust's "<T as Trait>::f" and "operator<" are names, and not arguments. */
static bool opens_arguments(reel_string name, size_t at) {
    if (!at || (name.data[at] != '<' && name.data[at] != '['))
        return false;
    unsigned char before = (unsigned char)name.data[at - 1];
    return (isalnum(before) || before == '_' || before == ':') &&
           !reel_ends_with(reel_slice(name, 0, at), "operator");
}

/* Where the bracket at `at` closes, or the name's length. */
static size_t closing_bracket(reel_string name, size_t at) {
    char opening = name.data[at];
    char closing = opening == '<' ? '>' : ']';
    for (size_t depth = 1; ++at < name.length;) {
        depth += name.data[at] == opening;
        if (name.data[at] == closing && name.data[at - 1] != '-' && !--depth)
            break;
    }
    return at;
}

void reel_put_abbreviated(reel_buffer *out, reel_string name) {
    size_t written = 0;
    for (size_t at = 0; at < name.length; at++) {
        if (!opens_arguments(name, at))
            continue;
        size_t end = closing_bracket(name, at);
        if (end < name.length && end - at - 1 > LONGEST_KEPT_ARGUMENTS) {
            reel_put_printable(out, reel_slice(name, written, at + 1));
            reel_put_text(out, "\xe2\x80\xa6");
            written = end;
        }
        at = end;
    }
    reel_put_printable(out, reel_slice(name, written, name.length));
}
