/* A Tachyon capture's records, decoded as a stream into rows. */
#ifndef REEL_TACHYON_RECORDS_H
#define REEL_TACHYON_RECORDS_H

#include "format/layout/tachyon.h"
#include "reader/sources/tachyon/file.h"

#define TACHYON_RECENT_THREADS 251 /* a prime, because some systems' ids are aligned addresses */

typedef struct {
    uint64_t time_ns;
    size_t depth;
    reel_ids path; /* its stack at each depth, so that dropping frames costs nothing */
} tachyon_thread;

/* Zero it, and set `file` and `input`. */
typedef struct {
    tachyon_file file;
    bool wants_thread; /* to decompress `input`, which has not been read from */
    reel_input *input;
    REEL_ARRAY(tachyon_thread) threads; /* by thread id */
    tachyon_thread current;             /* a copy of the one at hand, while a batch is read */
    uint32_t recent_threads[TACHYON_RECENT_THREADS]; /* ids, by the remainder of the tid */
    uint64_t path_bytes;
    uint32_t thread;                                     /* of the record at hand */
    uint8_t thread_bytes[TACHYON_RECORD_HEAD_BYTES - 1]; /* as that record names it */
    uint64_t repeats;                                    /* samples left in it */
    size_t most_rows, most_stacks;                       /* at which the batch ends */
    uint64_t cut_samples, repeat_samples;
    uint64_t counts[TACHYON_RECORD_KINDS];
} tachyon_records;

/* Fills the source's rows. It sets source->ended after the last record. */
reel_status reel_tachyon_read_records(tachyon_records *records, reel_source *source,
                                      reel_error *error);

static inline uint64_t reel_tachyon_samples_read(const tachyon_records *records) {
    return records->repeat_samples + records->counts[TACHYON_FULL] +
           records->counts[TACHYON_SUFFIX] + records->counts[TACHYON_POP_PUSH];
}

static inline bool reel_tachyon_is_of_thread(const tachyon_records *records,
                                             const uint8_t *record) {
    return memcmp(record, records->thread_bytes, sizeof records->thread_bytes) == 0;
}

#endif
