#include "convert/text/frames.h"

#include "convert/text/escape.h"
#include "convert/text/json.h"
#include "convert/text/quantity.h"
#include "convert/tree/detail.h"
#include "format/base/text.h"

enum {
    WIDEST_PATH = 48
};

/* Its end, which says the most. */
void reel_put_short_path(reel_buffer *out, reel_string path) {
    const char *cut = path.length > WIDEST_PATH
                          ? memchr(path.data + path.length - WIDEST_PATH, '/', WIDEST_PATH)
                          : NULL;
    reel_put_text(out, cut ? "\xe2\x80\xa6" : "");
    reel_put_printable(out, reel_slice(path, cut ? (size_t)(cut - path.data) : 0, path.length));
}

void reel_add_frame_cells(reel_grid *grid, const reel_tables *tables, uint32_t frame,
                          bool full_names) {
    reel_string name = reel_name_of(tables, frame);
    reel_string place = reel_place_of(tables, frame);
    (full_names ? reel_put_printable : reel_put_abbreviated)(&grid->text, name);
    reel_end_cell(grid, NULL);
    if (place.data != name.data && !reel_equals(place, "~"))
        (full_names ? reel_put_printable : reel_put_short_path)(&grid->text, place);
    if (tables->frames.items[frame].line)
        reel_put_format(&grid->text, ":%d", (int)tables->frames.items[frame].line);
    reel_end_cell(grid, REEL_FAINT);
    reel_end_row(grid);
}

void reel_put_frame_json(reel_buffer *out, const reel_tables *tables, uint32_t frame) {
    reel_put_text(out, "{\"name\":");
    reel_put_json(out, reel_name_of(tables, frame));
    reel_put_text(out, ",\"file\":");
    reel_put_json(out, reel_place_of(tables, frame));
    if (tables->frames.items[frame].line)
        reel_json_integer(out, "line", tables->frames.items[frame].line, true);
}

/* Many lines may share one very long name. */
static int order_strings(reel_string a, reel_string b) {
    return a.data == b.data ? 0 : reel_compare(a, b);
}

int reel_order_by_name(const reel_tables *tables, uint32_t a, uint32_t b) {
    int order = order_strings(reel_name_of(tables, a), reel_name_of(tables, b));
    order = order ? order : order_strings(reel_place_of(tables, a), reel_place_of(tables, b));
    return order ? order : REEL_ORDER(tables->frames.items[a].line, tables->frames.items[b].line);
}

int reel_order_by_self(const reel_tables *tables, const reel_weights *weights, uint32_t a,
                       uint32_t b) {
    int order = REEL_ORDER(weights[b].self, weights[a].self);
    order = order ? order : REEL_ORDER(weights[b].total, weights[a].total);
    return order ? order : reel_order_by_name(tables, a, b);
}
