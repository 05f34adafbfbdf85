/* All of a Tachyon capture but its records: header, footer, statistics and tables. */
#ifndef REEL_TACHYON_FILE_H
#define REEL_TACHYON_FILE_H

#include "reader/core/source.h"

typedef struct {
    bool big_endian;
    bool compressed;
    uint64_t start_us;
    uint64_t samples;
    uint64_t samples_mask; /* the pre-release header holds only the low 32 bits */
    size_t records_end, frames_at, frames_end;
    reel_ids frames; /* the file's frame index to frame id */
} tachyon_file;

int reel_tachyon_sniff(reel_string start);
bool reel_tachyon_is_unfinished(reel_string start);

/* These read the window, which holds the whole file: first into the source's metadata, and then
 * into its tables. */
reel_status reel_tachyon_read_header(tachyon_file *file, reel_source *source, reel_error *error);
reel_status reel_tachyon_read_tables(tachyon_file *file, reel_source *source, reel_error *error);

#endif
