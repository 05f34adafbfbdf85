/* The built-in input formats. Each is defined in its own folder and listed in table.c. */
#ifndef REEL_SOURCE_TABLE_H
#define REEL_SOURCE_TABLE_H

#include "reader/core/source.h"

/* For the formats whose files can hold several kinds of sample, which are never added up. */
#define REEL_EVENT_SETTING                                                                         \
    { "event", "NAME", "read this event or map, instead of the first" }

extern const reel_source_kind reel_archive_source;
extern const reel_source_kind reel_tachyon_source;
extern const reel_source_kind reel_perf_source;
extern const reel_source_kind reel_collapsed_source;
extern const reel_source_kind reel_pprof_source;
extern const reel_source_kind reel_svg_source;
extern const reel_source_kind reel_v8_source;
extern const reel_source_kind reel_speedscope_source;
extern const reel_source_kind reel_gecko_source;
extern const reel_source_kind reel_jfr_source;
extern const reel_source_kind reel_mojo_source;
extern const reel_source_kind reel_stacks_source;

/* NULL-terminated. Of two that rate an input alike, the earlier one reads it. */
extern const reel_source_kind *const reel_source_kinds[];

#endif
