/* Pushing arbitrary bytes through a parser and on through the outputs, for fuzzing. */
#ifndef TEST_DRIVE_H
#define TEST_DRIVE_H

#include <stackreel/format.h>

/* `target` is an input format, or "symbols". `variant` picks the output, filter and options; there
 * are DRIVE_VARIANTS that differ in their output. Aborts if a failure has no message. */
reel_status drive_input(const char *target, const void *bytes, size_t length, uint64_t variant);

enum {
    DRIVE_VARIANTS = 21
};

#endif
