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

/* By radix, from the lowest byte, leaving out those in which all keys agree. */
bool reel_sort_by_key(uint32_t *ids, size_t count, const uint64_t *keys) {
    uint64_t differing = 0;
    for (size_t i = 0; i < count; i++)
        differing |= keys[ids[i]] ^ keys[ids[0]];
    uint32_t *spare = reel_calloc(count, sizeof *spare);
    for (unsigned shift = 0; spare && shift < 64; shift += 8) {
        if (!(uint8_t)(differing >> shift))
            continue;
        size_t places[257] = {0};
        memcpy(spare, ids, count * sizeof *ids);
        for (size_t i = 0; i < count; i++)
            places[(uint8_t)(keys[spare[i]] >> shift) + 1]++;
        for (size_t byte = 1; byte < 256; byte++)
            places[byte] += places[byte - 1];
        for (size_t i = 0; i < count; i++)
            ids[places[(uint8_t)(keys[spare[i]] >> shift)]++] = spare[i];
    }
    bool fits = spare;
    free(spare);
    return fits;
}
