/* What a job's paths lead to, before any of them is opened. */
#ifndef REEL_OVERLAP_H
#define REEL_OVERLAP_H

#include <stackreel/reader.h>

/* Whether `output` is one of the NULL-terminated `inputs`, or a file that one of them contains. */
bool reel_is_among_inputs(const char *output, const char *const *inputs,
                          const reel_reader_options *options);
/* The files need not exist yet. */
bool reel_is_same_place(const char *a, const char *b);
/* Whether one of them is a pipe, a terminal or the like. */
bool reel_names_a_stream(const char *const *inputs);

#endif
