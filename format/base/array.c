#include "format/base/array.h"

#include <string.h>

bool reel_array_reserve(void *items_address, size_t *capacity, size_t wanted, size_t item_size) {
    size_t grown = *capacity < 8 ? 16 : *capacity * 2;
    if (grown < wanted)
        grown = wanted;
    if (grown > PTRDIFF_MAX / item_size)
        return false;
    void *items = NULL;
    memcpy(&items, items_address, sizeof items);
    items = realloc(items, grown * item_size);
    if (!items)
        return false;
    memcpy(items_address, &items, sizeof items);
    *capacity = grown;
    return true;
}

bool reel_array_extend(void *items_address, size_t *count, size_t *capacity, size_t wanted,
                       size_t item_size) {
    if (wanted > *capacity && !reel_array_reserve(items_address, capacity, wanted, item_size))
        return false;
    char *items = NULL;
    memcpy(&items, items_address, sizeof items);
    memset(items + *count * item_size, 0, (wanted - *count) * item_size);
    *count = wanted;
    return true;
}

bool reel_sort_ids(uint32_t *ids, size_t count, reel_order_fn order, const void *context) {
    if (count < 2)
        return true;
    uint32_t *spare = malloc(count * sizeof *spare);
    if (!spare)
        return false;
    uint32_t *from = ids;
    uint32_t *to = spare;
    for (size_t width = 1; width < count; width *= 2) {
        for (size_t start = 0; start < count; start += 2 * width) {
            size_t middle = count - start > width ? start + width : count;
            size_t end = count - middle > width ? middle + width : count;
            size_t left = start;
            size_t right = middle;
            for (size_t at = start; at < end; at++) {
                bool take_left =
                    right == end || (left < middle && order(context, from[left], from[right]) <= 0);
                to[at] = from[take_left ? left++ : right++];
            }
        }
        uint32_t *merged = to;
        to = from;
        from = merged;
    }
    if (from != ids)
        memcpy(ids, from, count * sizeof *ids);
    free(spare);
    return true;
}
