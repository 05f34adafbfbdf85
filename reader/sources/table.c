#include "reader/sources/table.h"

#define ADDRESS(kind) &(kind),
const reel_source_kind *const reel_source_kinds[] = {REEL_SOURCES(ADDRESS) NULL};

const reel_pair *reel_input_format(size_t index) {
    return index < REEL_COUNT(reel_source_kinds) - 1 ? &reel_source_kinds[index]->about : NULL;
}

const reel_option *reel_input_settings(size_t index) {
    return reel_input_format(index) ? reel_source_kinds[index]->settings : NULL;
}
