/* It errs towards silence: a definition is taken to last until the next one that is not inside it.
 */
#include "convert/viewer/data/outline.h"

#include "format/base/error.h"
#include "format/base/text.h"

typedef struct {
    const char *extension, *comment;
    const char *keywords[4]; /* that start a definition */
} language;

static const language *language_of(reel_string path, reel_string text) {
    static const language languages[] = {{".py", "#", {"def ", "async def ", "class "}},
                                         {".go", "//", {"func "}},
                                         {".pyx", "#", {0}},
                                         {".rb", "#", {0}},
                                         {".pl", "#", {0}},
                                         {"", "//", {0}}};
    const language *found = languages;
    /* Of commands without an extension, only Python's are embedded. */
    bool is_command = reel_starts_with(text, "#!") && !reel_find(reel_basename(path), ".");
    while (!is_command && !reel_ends_with(path, found->extension))
        found++;
    return found;
}

static bool is_in_name(char letter) {
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
           (letter >= '0' && letter <= '9') || letter == '_' || (unsigned char)letter >= 0x80;
}

static reel_string take_name(reel_string *text) {
    size_t length = 0;
    while (length < text->length && is_in_name(text->data[length]))
        length++;
    reel_string name = reel_slice(*text, 0, length);
    *text = reel_slice(*text, length, text->length);
    return name;
}

/* The name that a line defines, or an empty one. */
static reel_string defined_name(const language *rules, reel_string code) {
    for (const char *const *keyword = rules->keywords; *keyword; keyword++) {
        if (!reel_starts_with(code, *keyword))
            continue;
        code = reel_slice(code, strlen(*keyword), code.length);
        const char *receiver_end = reel_starts_with(code, "(") ? reel_find(code, ") ") : NULL;
        if (receiver_end)
            code = reel_slice(code, (size_t)(receiver_end + 2 - code.data), code.length);
        return take_name(&code);
    }
    return reel_text("");
}

/* Lines end as the page ends them: at LF, CR LF or CR. */
static reel_string take_line(reel_string *text) {
    size_t length = 0;
    while (length < text->length && text->data[length] != '\n' && text->data[length] != '\r')
        length++;
    reel_string line = reel_slice(*text, 0, length);
    *text = reel_slice(*text, length, text->length);
    *text = reel_slice(*text, reel_starts_with(*text, "\r\n") ? 2 : text->length > 0, text->length);
    return line;
}

/* Whether a line opens or closes a string of several lines, in which code may be quoted. */
static bool toggles_string(reel_string line) {
    bool toggles = false;
    for (const char *quotes; (quotes = reel_find(line, "\"\"\"")); toggles = !toggles)
        line = reel_slice(line, (size_t)(quotes + 3 - line.data), line.length);
    return toggles;
}

bool reel_read_outline(reel_outline *outline, reel_string path, reel_string text) {
    const language *rules = language_of(path, text);
    outline->lines.count = outline->definitions.count = 0;
    outline->knows_definitions = *rules->keywords;
    if (reel_starts_with(text, "\xef\xbb\xbf"))
        text = reel_slice(text, 3, text.length);
    bool in_string = false;
    for (uint32_t current = 0; text.length;) {
        reel_string line = take_line(&text);
        size_t indent = 0;
        while (indent < line.length && (line.data[indent] == ' ' || line.data[indent] == '\t'))
            indent++;
        reel_string code = reel_slice(line, indent, line.length);
        reel_definition defined = {defined_name(rules, code), indent, current};
        /* A quoted definition ends no other. It is still listed, in case the quotes misled. */
        while (defined.name.length && !in_string && defined.outer &&
               outline->definitions.items[defined.outer - 1].indent >= indent)
            defined.outer = outline->definitions.items[defined.outer - 1].outer;
        if (defined.name.length) {
            if (!REEL_PUSH(outline->definitions, defined))
                return false;
            current = (uint32_t)outline->definitions.count;
        }
        in_string ^= toggles_string(code);
        reel_source_line judged = {current, code.length && !reel_starts_with(code, rules->comment),
                                   reel_starts_with(code, "@")};
        if (!REEL_PUSH(outline->lines, judged))
            return false;
    }
    return true;
}

void reel_outline_free(reel_outline *outline) {
    free(outline->lines.items);
    free(outline->definitions.items);
}

static bool has_word(reel_string function, reel_string word) {
    while (function.length) {
        if (reel_compare(take_name(&function), word) == 0)
            return true;
        function = reel_slice(function, function.length > 0, function.length);
    }
    return false;
}

/* Code outside any definition has a made-up name, such as <module> or main.init.func1. */
static bool is_defined_by_name(reel_string function) {
    return !reel_ends_with(function, ">") && !reel_find(function, "..") &&
           !reel_find(function, "-") && !has_word(function, reel_text("init")) &&
           !has_word(function, reel_text("__annotate__"));
}

/* A class's name is in those of all its methods, so the last word has to match. Only a closure,
 * such as main.work.func1, is known by any. */
static bool is_named_after(reel_string function, reel_string definition) {
    size_t start = function.length;
    while (start && is_in_name(function.data[start - 1]))
        start--;
    reel_string last = reel_slice(function, start, function.length);
    bool is_closure =
        !last.length || (last.data[last.length - 1] >= '0' && last.data[last.length - 1] <= '9');
    return is_closure ? has_word(function, definition) : reel_compare(last, definition) == 0;
}

const char *reel_line_misfit(const reel_outline *outline, reel_string function, int32_t line) {
    enum {
        MOST_NESTING = 100
    };
    if (line <= 1) /* where a module starts, whatever is there */
        return NULL;
    if ((size_t)line > outline->lines.count)
        return "is past its end";
    const reel_source_line *judged = &outline->lines.items[line - 1];
    if (!judged->is_code)
        return "is blank or a comment";
    if (!outline->knows_definitions || judged->is_decorator || !is_defined_by_name(function))
        return NULL;
    uint32_t id = judged->definition;
    for (int depth = 0; id; id = outline->definitions.items[id - 1].outer)
        if (++depth > MOST_NESTING ||
            is_named_after(function, outline->definitions.items[id - 1].name))
            return NULL;
    return "is outside the function that was sampled";
}
