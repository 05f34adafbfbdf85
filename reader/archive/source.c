#include "reader/core/formats.h"

static int sniff(reel_string start) {
    (void)start;
    return 0;
}

const reel_source_kind reel_archive_source = {.about = {"reel", "not implemented"}, .sniff = sniff};
