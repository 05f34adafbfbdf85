#include "convert/outputs/svg/drawing.h"

#include <inttypes.h>

#include "convert/core/settings.h"
#include "convert/naming/lines.h"
#include "convert/text/escape.h"
#include "convert/text/quantity.h"
#include "format/base/text.h"

enum {
    PAGE_WIDTH = 1200,
    MARGIN = 10,
    HEADER_HEIGHT = 54,
    ROW_HEIGHT = 16,
    BOXES_THAT_BROWSERS_MANAGE = 200000
};

static const double letter_width = 7.3; /* of a 12px monospaced font */

typedef struct {
    const reel_drawing *drawing;
    reel_children children;
    uint32_t *name_ranks;
    int64_t *lefts; /* by stack; -1 if it is not drawn */
    uint32_t rows;
    size_t boxes, pruned;
} layout;

reel_status reel_check_svg_settings(const reel_output_context *context, reel_error *error) {
    return reel_read_percent(context->settings, "min-percent", &(double){0}, error);
}

void reel_put_svg_amount(reel_buffer *out, const reel_profile *profile, int64_t weight,
                         bool is_root) {
    reel_put_grouped(out, weight, reel_profile_metric(profile)->decimals);
    reel_put_char(out, ' ');
    reel_put_xml(out, reel_text(reel_unit_name(reel_profile_metric(profile))));
    reel_put_text(out, ", ");
    reel_put_places(out, profile->weight ? 100 * (double)weight / (double)profile->weight : 0,
                    is_root ? 0 : 2);
    reel_put_char(out, '%');
}

static int by_name(const void *context, uint32_t a, uint32_t b) {
    const layout *plan = context;
    const reel_tables *tables = plan->drawing->tables;
    return REEL_ORDER(plan->name_ranks[(size_t)reel_node_at(tables, a)->frame * 2],
                      plan->name_ranks[(size_t)reel_node_at(tables, b)->frame * 2]);
}

static bool lay_out(layout *plan, double min_percent) {
    const reel_tables *tables = plan->drawing->tables;
    const reel_weights *widths = plan->drawing->widths;
    plan->name_ranks = reel_rank_names(tables);
    plan->lefts = reel_calloc(tables->stacks.count, sizeof *plan->lefts);
    if (!reel_list_children(&plan->children, tables) || !plan->name_ranks || !plan->lefts)
        return false;
    for (uint32_t parent = 0; parent < tables->stacks.count; parent++) {
        uint32_t *children = plan->children.ids + plan->children.starts[parent];
        size_t count = plan->children.starts[parent + 1] - plan->children.starts[parent];
        if (!reel_sort_ids(children, count, by_name, plan))
            return false;
        int64_t left = plan->lefts[parent];
        if (left >= 0 && reel_node_at(tables, parent)->depth >= plan->rows)
            plan->rows = reel_node_at(tables, parent)->depth + 1;
        plan->boxes += left >= 0;
        for (size_t i = 0; i < count; i++) {
            int64_t width = widths[children[i]].total;
            bool drawn = left >= 0 && width > 0 &&
                         100 * (double)width >= min_percent * (double)widths[0].total;
            plan->pruned += !drawn && width > 0;
            plan->lefts[children[i]] = drawn ? left : -1;
            left += left >= 0 ? width : 0;
        }
    }
    return true;
}

static void put_percent(reel_buffer *out, const char *attribute, double percent) {
    reel_put_text(out, attribute);
    reel_put_double(out, percent, 6);
    reel_put_text(out, "%\"");
}

static void put_label(reel_buffer *out, reel_string name, double left, double width, uint64_t y) {
    double room = width / 100 * (PAGE_WIDTH - 2 * MARGIN) / letter_width - 0.8;
    if (room < 3)
        return;
    size_t length = name.length;
    if ((double)reel_count_points(name) > room) {
        uint32_t point = 0;
        length = 0;
        for (size_t letters = 0; (double)letters + 3 <= room; letters++)
            length += reel_decode_utf8(name.data + length, name.length - length, &point);
    }
    put_percent(out, "<text x=\"", left + 0.25);
    reel_put_format(out, " y=\"%" PRIu64 "\">", y + ROW_HEIGHT - 5);
    reel_put_xml(out, reel_slice(name, 0, length));
    reel_put_text(out, length < name.length ? "..</text>" : "</text>");
}

