/* The table of input formats, and telling them apart. */
#ifndef REEL_FORMATS_H
#define REEL_FORMATS_H

#include "reader/core/source.h"

extern const reel_source_kind reel_archive_source;
extern const reel_source_kind reel_tachyon_source;
extern const reel_source_kind reel_perf_source;
extern const reel_source_kind reel_collapsed_source;
extern const reel_source_kind reel_pprof_source;
extern const reel_source_kind reel_svg_source;

/* Takes any compression and UTF-16 off source->input and sets source->kind, from the options if
 * they name a format and else from the first bytes. */
reel_status reel_detect_format(reel_source *source, reel_error *error);

#endif
