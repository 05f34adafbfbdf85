/* cmocka, and what every suite needs. */
#ifndef TEST_TESTING_H
#define TEST_TESTING_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "format/io/buffer.h"

/* Fails the test, with the message, unless `call` gives REEL_OK. It may use `&error`. */
#define assert_ok(call)                                                                            \
    do {                                                                                           \
        reel_error error = {0};                                                                    \
        if ((call) != REEL_OK)                                                                     \
            fail_msg("%s: %s", #call, error.message);                                              \
    } while (0)

/* A seeded generator: the same state gives the same numbers everywhere. Below `bound` > 0. */
uint64_t random_below(uint64_t *state, uint64_t bound);

/* A reel_write_fn that appends to the reel_buffer `user`. */
int write_to_buffer(void *user, const void *bytes, size_t length);

/* The caller frees `data`. */
reel_buffer read_file(const char *path);

#endif
