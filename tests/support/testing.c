#include "tests/support/testing.h"

#include <errno.h>
#include <stdio.h>

#include "format/base/index.h"

uint64_t random_below(uint64_t *state, uint64_t bound) {
    uint64_t mixed = reel_mix(*state += UINT64_C(0x9e3779b97f4a7c15), 0);
    return (mixed ^ mixed >> 32) % bound;
}

int write_to_buffer(void *user, const void *bytes, size_t length) {
    reel_put(user, bytes, length);
    return ((reel_buffer *)user)->failed ? ENOMEM : 0;
}

reel_buffer read_file(const char *path) {
    reel_buffer bytes = {0};
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    char piece[4096];
    for (size_t got = 0; (got = fread(piece, 1, sizeof piece, file)) > 0;)
        reel_put(&bytes, piece, got);
    assert_int_equal(fclose(file), 0);
    return bytes;
}
