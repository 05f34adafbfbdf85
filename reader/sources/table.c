#include "reader/sources/table.h"

const reel_source_kind *const reel_source_kinds[] = {
    &reel_archive_source,
    &reel_tachyon_source,
    &reel_perf_source,
    &reel_collapsed_source,
    &reel_pprof_source,
    &reel_svg_source,
    &reel_v8_source,
    &reel_speedscope_source,
    &reel_gecko_source,
    &reel_jfr_source,
    &reel_mojo_source,
    &reel_stacks_source,
    NULL,
};

const reel_pair *reel_input_format(size_t index) {
    return index < REEL_COUNT(reel_source_kinds) - 1 ? &reel_source_kinds[index]->about : NULL;
}

const reel_option *reel_input_settings(size_t index) {
    return reel_input_format(index) ? reel_source_kinds[index]->settings : NULL;
}
