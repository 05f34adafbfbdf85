/* Growable arrays. A zeroed one is empty, and `items` is released with free(). */
#ifndef REEL_ARRAY_H
#define REEL_ARRAY_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

#define REEL_ARRAY(type)                                                                           \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

typedef REEL_ARRAY(uint32_t) reel_ids;

/* Makes room for `wanted` items. False when memory runs out, with the array unchanged. */
#define REEL_RESERVE(array, wanted)                                                                \
    ((wanted) <= (array).capacity ||                                                               \
     reel_array_reserve(&(array).items, &(array).capacity, wanted, sizeof *(array).items))

/* Appends a value. False when memory runs out. */
#define REEL_PUSH(array, ...)                                                                      \
    (REEL_RESERVE(array, (array).count + 1) &&                                                     \
     ((array).items[(array).count++] = (__VA_ARGS__), true))

/* Grows to at least `wanted` items, the new ones zeroed. False when memory runs out. */
#define REEL_EXTEND(array, wanted)                                                                 \
    ((wanted) <= (array).count ||                                                                  \
     reel_array_extend(&(array).items, &(array).count, &(array).capacity, wanted,                  \
                       sizeof *(array).items))

bool reel_array_reserve(void *items_address, size_t *capacity, size_t wanted, size_t item_size);
bool reel_array_extend(void *items_address, size_t *count, size_t *capacity, size_t wanted,
                       size_t item_size);

/* calloc that gives a block even for no items, so that NULL always means failure. */
static inline void *reel_calloc(size_t count, size_t item_size) {
    return calloc(count ? count : 1, item_size);
}

/* Negative when `a` goes before `b`. */
typedef int (*reel_order_fn)(const void *context, uint32_t a, uint32_t b);

/* A stable sort of ids. False when memory runs out. */
bool reel_sort_ids(uint32_t *ids, size_t count, reel_order_fn order, const void *context);

/* A stable sort of ids by keys[id], in linear time. False when memory runs out. */
bool reel_sort_by_key(uint32_t *ids, size_t count, const uint64_t *keys);

#define REEL_ORDER(a, b) (((a) > (b)) - ((a) < (b)))

#endif
