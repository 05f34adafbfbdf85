#include "convert/viewer/look/caption.h"

#include "format/base/text.h"

/* Without its directory, which is of no use to those who are sent the result. */
static void put_input_name(reel_buffer *out, const char *path) {
    reel_string name = reel_text(reel_input_name(path));
    while (name.length > 1 && reel_ends_with(name, "/"))
        name.length--;
    reel_put_string(out, reel_basename(name));
}

void reel_put_input_names(reel_buffer *out, const reel_output_context *context) {
    if (context->baseline_name) {
        put_input_name(out, context->baseline_name);
        reel_put_text(out, " \xe2\x86\x92 ");
    }
    put_input_name(out, context->input_name);
}

void reel_put_filter_flags(reel_buffer *out, const reel_pair *filters) {
    for (const reel_pair *filter = filters; filter && filter->key; filter++) {
        reel_put_format(out, "%s--%s", filter == filters ? "" : " ", filter->key);
        if (filter->value && *filter->value)
            reel_put_format(out, " %s", filter->value);
    }
}
