/* What the library's own code can ask of a reader, beyond the public interface. */
#ifndef REEL_HINTS_H
#define REEL_HINTS_H

#include <stackreel/reader.h>

/* How many samples it has passed over so far because they were not preferred. */
uint64_t reel_reader_skipped_samples(const reel_reader *reader);

#endif
