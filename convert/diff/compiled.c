#include "convert/diff/compiled.h"

#include <ctype.h>

#include "format/base/error.h"
#include "format/base/text.h"

/* V8 has written each of these before a function's name, at one time or for one kind of code. */
static const char *const tags[] = {
    "JS:", "LazyCompile:", "Function:", "InterpretedFunction:", "Script:", "Eval:"};

static size_t tag_length(reel_string symbol) {
    for (size_t i = 0; i < REEL_COUNT(tags); i++)
        if (reel_starts_with(symbol, tags[i]))
            return strlen(tags[i]);
    return 0;
}

static bool is_among(char character, const char *set) {
    return character && strchr(set, character);
}

/* Where a last ":123" begins, or `end` if there is none. */
static size_t before_number(reel_string text, size_t end) {
    size_t at = end;
    while (at && isdigit((unsigned char)text.data[at - 1]))
        at--;
    return at < end && at && text.data[at - 1] == ':' ? at - 1 : end;
}

/* Names ("get size") and paths may both hold spaces. A path begins at the first word with a slash
 * in it, or else is the last word. */
static size_t space_before_path(reel_string text) {
    size_t space = text.length;
    for (size_t at = 0; at < text.length; at++) {
        if (text.data[at] == ' ')
            space = at;
        else if (space < text.length && is_among(text.data[at], "/\\"))
            break;
    }
    return space;
}

bool reel_split_compiled_name(reel_string symbol, reel_string *name, reel_string *file) {
    size_t start = tag_length(symbol);
    if (!start)
        return false;
    while (start < symbol.length && is_among(symbol.data[start], "~^+*'?"))
        start++; /* the tier */
    size_t end = before_number(symbol, before_number(symbol, symbol.length));
    if (end == symbol.length || end < start)
        return false;
    reel_string rest = reel_slice(symbol, start, end);
    size_t space = space_before_path(rest);
    if (space == rest.length)
        return false;
    *name = space ? reel_slice(rest, 0, space) : reel_text("(anonymous)");
    *file = reel_slice(rest, space + 1, rest.length);
    return true;
}
