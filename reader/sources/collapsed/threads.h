/* The roots by which CPython, py-spy, Austin and async-profiler name a thread. */
#ifndef REEL_COLLAPSED_THREADS_H
#define REEL_COLLAPSED_THREADS_H

#include "format/io/buffer.h"
#include "format/model/tables.h"

/* Whether a line that starts with these two names has a thread for its root. */
bool reel_names_thread(reel_string first, reel_string second);

/* Whether the text starts as py-spy's root for a process does: process 123:"command". */
bool reel_starts_with_command(reel_string text);

/* Adds what one more root says to `*thread`, which is 0 at a line's start. False if the text is a
 * frame. Failures are remembered in `tables`. */
bool reel_step_into_thread(reel_tables *tables, uint32_t *thread, reel_string text,
                           reel_buffer *scratch);

#endif
