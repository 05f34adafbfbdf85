/* What the JSON formats leave to be worked out: clocks, kinds of frames, and threads' ids. */
#ifndef REEL_JSON_FACTS_H
#define REEL_JSON_FACTS_H

#include "format/io/buffer.h"
#include "format/model/tables.h"

/* Sets the start, and the duration if the end is later. Producers differ in their clocks, so a
 * start that is too late for a machine's uptime is taken as the wall clock. */
void reel_describe_span(reel_info *info, int64_t start_ns, int64_t end_ns);

/* The string id of a buffer's text. If the buffer has failed, so do the tables. */
uint32_t reel_add_buffer(reel_tables *tables, const reel_buffer *text);

/* From one string id to another: a file: URL becomes its path, so that the source can be found. */
uint32_t reel_add_path(reel_tables *tables, uint32_t url, reel_buffer *scratch);

/* A frame with its function. Its kind follows from its file where that tells, and is else `kind`.
 * It is not yet added to the tables. */
reel_frame reel_describe_frame(reel_tables *tables, const reel_function *function, int64_t line,
                               uint8_t kind);

/* The thread that stackreel's outputs call by this name, such as "worker (tid 7), input 2". */
reel_thread reel_parse_own_thread(reel_tables *tables, reel_string name);

/* Adds the `number`th thread of a file. One with no tid gets that number after its name, if it
 * would otherwise be taken for an earlier one. */
uint32_t reel_add_listed_thread(reel_tables *tables, reel_thread thread, size_t number);

#endif
