#include "convert/outputs/table.h"

#include "format/base/error.h"

static const reel_format *const formats[] = {
    &reel_archive_format,
    &reel_tachyon_format,
    &reel_collapsed_format,
    &reel_flamegraph_format,
    &reel_heatmap_format,
    &reel_svg_format,
    &reel_pstats_format,
    &reel_gecko_format,
    &reel_speedscope_format,
    &reel_pprof_format,
    &reel_jsonl_format,
    &reel_csv_format,
    &reel_top_format,
    &reel_info_format,
    &reel_list_format,
    &reel_cpython_pstats_format,
    &reel_cpython_table_format,
    &reel_diff_table_format,
    &reel_diff_json_format,
    &reel_diff_markdown_format,
    &reel_diff_flamegraph_format,
    &reel_diff_svg_format,
    &reel_diff_collapsed_format,
};

const reel_format *reel_output_format(size_t index) {
    return index < REEL_COUNT(formats) ? formats[index] : NULL;
}
