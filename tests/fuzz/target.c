/* The libFuzzer entry point. The environment's FUZZ_TARGET names the parser. */
#include <stdlib.h>

#include "format/base/index.h"
#include "tests/support/drive.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    const char *target = getenv("FUZZ_TARGET");
    if (!target)
        abort();
    (void)drive_input(target, bytes, length, reel_hash_bytes(bytes, length, 0));
    return 0;
}
