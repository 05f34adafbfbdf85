#include "convert/viewer/page.h"

#include "convert/core/settings.h"
#include "convert/text/escape.h"
#include "convert/viewer/data/header.h"
#include "convert/viewer/data/pack.h"
#include "convert/viewer/data/prune.h"
#include "convert/viewer/data/sources.h"
#include "format/base/text.h"
#include "viewer_template.h"

reel_status reel_check_page_settings(const reel_output_context *context, reel_error *error) {
    double percent = 0;
    REEL_TRY(reel_read_percent(context->settings, "min-percent", &percent, error));
    return reel_check_source_maps(context->settings, error);
}

/* Without its directory, which is of no use to those who are sent the page. */
static void put_input_name(reel_buffer *out, const char *path) {
    reel_string name = reel_text(reel_input_name(path));
    while (name.length > 1 && reel_ends_with(name, "/"))
        name.length--;
    reel_put_xml(out, reel_basename(name));
}

static void put_title(reel_buffer *out, const reel_output_context *context) {
    const char *title = reel_pair_value(context->settings, "title");
    if (title) {
        reel_put_xml(out, reel_text(title));
        return;
    }
    if (context->baseline_name) {
        put_input_name(out, context->baseline_name);
        reel_put_text(out, " &rarr; ");
    }
    put_input_name(out, context->input_name);
}

/* Writes the template up to a placeholder, and moves past that. */
static void put_until(reel_buffer *out, reel_string *rest, const char *placeholder) {
    size_t length = (size_t)(reel_find(*rest, placeholder) - rest->data);
    reel_put(out, rest->data, length);
    *rest = reel_slice(*rest, length + strlen(placeholder), rest->length);
}

static bool fill_template(reel_buffer *out, const reel_page_content *content) {
    reel_string rest = {(const char *)viewer_template, sizeof viewer_template};
    put_until(out, &rest, "{{title}}");
    put_title(out, content->context);
    put_until(out, &rest, "{{header}}");
    bool fits = reel_put_page_header(out, content);
    put_until(out, &rest, "{{samples}}");
    fits = fits && reel_pack_samples(out, &content->samples);
    reel_put_string(out, rest);
    return fits;
}

reel_status reel_put_page(reel_buffer *out, reel_page_content content, reel_error *error) {
    const reel_output_context *context = content.context;
    double min_percent = 0;
    REEL_TRY(reel_read_percent(context->settings, "min-percent", &min_percent, error));
    reel_pruned pruned = {0};
    reel_status status = reel_prune_page(&content, min_percent, &pruned, error);
    if (status == REEL_OK && content.pruned_to_fit)
        reel_warn(context->warn, context->user,
                  "folded calls below %g%% into [pruned], as a page holds at most %u stacks",
                  content.pruned_percent, REEL_MAX_PAGE_STACKS);
    if (status == REEL_OK && !fill_template(out, &content))
        status = reel_fail_memory(error);
    reel_pruned_free(&pruned);
    return status;
}