/* fg:x and fg:w are inferno's: exact amounts, from which the stacks can be rebuilt. */
static void put_box(const layout *plan, uint32_t stack, reel_buffer *out) {
    const reel_drawing *drawing = plan->drawing;
    const reel_stack *node = reel_node_at(drawing->tables, stack);
    reel_string name = stack ? reel_name_of(drawing->tables, node->frame) : reel_text("all");
    double scale = 100 / (double)drawing->widths[0].total;
    double left = (double)plan->lefts[stack] * scale;
    double width = (double)drawing->widths[stack].total * scale;
    /* The root is on top, or the picture would open on the thin tips of the deepest stacks. */
    uint64_t y = HEADER_HEIGHT + (uint64_t)node->depth * ROW_HEIGHT;
    reel_put_text(out, "<g><title>");
    reel_put_xml(out, name);
    reel_put_text(out, " (");
    uint32_t color = drawing->describe(drawing->subject, stack, out);
    put_percent(out, ")</title><rect x=\"", left);
    reel_put_text(out, " y=\"");
    reel_put_unsigned(out, y);
    put_percent(out, "\" width=\"", width);
    reel_put_format(out, " height=\"%d\" fill=\"#%06" PRIx32 "\" fg:x=\"", ROW_HEIGHT - 1, color);
    reel_put_decimal(out, plan->lefts[stack], drawing->decimals);
    reel_put_text(out, "\" fg:w=\"");
    reel_put_decimal(out, drawing->widths[stack].total, drawing->decimals);
    reel_put_text(out, "\"/>");
    put_label(out, name, left, width, y);
    reel_put_text(out, "</g>\n");
}

static void put_page(const layout *plan, reel_buffer *out) {
    const reel_drawing *drawing = plan->drawing;
    const char *title = reel_pair_value(drawing->context->settings, "title");
    int64_t total = drawing->widths[0].total;
    uint64_t height = HEADER_HEIGHT + (uint64_t)plan->rows * ROW_HEIGHT + MARGIN;
    reel_put_format(
        out,
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
        "<svg version=\"1.1\" width=\"%d\" height=\"%" PRIu64 "\" viewBox=\"0 0 %d %" PRIu64 "\" "
        "xmlns=\"http://www.w3.org/2000/svg\" xmlns:fg=\"http://github.com/jonhoo/inferno\">\n"
        "<style>text{font:12px monospace;fill:#1a1a1a}#title{font:17px sans-serif}"
        "#subtitle{font:12px sans-serif;fill:#555}#frames g:hover rect{stroke:#000}</style>\n"
        "<rect width=\"100%%\" height=\"100%%\" fill=\"#fbfaf7\"/>\n"
        "<text id=\"title\" x=\"50%%\" y=\"24\" text-anchor=\"middle\">",
        PAGE_WIDTH, height, PAGE_WIDTH, height);
    reel_put_xml(out, reel_text(title ? title : drawing->title));
    reel_put_text(out, "</text>\n<text id=\"subtitle\" x=\"50%\" y=\"43\" text-anchor=\"middle\">");
    reel_put_text(out, total > 0 ? drawing->subtitle : "No samples");
    if (plan->pruned)
        reel_put_format(out, " %zu narrow boxes are counted in their parents.", plan->pruned);
    reel_put_format(out, "</text>\n<svg id=\"frames\" x=\"%d\" width=\"%d\" total_samples=\"",
                    MARGIN, PAGE_WIDTH - 2 * MARGIN);
    reel_put_decimal(out, total, drawing->decimals);
    reel_put_text(out, "\">\n");
    for (uint32_t stack = 0; total > 0 && stack < drawing->tables->stacks.count && !out->failed;
         stack++)
        if (plan->lefts[stack] >= 0)
            put_box(plan, stack, out);
    reel_put_text(out, "</svg>\n</svg>\n");
}

reel_status reel_draw_svg(const reel_drawing *drawing, reel_buffer *out, reel_error *error) {
    layout plan = {.drawing = drawing};
    double min_percent = 0;
    REEL_TRY(reel_read_percent(drawing->context->settings, "min-percent", &min_percent, error));
    bool fine = lay_out(&plan, min_percent);
    if (fine)
        put_page(&plan, out);
    if (plan.boxes > BOXES_THAT_BROWSERS_MANAGE)
        reel_warn(
            drawing->context->warn, drawing->context->user,
            "an SVG of %zu boxes is slow in a browser; try --min-percent 0.01, or an .html page",
            plan.boxes);
    reel_children_free(&plan.children);
    free(plan.name_ranks);
    free(plan.lefts);
    return fine ? REEL_OK : reel_fail_memory(error);
}
