#include "convert/viewer/look/package.h"

#include "format/base/error.h"
#include "format/base/text.h"

#define DIGITS "0123456789"
#define LOWER "abcdefghijklmnopqrstuvwxyz"
#define WORD DIGITS LOWER "ABCDEFGHIJKLMNOPQRSTUVWXYZ_-"

enum {
    MOST_BYTES_JUDGED = 300
};

static bool is_one_of(char letter, const char *letters) {
    return letter && strchr(letters, letter);
}

/* The longest start of a text that is made of these letters. */
static reel_string run_of(reel_string text, const char *letters) {
    size_t length = 0;
    while (length < text.length && is_one_of(text.data[length], letters))
        length++;
    return reel_slice(text, 0, length);
}

static reel_string without_start(reel_string text, size_t length) {
    return reel_slice(text, length, text.length);
}

/* Removes the first folder of a path. False if only the file is left. */
static bool take_folder(reel_string *path, reel_string *folder) {
    for (size_t at = 0; at < path->length; at++) {
        if (path->data[at] == '/' || path->data[at] == '\\') {
            *folder = reel_slice(*path, 0, at);
            *path = without_start(*path, at + 1);
            return true;
        }
    }
    return false;
}

/* "python3.15t", "go" or "go1.22" */
static bool is_version_of(reel_string folder, const char *language) {
    if (!reel_starts_with(folder, language))
        return false;
    reel_string version = without_start(folder, strlen(language));
    return run_of(version, DIGITS ".-t").length == version.length;
}

static bool holds_standard_library(reel_string above, reel_string folder) {
    return (reel_equals(above, "lib") && is_version_of(folder, "python")) ||
           (is_version_of(above, "go") && reel_equals(folder, "src"));
}

static bool holds_dependencies(reel_string folder) {
    return reel_equals(folder, "site-packages") || reel_equals(folder, "dist-packages") ||
           reel_equals(folder, "node_modules");
}

/* With its first sub-package, or one large dependency would fill a graph with one colour. */
static reel_string dependency_name(reel_string path) {
    reel_string rest = path;
    reel_string folder;
    if (!take_folder(&rest, &folder))
        return run_of(path, WORD);
    (void)take_folder(&rest, &folder);
    return reel_slice(path, 0, path.length - rest.length - 1);
}

static reel_package package_by_path(reel_string path, bool is_source) {
    static const char frozen[] = "<frozen ";
    if (reel_starts_with(path, frozen))
        return (reel_package){run_of(without_start(path, strlen(frozen)), WORD), true};
    if (path.length > MOST_BYTES_JUDGED)
        path = without_start(path, path.length - MOST_BYTES_JUDGED);
    reel_package known = {0};
    reel_string above = reel_text("");
    for (reel_string folder; take_folder(&path, &folder); above = folder) {
        if (holds_dependencies(folder))
            known = (reel_package){dependency_name(path), false};
        else if (!known.name.length && holds_standard_library(above, folder))
            known = (reel_package){run_of(path, WORD), true};
    }
    if (known.name.length)
        return known;
    return (reel_package){is_source && above.length ? above : path, false};
}

/* "views" of "get (views.py:12)" */
static reel_string script_in_name(reel_string name) {
    static const char *const extensions[] = {"py", "rb", "js", "ts", "php"};
    while (name.length) {
        reel_string word = run_of(name, WORD);
        name = without_start(name, word.length);
        for (size_t i = 0; reel_starts_with(name, ".") && i < REEL_COUNT(extensions); i++)
            if (reel_equals(run_of(without_start(name, 1), WORD), extensions[i]))
                return word;
        name = without_start(name, name.length > 0);
    }
    return name;
}

/* "std" of "std::vector::at", and "java.util" of "java.util.HashMap.put" */
static reel_string namespace_in_name(reel_string name) {
    name = without_start(name, run_of(name, "<&*").length);
    reel_string first = run_of(name, WORD);
    reel_string rest = without_start(name, first.length);
    if (reel_starts_with(rest, "::") || run_of(rest, "`$").length)
        return first;
    if (!first.length || !run_of(rest, "./").length)
        return reel_text("");
    size_t second = run_of(without_start(rest, 1), LOWER DIGITS).length;
    reel_string after = without_start(rest, 1 + second);
    bool is_nested =
        second && run_of(after, "./").length && !reel_starts_with(after, ".func"); /* a closure */
    return reel_slice(name, 0, first.length + (is_nested ? 1 + second : 0));
}

reel_package reel_package_of(const reel_site *site) {
    reel_string name = site->name;
    name.length = name.length < MOST_BYTES_JUDGED ? name.length : MOST_BYTES_JUDGED;
    if (site->file.length && !reel_equals(site->file, "~"))
        return package_by_path(site->file, true);
    /* The module of JIT code is only a map that is named after the process. */
    if (site->module.length && site->kind != REEL_KIND_JIT)
        return package_by_path(site->module, false);
    reel_string script = script_in_name(name);
    return (reel_package){script.length ? script : namespace_in_name(name), false};
}
