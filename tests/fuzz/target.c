/* The libFuzzer entry point. It is built once for each parser, with FUZZ_TARGET as its name. */
#include "format/base/index.h"
#include "tests/support/drive.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    (void)drive_input(FUZZ_TARGET, bytes, length, reel_hash_bytes(bytes, length, 0));
    return 0;
}
