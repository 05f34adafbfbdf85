#include "convert/text/date.h"

#include <time.h>

enum {
    SECOND_NS = 1000000000
};

static void set_second(reel_date_writer *writer, int64_t second, char before_hour) {
    time_t moment = (time_t)second;
    struct tm parts;
    writer->second = second;
    if (moment == second && gmtime_r(&moment, &parts) &&
        strftime(writer->text, sizeof writer->text, "%F %T", &parts))
        writer->text[strlen("2026-12-22")] = before_hour;
    else
        memcpy(writer->text, "?", sizeof "?"); /* past what this system's time_t holds */
}

void reel_put_next_date(reel_buffer *out, reel_date_writer *writer, int64_t unix_ns) {
    int64_t second = reel_floor_divide(unix_ns, SECOND_NS);
    if (!writer->text[0] || second != writer->second)
        set_second(writer, second, 'T');
    reel_put_text(out, writer->text);
    char fraction[64];
    reel_buffer digits = {.data = fraction, .capacity = sizeof fraction};
    reel_put_decimal(&digits, (unix_ns % SECOND_NS + SECOND_NS) % SECOND_NS, 9);
    reel_put(out, fraction + 1, digits.length - 1); /* without the 0 before the point */
    reel_put_char(out, 'Z');
}

void reel_put_date(reel_buffer *out, int64_t unix_ns) {
    reel_put_next_date(out, &(reel_date_writer){0}, unix_ns);
}

void reel_put_plain_date(reel_buffer *out, int64_t unix_ns) {
    reel_date_writer writer;
    set_second(&writer, reel_floor_divide(unix_ns, SECOND_NS), ' ');
    reel_put_text(out, writer.text);
}
