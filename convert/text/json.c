#include "convert/text/json.h"

#include "convert/text/escape.h"
#include "format/base/text.h"

void reel_json_key(reel_buffer *out, const char *key) {
    reel_put_text(out, ",\"");
    reel_put_text(out, key);
    reel_put_text(out, "\":");
}

static bool start(reel_buffer *out, const char *key, bool known) {
    reel_json_key(out, key);
    if (!known)
        reel_put_text(out, "null");
    return known;
}

void reel_json_text(reel_buffer *out, const char *key, const char *text) {
    if (start(out, key, text && *text))
        reel_put_json(out, reel_text(text));
}

void reel_json_integer(reel_buffer *out, const char *key, int64_t value, bool known) {
    if (start(out, key, known))
        reel_put_integer(out, value);
}

void reel_json_decimal(reel_buffer *out, const char *key, int64_t value, uint32_t decimals) {
    reel_json_key(out, key);
    reel_put_decimal(out, value, decimals);
}

void reel_json_double(reel_buffer *out, const char *key, double value, bool known) {
    if (start(out, key, known))
        reel_put_double(out, value, 9);
}
