#include "reader/symbols/demangle.h"

#include "format/io/program.h"
#include "format/system/library.h"
#include "reader/text/words.h"

enum {
    NAMES_AT_ONCE = 2048,
    BYTES_AT_ONCE = 1 << 16, /* well within what every system passes as arguments */
    MAX_KNOWN_BYTES = 32 << 20
};

/* Without argument lists and hashes, as perf prints names. */
static const char *const flags[] = {"--no-strip-underscore", "--no-params", "--no-verbose"};

reel_status reel_demangler_reset(reel_demangler *demangler, reel_error *error) {
    if (demangler->known.strings.count && reel_tables_bytes(&demangler->known) <= MAX_KNOWN_BYTES)
        return REEL_OK; /* so that a merge asks once for each name */
    demangler->answers.count = 0;
    return reel_tables_reset(&demangler->known, error);
}

void reel_demangler_free(reel_demangler *demangler) {
    reel_tables_free(&demangler->known);
    free(demangler->answers.items);
    free(demangler->questions.items);
    free(demangler->text.data);
}

void reel_demangler_load_runtime(reel_demangler *demangler) {
    static const char *const libraries[] = {"libstdc++.so.6", "libc++abi.so.1", "libc++abi.dylib"};
    if (demangler->has_sought_runtime)
        return;
    demangler->has_sought_runtime = true;
    for (size_t i = 0; !demangler->runtime && i < REEL_COUNT(libraries); i++) {
        const char *reason = NULL;
        void *library = reel_library_open(libraries[i], &reason);
        if (library)
            (void)reel_library_function(library, "__cxa_demangle", &demangler->runtime);
    }
}

static bool is_of_symbol(unsigned character) {
    return ((character | ' ') - 'a' < 26) | (character - '0' < 10) | (character == '_') |
           (character == '.') | (character == '$');
}

/* The mangled part of a name, without Mach-O's extra underscore and an "@plt"; or nothing. These
 * characters cannot make it an option. */
static reel_string mangled_part(reel_string name) {
    reel_string part = reel_after(name, reel_starts_with(name, "__"));
    part = reel_take_until(&part, '@');
    bool is_mangled = (reel_starts_with(part, "_Z") || reel_starts_with(part, "_R")) &&
                      part.length <= BYTES_AT_ONCE;
    for (size_t at = 0; is_mangled && at < part.length; at++)
        is_mangled = is_of_symbol((unsigned char)part.data[at]);
    return reel_first_bytes(part, is_mangled ? part.length : 0);
}

/* A template's name follows its return type, which ends at the last space outside any brackets
 * before the name's own arguments or its word "operator". */
static reel_string without_return_type(reel_string name) {
    size_t start = 0;
    for (size_t at = 0, depth = 0; at < name.length; at++) {
        char character = name.data[at];
        reel_string rest = reel_after(name, at);
        bool starts_word = !at || name.data[at - 1] == ':' || name.data[at - 1] == ' ';
        if (!depth && starts_word && reel_starts_with(rest, "operator") && rest.length > 8 &&
            strchr(" ()[]<>=!+-*/%&|^~,\"", rest.data[8]))
            break;
        if (!depth && character == '(' && !starts_word)
            break;
        if (!depth && character == ' ' && !reel_ends_with(reel_slice(name, 0, at), "decltype"))
            start = at + 1;
        else if (character == '<' || character == '(' || character == '[' || character == '{')
            depth++;
        else if (depth && strchr(">)]}", character))
            depth--;
    }
    return reel_after(name, start);
}

/* 0 if it does not know the name. */
static uint32_t ask_runtime(reel_demangler *demangler, reel_string name) {
    int status = 0;
    char *answer = demangler->runtime(name.data, NULL, NULL, &status);
    /* Rust puts an underscore before a part that starts with an escape. */
    for (char *part = answer; part && (part = strstr(part, "::_$"));)
        memmove(part + 2, part + 3, strlen(part + 2));
    reel_string text = reel_text(answer ? answer : "");
    const char *clone = reel_find(text, " [clone "); /* a part or a variant of the same function */
    text.length = clone ? (size_t)(clone - text.data) : text.length;
    if (!reel_starts_with(name, "_ZT") &&
        !reel_starts_with(name, "_ZG")) /* "thunk to", and so on */
        text = without_return_type(text);
    uint32_t id = text.length <= REEL_MAX_NAME_BYTES ? reel_add_string(&demangler->known, text) : 0;
    free(answer);
    return id;
}

void reel_demangler_ask(reel_demangler *demangler, reel_string name) {
    uint32_t id = reel_add_string(&demangler->known, mangled_part(name));
    if (!REEL_EXTEND(demangler->answers, (size_t)id + 1))
        id = reel_tables_fail(&demangler->known, REEL_TABLES_NO_MEMORY);
    if (!id || demangler->answers.items[id])
        return;
    name = demangler->known.strings.items[id];
    uint32_t answer =
        demangler->runtime && reel_starts_with(name, "_Z") ? ask_runtime(demangler, name) : 0;
    demangler->answers.items[id] = answer ? answer : id; /* so that it is asked for once */
    if (!answer && !REEL_PUSH(demangler->questions, id))
        (void)reel_tables_fail(&demangler->known, REEL_TABLES_NO_MEMORY);
}

/* Asks for some of the waiting names, which c++filt answers a line each. */
static reel_status run_once(reel_demangler *demangler, const char *program, reel_error *error) {
    const char *words[1 + REEL_COUNT(flags) + NAMES_AT_ONCE + 1] = {program};
    const char **names = words + 1 + REEL_COUNT(flags);
    memcpy(words + 1, flags, sizeof flags);
    reel_ids *questions = &demangler->questions;
    size_t count = 0;
    for (size_t bytes = 0;
         count < questions->count && count < NAMES_AT_ONCE && bytes < BYTES_AT_ONCE; count++) {
        reel_string name =
            demangler->known.strings.items[questions->items[questions->count - 1 - count]];
        names[count] = name.data;
        bytes += name.length + 1;
    }
    demangler->text.length = 0;
    REEL_TRY(reel_run_program(words, &demangler->text, demangler->known.max_memory, error));
    reel_string lines = reel_buffer_text(&demangler->text);
    for (; count; count--) {
        reel_string answer = reel_take_until(&lines, '\n');
        if (!answer.length)
            return reel_fail(error, REEL_ERROR_UNSUPPORTED, "c++filt left names unanswered");
        uint32_t question = questions->items[--questions->count];
        demangler->answers.items[question] = answer.length <= REEL_MAX_NAME_BYTES
                                                 ? reel_add_string(&demangler->known, answer)
                                                 : question;
    }
    return REEL_OK;
}

reel_status reel_demangler_answer(reel_demangler *demangler, const char *program,
                                  reel_error *error) {
    while (demangler->questions.count)
        REEL_TRY(run_once(demangler, program, error));
    return reel_tables_check(&demangler->known, error);
}

bool reel_demangle(reel_demangler *demangler, reel_string name) {
    uint32_t question = reel_add_string(&demangler->known, mangled_part(name));
    if (!question || demangler->answers.items[question] == question)
        return false;
    reel_buffer *text = &demangler->text;
    text->length = 0;
    reel_put_string(text, demangler->known.strings.items[demangler->answers.items[question]]);
    reel_put_string(text, reel_after(name, reel_first_of(name, '@')));
    if (text->failed)
        (void)reel_tables_fail(&demangler->known, REEL_TABLES_NO_MEMORY);
    return !text->failed;
}
