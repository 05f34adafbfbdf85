#include "format/base/index.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "format/system/clock.h"

uint64_t reel_hash_bytes(const void *bytes, size_t length, uint64_t seed) {
    return XXH3_64bits_withSeed(bytes, length, seed);
}

/* The clock and a heap address cost no system call, and a file's author can foresee neither. */
static uint64_t random_seed(const void *address) {
    return reel_mix((uintptr_t)address, (uint64_t)reel_monotonic_ns());
}

bool reel_index_grow(reel_index *index) {
    size_t old_size = index->slots ? (size_t)index->mask + 1 : 0;
    if (old_size >= 1U << 30)
        return false;
    /* Small tables grow faster, to spend less of their life being rehashed. */
    size_t size = !old_size ? 64 : old_size * (old_size < 65536 ? 4 : 2);
    reel_index grown = {calloc(size, sizeof(reel_slot)), (uint32_t)size - 1, (uint32_t)size / 2,
                        index->slots ? index->seed : random_seed(index)};
    if (!grown.slots)
        return false;
    for (size_t at = 0; at < old_size; at++) {
        reel_slot old = index->slots[at];
        if (!old.id_plus_one)
            continue;
        reel_slot *slot = reel_index_first(&grown, old.hash);
        while (slot->id_plus_one)
            slot = reel_index_next(&grown, slot);
        reel_index_fill(&grown, slot, old.hash, old.id_plus_one - 1);
    }
    free(index->slots);
    *index = grown;
    return true;
}

void reel_index_clear(reel_index *index) {
    free(index->slots);
    *index = (reel_index){0};
}
