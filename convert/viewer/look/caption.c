#include "convert/viewer/look/caption.h"

#include "format/base/text.h"

/* Without its directory, which is of no use to those who are sent the result. */
static reel_string input_name(const char *path) {
    reel_string name = reel_text(reel_input_name(path));
    while (name.length > 1 && reel_ends_with(name, "/"))
        name.length--;
    return reel_basename(name);
}

void reel_put_input_names(reel_buffer *out, const reel_output_context *context) {
    if (context->baseline_name) {
        reel_put_string(out, input_name(context->baseline_name));
        reel_put_text(out, " \xe2\x86\x92 ");
    }
    reel_put_string(out, input_name(context->input_name));
}

reel_string reel_without_input_folder(const reel_output_context *context, const char *message) {
    const char *paths[] = {context->input_name, context->baseline_name};
    for (size_t i = 0; i < REEL_COUNT(paths) && paths[i]; i++) {
        const char *path = reel_input_name(paths[i]);
        size_t folder = (size_t)(input_name(paths[i]).data - path);
        if (folder && strncmp(message, path, folder) == 0)
            return reel_text(message + folder);
    }
    return reel_text(message);
}

void reel_put_filter_flags(reel_buffer *out, const reel_pair *filters) {
    for (const reel_pair *filter = filters; filter && filter->key; filter++) {
        reel_put_format(out, "%s--%s", filter == filters ? "" : " ", filter->key);
        if (filter->value && *filter->value)
            reel_put_format(out, " %s", filter->value);
    }
}
