/* Dividing the reading into units, leaving out what no wanted sample depends on, and decoding them
 * ahead on other threads. The units are the same for any number of threads. */
#ifndef REEL_UNITS_H
#define REEL_UNITS_H

#include "reader/core/state.h"

/* For this many tasks: the threads beside the caller's, and the sources that are open at once. */
size_t reel_count_workers(const reel_reader *reader, size_t tasks);
size_t reel_count_readings(const reel_reader *reader, size_t tasks);

/* Plans the units from the request, and starts work on them. */
reel_status reel_start_units(reel_reader *reader, reel_error *error);

/* Makes the next unit the reader's, open or failed, and perhaps with rows. False after the last. */
bool reel_take_unit(reel_reader *reader);

/* Ends the threads and closes the sources. */
void reel_stop_units(reel_reader *reader);

#endif
