/* The built-in output formats. Each is defined in its own file and listed in table.c. */
#ifndef REEL_OUTPUT_FORMATS_H
#define REEL_OUTPUT_FORMATS_H

#include <stackreel/convert.h>

extern const reel_format reel_archive_format, reel_tachyon_format, reel_collapsed_format,
    reel_flamegraph_format, reel_heatmap_format, reel_svg_format, reel_pstats_format,
    reel_gecko_format, reel_speedscope_format, reel_pprof_format, reel_jsonl_format,
    reel_csv_format;

extern const reel_format reel_top_format, reel_info_format, reel_list_format,
    reel_cpython_pstats_format, reel_cpython_table_format;

extern const reel_format reel_diff_table_format, reel_diff_json_format, reel_diff_markdown_format,
    reel_diff_flamegraph_format, reel_diff_svg_format, reel_diff_collapsed_format;

#endif
