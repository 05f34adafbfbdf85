/* Members of a JSON object, after its first. What is not known is null. */
#ifndef REEL_JSON_H
#define REEL_JSON_H

#include "format/io/buffer.h"

/* The comma, the key and the colon. `key` needs no escaping. */
void reel_json_key(reel_buffer *out, const char *key);

/* NULL and "" are unknown. */
void reel_json_text(reel_buffer *out, const char *key, const char *text);
void reel_json_integer(reel_buffer *out, const char *key, int64_t value, bool known);
void reel_json_decimal(reel_buffer *out, const char *key, int64_t value, uint32_t decimals);
void reel_json_double(reel_buffer *out, const char *key, double value, bool known);

#endif
