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
    size_t records_end;
    reel_ids frames; /* the file's frame index to frame id */
} tachyon_file;

int reel_tachyon_sniff(reel_string start);

/* Reads the window, which holds the whole file, into the source's metadata and tables. */
reel_status reel_tachyon_read_file(tachyon_file *file, reel_source *source, reel_error *error);

#endif
