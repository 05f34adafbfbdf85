#include "convert/viewer/look/caption.h"

#include "format/base/text.h"

/* Without its directory, which is of no use to those who are sent the result. */
static reel_string input_name(const char *path) {
    reel_string name = reel_text(reel_input_name(path));
    while (name.length > 1 && reel_ends_with(name, "/"))
        name.length--;
    return reel_basename(name);
}

/* Its name, after as many folders as tell it from a namesake. */
static reel_string distinct_name(const char *path, const char *other) {
    reel_string name = input_name(path);
    if (!other || strcmp(path, other) == 0 || reel_compare(name, input_name(other)) != 0)
        return name;
    size_t start = 0;
    for (size_t at = 0; path + at < name.data && path[at] == other[at]; at++)
        start = path[at] == '/' ? at + 1 : start;
    return reel_slice(reel_text(path), start, (size_t)(name.data - path) + name.length);
}

/* Whether any capture comes from neither the first input nor a folder of that name. */
static bool has_more_inputs(const reel_output_context *context) {
    const reel_info *whole = reel_reader_info(context->reader);
    for (uint32_t i = 0; i < whole->capture_count; i++) {
        const char *path = whole->captures[i]->path;
        if (path && *path && !reel_starts_with(reel_text(path), context->input_name) &&
            strcmp(path, reel_input_name(context->input_name)) != 0)
            return true;
    }
    return false;
}

/* As both sides may come from one archive. */
static void put_conditions(reel_buffer *out, const reel_pair *filters, const char *key) {
    for (; filters && filters->key; filters++)
        if (strcmp(filters->key, key) == 0 && filters->value)
            reel_put_format(out, " %s", filters->value);
}

void reel_put_input_names(reel_buffer *out, const reel_output_context *context) {
    if (context->baseline_name) {
        reel_put_string(out, distinct_name(context->baseline_name, context->input_name));
        put_conditions(out, context->filters, "base-where");
        reel_put_text(out, " \xe2\x86\x92 ");
    }
    reel_put_string(out, distinct_name(context->input_name, context->baseline_name));
    reel_put_text(out, has_more_inputs(context) ? " and more" : "");
    put_conditions(out, context->filters, "new-where");
}

reel_string reel_without_input_folder(const reel_output_context *context, reel_string message) {
    const char *paths[] = {context->input_name, context->baseline_name};
    for (size_t i = 0; i < REEL_COUNT(paths) && paths[i]; i++) {
        const char *path = reel_input_name(paths[i]);
        size_t folder = (size_t)(input_name(paths[i]).data - path);
        if (folder && folder < message.length && memcmp(message.data, path, folder) == 0)
            return reel_slice(message, folder, message.length);
    }
    return message;
}

void reel_put_filter_flags(reel_buffer *out, const reel_pair *filters, bool with_sides) {
    const char *separator = "";
    for (const reel_pair *filter = filters; filter && filter->key; filter++) {
        if (!with_sides && reel_ends_with(reel_text(filter->key), "-where"))
            continue;
        reel_put_format(out, "%s--%s", separator, filter->key);
        separator = " ";
        if (filter->value && *filter->value)
            reel_put_format(out, " %s", filter->value);
    }
}
