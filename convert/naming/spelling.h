/* How frames and threads are spelled in collapsed text, and in the SVG flame graphs. */
#ifndef REEL_SPELLING_H
#define REEL_SPELLING_H

#include "format/io/buffer.h"
#include "format/model/remap.h"

/* The switches of stackcollapse-perf.pl. */
#define REEL_SPELLING_OPTIONS                                                                      \
    {"pid", NULL, "add the process id to each command's name"},                                    \
        {"tid", NULL, "add the process and thread ids to each command's name"},                    \
        {"kernel", NULL, "mark kernel frames with _[k]"},                                          \
        {"jit", NULL, "mark JIT frames with _[j]"}, {                                              \
        "addrs", NULL, "show the address of each unknown symbol"                                   \
    }

void reel_spell_frame(reel_buffer *out, const reel_tables *tables, uint32_t frame,
                      const reel_pair *settings);

/* The roots that name a thread, joined by ';'. Nothing for an unknown thread. */
void reel_spell_thread(reel_buffer *out, const reel_tables *tables, uint32_t thread,
                       const reel_pair *settings);

/* Whether a stack only stands in for a missing one, so that a thread's roots can replace it. */
bool reel_is_no_stack(const reel_tables *tables, uint32_t stack);

/* The frame whose name is this text. It has the id of that string, so its tables must get all their
 * functions and frames this way. */
uint32_t reel_add_spelled_frame(reel_tables *tables, const reel_buffer *text);

/* A profile's frame mapper: one frame for each spelling, which is its function's name. */
uint32_t reel_map_to_spelling(reel_remap *remap, uint32_t frame);

/* A thread's name for people: "worker (tid 7)". It is not yet escaped. */
void reel_put_thread_name(reel_buffer *out, const reel_tables *tables, uint32_t thread);

#endif
