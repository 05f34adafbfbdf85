#include "reader/symbols/table.h"

enum {
    /* How far the last symbol reaches, if it has no size and nothing follows it. */
    LAST_SYMBOL_BYTES = 1 << 12,
    MOST_ALIASES = 1024
};

static bool sort_by_start(reel_symbol_table *table) {
    size_t count = table->count;
    uint64_t *starts = reel_calloc(count, sizeof *starts);
    uint32_t *order = reel_calloc(count, sizeof *order);
    reel_symbol *sorted = reel_calloc(count, sizeof *sorted);
    bool fits = starts && order && sorted;
    for (size_t i = 0; fits && i < count; i++) {
        starts[i] = table->items[i].start;
        order[i] = (uint32_t)i;
    }
    fits = fits && reel_sort_by_key(order, count, starts);
    for (size_t i = 0; fits && i < count; i++)
        sorted[i] = table->items[order[i]];
    free(fits ? table->items : sorted);
    if (fits)
        *table = (reel_symbol_table){sorted, count, count};
    free(starts);
    free(order);
    return fits;
}

static size_t count_underscores(reel_string name) {
    size_t count = 0;
    while (count < name.length && name.data[count] == '_')
        count++;
    return count;
}

/* Of aliases of one rank, perf shows the one with fewer leading underscores, and then the longer.
 */
static bool is_better(const reel_symbol *symbol, const reel_symbol *other) {
    if (symbol->rank != other->rank || !symbol->name || !other->name)
        return symbol->rank > other->rank;
    reel_string name = reel_symbol_name(symbol);
    reel_string other_name = reel_symbol_name(other);
    int order = REEL_ORDER(count_underscores(other_name), count_underscores(name));
    return order ? order > 0 : name.length > other_name.length;
}

bool reel_sort_symbols(reel_symbol_table *table) {
    size_t in_order = 1;
    while (in_order < table->count &&
           table->items[in_order - 1].start <= table->items[in_order].start)
        in_order++;
    if (in_order < table->count && !sort_by_start(table)) {
        table->count = 0;
        return false;
    }
    return true;
}

const reel_symbol *reel_find_symbol(const reel_symbol_table *table, uint64_t address) {
    size_t after = 0; /* the first symbol that starts past the address */
    for (size_t end = table->count; after < end;) {
        size_t middle = after + (end - after) / 2;
        if (table->items[middle].start <= address)
            after = middle + 1;
        else
            end = middle;
    }
    if (!after)
        return NULL;
    /* Aliases are weighed only now, since that reads their names. */
    const reel_symbol *symbol = &table->items[after - 1];
    for (size_t at = after - 1;
         at-- && after - at <= MOST_ALIASES && table->items[at].start == symbol->start;)
        symbol = is_better(symbol, &table->items[at]) ? symbol : &table->items[at];
    uint64_t distance = address - symbol->start;
    uint64_t reach = after < table->count ? UINT32_MAX : LAST_SYMBOL_BYTES;
    return symbol->name && distance <= UINT32_MAX &&
                   distance < (symbol->size ? symbol->size : reach)
               ? symbol
               : NULL;
}
