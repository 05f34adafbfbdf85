/* Archives in memory, for the suites that read them. The caller frees each result's `data`. */
#ifndef TEST_ARCHIVES_H
#define TEST_ARCHIVES_H

#include <stackreel/writer.h>

#include "format/io/buffer.h"

/* A random profile as an archive; `size` and REEL_WRITE_OFFLINE are added to the options. */
reel_buffer random_archive(uint64_t seed, size_t rows, reel_writer_options options);
/* The dump of that profile, made without the archive. */
reel_buffer random_dump(uint64_t seed, size_t rows, uint32_t columns);

#endif
