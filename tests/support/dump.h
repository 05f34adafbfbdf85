/* A replay as text that depends on neither its ids, its batches nor how its threads interleave. */
#ifndef TEST_DUMP_H
#define TEST_DUMP_H

#include <stackreel/reader.h>

#include "format/io/buffer.h"

/* A collector that appends the dump to `text` when it finishes. It reads the REEL_COLUMN_* bits in
 * `columns`, where 0 is all. With times, each thread's rows are listed in order. Without them a
 * source may fold rows, so equal ones are added up and sorted. Destroy it when done. */
const reel_collector *dump_collector(reel_buffer *text, uint32_t columns);

/* Dumps a profile in memory. `options` and `flags`, which gets the reader's, may be NULL. */
reel_status dump_bytes(const reel_buffer *profile, const reel_reader_options *options,
                       uint32_t columns, reel_buffer *text, uint32_t *flags, reel_error *error);

/* Fails the test, showing the first line that differs. */
void assert_same_text(const reel_buffer *actual, const reel_buffer *expected);

#endif
