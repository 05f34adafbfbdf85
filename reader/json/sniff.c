/* Keys are searched for as text, so that a build without yajl can still say what a file is. */
#include "reader/json/sniff.h"

#include "reader/text/words.h"

static bool strip_token(reel_string *text, const char *token) {
    *text = reel_trim(*text);
    return reel_strip_start(text, token);
}

bool reel_starts_like_json(reel_string text) {
    (void)strip_token(&text, "[");
    return strip_token(&text, "{") && strip_token(&text, "\"");
}

/* Moves `*text` to the value of the key's next use. */
static bool find_value(reel_string *text, const char *key) {
    for (const char *found = NULL; (found = reel_find(*text, key));) {
        *text = reel_after(*text, (size_t)(found - text->data) + strlen(key));
        if (strip_token(text, ":"))
            return true;
    }
    return false;
}

bool reel_json_has_key(reel_string start, const char *const *keys) {
    for (bool is_json = reel_starts_like_json(start); is_json && *keys; keys++) {
        reel_string text = start;
        if (find_value(&text, *keys))
            return true;
    }
    return false;
}

bool reel_json_has_numbers(reel_string start, const char *key) {
    if (!reel_starts_like_json(start) || !find_value(&start, key) || !strip_token(&start, "["))
        return false;
    (void)strip_token(&start, "-");
    return start.length && reel_is_digit(*start.data);
}
