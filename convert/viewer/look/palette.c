#include "convert/viewer/look/palette.h"

#include "convert/viewer/look/package.h"

enum {
    HUE_STRIDE = 3, /* reaches every hue, and moves far from the one that is taken */
    UNNAMED_RGB = 0xeadbc2
};

static bool find_packages(reel_palette *palette, const reel_tables *tables) {
    if (!REEL_EXTEND(palette->of_function, tables->functions.count) ||
        !REEL_EXTEND(palette->looks, 1))
        return false;
    const reel_string *strings = tables->strings.items;
    for (size_t id = 1; id < tables->frames.count; id++) {
        const reel_frame *frame = &tables->frames.items[id];
        const reel_function *function = &tables->functions.items[frame->function];
        uint32_t *package = &palette->of_function.items[frame->function];
        if (*package || frame->kind == REEL_KIND_SYNTHETIC)
            continue;
        reel_package found = reel_package_of(
            &(reel_site){.name = strings[function->symbol ? function->symbol : function->name],
                         .file = strings[function->file],
                         .module = strings[function->module],
                         .kind = frame->kind});
        *package = found.name.length ? reel_add_string(&palette->names, found.name) : 0;
        if (!REEL_EXTEND(palette->looks, palette->names.strings.count))
            return false;
        palette->looks.items[*package].is_standard |= found.is_standard;
    }
    return true;
}

static void weigh_packages(reel_palette *palette, const reel_tables *tables,
                           const reel_weights *stacks) {
    double area = 0;
    for (size_t id = 1; id < tables->stacks.count; id++)
        area += (double)stacks[id].total;
    for (uint32_t id = 1; area > 0 && id < tables->stacks.count; id++) {
        uint32_t function = tables->frames.items[reel_node_at(tables, id)->frame].function;
        palette->looks.items[palette->of_function.items[function]].prominence +=
            (double)stacks[id].total / area + (double)stacks[id].self / (double)stacks->total;
    }
}

static int by_prominence(const void *looks, uint32_t a, uint32_t b) {
    const reel_package_look *all = looks;
    return REEL_ORDER(all[b].prominence, all[a].prominence);
}

/* One whose neighbours are free too, while there is any: the largest packages must differ most. */
static size_t find_free_hue(const bool *is_taken, size_t hue) {
    for (size_t tries = 0;; tries++, hue = (hue + HUE_STRIDE) % REEL_HUES) {
        bool is_crowded =
            is_taken[(hue + 1) % REEL_HUES] || is_taken[(hue + REEL_HUES - 1) % REEL_HUES];
        if (!is_taken[hue] && (!is_crowded || tries >= REEL_HUES))
            return hue;
    }
}

/* Each round of hues is used up before any comes again. */
static void hand_out_colors(reel_palette *palette) {
    bool is_taken[REEL_COLORS] = {0};
    size_t handed = 0;
    for (size_t rank = 0; rank < palette->ranking.count; rank++) {
        uint32_t package = palette->ranking.items[rank];
        if (!package)
            continue;
        reel_string name = palette->names.strings.items[package];
        size_t color = (size_t)(reel_hash_bytes(name.data, name.length, 0) % REEL_COLORS);
        if (handed < REEL_COLORS) {
            size_t round = handed++ / REEL_HUES * REEL_HUES;
            color = round + find_free_hue(is_taken + round, color % REEL_HUES);
            is_taken[color] = true;
        }
        palette->looks.items[package].color = (uint8_t)color;
    }
}

reel_status reel_choose_palette(reel_palette *palette, const reel_tables *tables,
                                const reel_weights *stacks, reel_error *error) {
    REEL_TRY(reel_tables_reset(&palette->names, error));
    if (!find_packages(palette, tables) || !REEL_EXTEND(palette->ranking, palette->looks.count))
        return reel_fail_memory(error);
    REEL_TRY(reel_tables_check(&palette->names, error));
    weigh_packages(palette, tables, stacks);
    for (uint32_t package = 0; package < palette->ranking.count; package++)
        palette->ranking.items[package] = package;
    if (!reel_sort_ids(palette->ranking.items, palette->ranking.count, by_prominence,
                       palette->looks.items))
        return reel_fail_memory(error);
    hand_out_colors(palette);
    return REEL_OK;
}

void reel_palette_free(reel_palette *palette) {
    reel_tables_free(&palette->names);
    free(palette->looks.items);
    free(palette->ranking.items);
    free(palette->of_function.items);
}

uint32_t reel_package_rgb(const reel_palette *palette, uint32_t package) {
    /* The second row, for standard libraries, is paler. */
    static const uint32_t colors[2][REEL_COLORS] = {
        {0xffb9b6, 0xffc992, 0xe9e092, 0xb1ddb1, 0x9adcdb, 0xa2d4ff, 0xd1c4fd, 0xf2bade, 0xed9995,
         0xf6a962, 0xd1c45f, 0x8ec58f, 0x6fc3c3, 0x7bb9ee, 0xb7a6ec, 0xde9ac7},
        {0xf2c0bd, 0xfacea9, 0xe5dfaa, 0xbbd9bb, 0xacd8d7, 0xb0d2f0, 0xd0c7ef, 0xe8c0d9, 0xdda19e,
         0xe6b081, 0xccc482, 0x9bc09b, 0x87bfbe, 0x8eb8dc, 0xb5aadb, 0xd2a2c1},
    };
    const reel_package_look *look = &palette->looks.items[package];
    return package ? colors[look->is_standard][look->color] : UNNAMED_RGB;
}
