/* A hash index from content to id, and sets of fixed-size records built on it.
 * Each index has a random seed, so crafted input cannot pile up in one bucket. */
#ifndef REEL_INDEX_H
#define REEL_INDEX_H

#include <string.h>

#include "format/base/array.h"
#include "format/base/error.h"

typedef struct {
    uint32_t hash;
    uint32_t id_plus_one; /* 0 marks a free slot */
} reel_slot;

/* A zeroed index is empty. */
typedef struct {
    reel_slot *slots;
    uint32_t mask;
    uint32_t room; /* insertions left before it must grow */
    uint64_t seed; /* set by the first reel_index_prepare */
} reel_index;

bool reel_index_grow(reel_index *index);
void reel_index_clear(reel_index *index);

/* Call before hashing a key that may be inserted. False when memory runs out. */
static inline bool reel_index_prepare(reel_index *index) {
    return index->room || reel_index_grow(index);
}

static inline size_t reel_index_bytes(const reel_index *index) {
    return (size_t)index->mask * sizeof(reel_slot);
}

static inline uint64_t reel_mix(uint64_t state, uint64_t word) {
    state = (state ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    return (state ^ state >> 32) * UINT64_C(0xd6e8feb86659fd93);
}

/* XXH3, which is the same on every platform. */
uint64_t reel_hash_bytes(const void *bytes, size_t length, uint64_t seed);

/* Probing: start at reel_index_first and call reel_index_next until the slot matches or is free. */
static inline reel_slot *reel_index_first(const reel_index *index, uint32_t hash) {
    return &index->slots[hash & index->mask];
}

static inline reel_slot *reel_index_next(const reel_index *index, const reel_slot *slot) {
    return &index->slots[(size_t)(slot - index->slots + 1) & index->mask];
}

static inline void reel_index_fill(reel_index *index, reel_slot *free_slot, uint32_t hash,
                                   size_t id) {
    *free_slot = (reel_slot){hash, (uint32_t)id + 1};
    index->room--;
}

/* An array of distinct records. They are compared as bytes, so the type must have no padding. */
#define REEL_SET(type)                                                                             \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
        reel_index index;                                                                          \
    }

/* Finds or appends `*record` and stores its position in `*id`. False when memory runs out. */
#define REEL_INTERN(set, record, id)                                                               \
    (REEL_RESERVE(set, (set).count + 1) &&                                                         \
     reel_set_intern((set).items, &(set).count, &(set).index, 1 ? (record) : (set).items,          \
                     sizeof *(set).items, id))

/* Stores the position of `*record` in `*id`, if the set has it. */
#define REEL_FIND(set, record, id)                                                                 \
    reel_set_find((set).items, &(set).index, 1 ? (record) : (set).items, sizeof *(set).items, id)

#define REEL_SET_CLEAR(set) ((set).count = 0, reel_index_clear(&(set).index))
#define REEL_SET_FREE(set) (free((set).items), free((set).index.slots))
#define REEL_SET_BYTES(set) ((set).count * sizeof *(set).items + reel_index_bytes(&(set).index))

static inline uint32_t reel_hash_record(const reel_index *index, const void *record, size_t size) {
    uint64_t state = index->seed;
    uint64_t word = 0;
    for (size_t at = 0; at + 8 <= size; at += 8) {
        memcpy(&word, (const char *)record + at, 8);
        state = reel_mix(state ^ state >> 29, word);
    }
    if (size % 8) { /* apart from the loop, so that every copy has a constant size */
        word = 0;
        memcpy(&word, (const char *)record + size - size % 8, size % 8);
        state = reel_mix(state ^ state >> 29, word);
    }
    return (uint32_t)(state >> 32);
}

/* The slot that holds this record, or else the free one for it. The index must have slots. */
static inline reel_slot *reel_set_search(const void *items, const reel_index *index,
                                         const void *record, size_t size, uint32_t *hash) {
    *hash = reel_hash_record(index, record, size);
    reel_slot *slot = reel_index_first(index, *hash);
    while (slot->id_plus_one &&
           (slot->hash != *hash ||
            memcmp((const char *)items + (slot->id_plus_one - 1) * size, record, size) != 0))
        slot = reel_index_next(index, slot);
    return slot;
}

/* The same, for a record that may be added. NULL when memory runs out. */
static inline reel_slot *reel_set_probe(const void *items, reel_index *index, const void *record,
                                        size_t size, uint32_t *hash) {
    return reel_index_prepare(index) ? reel_set_search(items, index, record, size, hash) : NULL;
}

static inline bool reel_set_find(const void *items, const reel_index *index, const void *record,
                                 size_t size, uint32_t *id) {
    uint32_t hash = 0;
    uint32_t found =
        index->slots ? reel_set_search(items, index, record, size, &hash)->id_plus_one : 0;
    if (found)
        *id = found - 1;
    return found;
}

static inline bool reel_set_intern(void *items, size_t *count, reel_index *index,
                                   const void *record, size_t size, uint32_t *id) {
    uint32_t hash = 0;
    reel_slot *slot = reel_set_probe(items, index, record, size, &hash);
    if (!slot)
        return false;
    if (slot->id_plus_one) {
        *id = slot->id_plus_one - 1;
        return true;
    }
    memcpy((char *)items + *count * size, record, size);
    reel_index_fill(index, slot, hash, *count);
    *id = (uint32_t)(*count)++;
    return true;
}

#endif
