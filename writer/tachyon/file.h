/* All of a Tachyon capture around its records: header, tables, statistics and footer. */
#ifndef REEL_TACHYON_WRITE_FILE_H
#define REEL_TACHYON_WRITE_FILE_H

#include "format/io/sink.h"
#include "format/model/tables.h"

typedef struct {
    const reel_info *info;
    const reel_tables *tables; /* frame id f is the file's frame f - 1 */
    reel_sink *records;        /* a spool */
    bool compressed;
    uint64_t start_us, samples, threads;
} reel_tachyon_contents;

uint64_t reel_tachyon_start_us(const reel_info *info);
/* Never 0, which CPython would divide by. */
uint64_t reel_tachyon_interval_us(const reel_info *info);

reel_status reel_tachyon_write_file(reel_sink *sink, const reel_tachyon_contents *contents,
                                    reel_error *error);

#endif
