#include "convert/diff/compiled.h"

#include <ctype.h>

#include "format/base/error.h"
#include "format/base/text.h"

/* V8 has written each of these before a function's name, at one time or for one kind of code. */
static const char *const tags[] = {
    "JS:", "LazyCompile:", "Function:", "InterpretedFunction:", "Script:", "Eval:"};

/* A JVM numbers the classes whose names end like this in the order in which it makes them. */
static const char *const generated_classes[] = {
    "$$Lambda", "LambdaForm$MH", "LambdaForm$DMH",          "LambdaForm$BMH",
    ".$Proxy",  "/$Proxy",       "GeneratedMethodAccessor", "GeneratedConstructorAccessor"};

/* Each is followed by a number. */
static const char *const clone_tags[] = {".llvm",      ".__uniq",   ".isra",
                                         ".constprop", ".lto_priv", ".part"};

static size_t tag_length(reel_string symbol) {
    for (size_t i = 0; i < REEL_COUNT(tags); i++)
        if (reel_starts_with(symbol, tags[i]))
            return strlen(tags[i]);
    return 0;
}

static bool is_among(char character, const char *set) {
    return character && strchr(set, character);
}

/* Where a last separator and number, such as ":123", begin; or `end` if there are none. */
static size_t before_number(reel_string text, size_t end, char separator) {
    size_t at = end;
    while (at && isdigit((unsigned char)text.data[at - 1]))
        at--;
    return at < end && at && text.data[at - 1] == separator ? at - 1 : end;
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
    size_t end = before_number(symbol, before_number(symbol, symbol.length, ':'), ':');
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

/* Where numbers such as "$87+0x7f0e.21" end. No method's name starts with a digit. */
static size_t after_serial(reel_string name, size_t end) {
    for (;;) {
        size_t at = end + (end < name.length && is_among(name.data[end], "$+./"));
        if (at == name.length || !isdigit((unsigned char)name.data[at]))
            return end;
        while (at < name.length && is_among(name.data[at], "0123456789abcdefx"))
            at++;
        end = at;
    }
}

reel_string reel_find_class_serial(reel_string name) {
    for (size_t i = 0; i < REEL_COUNT(generated_classes); i++) {
        const char *found = reel_find(name, generated_classes[i]);
        if (found) {
            size_t start = (size_t)(found - name.data) + strlen(generated_classes[i]);
            return reel_slice(name, start, after_serial(name, start));
        }
    }
    return reel_slice(name, 0, 0);
}

static size_t clone_suffix_length(reel_string name) {
    reel_string tagged = reel_slice(name, 0, before_number(name, name.length, '.'));
    for (size_t i = 0; tagged.length < name.length && i < REEL_COUNT(clone_tags); i++)
        if (reel_ends_with(tagged, clone_tags[i]))
            return name.length - tagged.length + strlen(clone_tags[i]);
    return 0;
}

reel_string reel_without_clone_suffixes(reel_string name) {
    while (clone_suffix_length(name))
        name.length -= clone_suffix_length(name);
    return name;
}
