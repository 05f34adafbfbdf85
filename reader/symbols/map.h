/* Names for bare addresses, from the output of nm or from a perf map. */
#ifndef REEL_SYMBOL_MAP_H
#define REEL_SYMBOL_MAP_H

#include "reader/core/source.h"

typedef struct {
    uint64_t start, size;
    size_t name_at;
    uint32_t name_length; /* 0 for data, which only marks where the code before it ends */
} reel_symbol;

/* A zeroed map is empty. */
typedef struct {
    REEL_ARRAY(reel_symbol) symbols;
    reel_ids order; /* by start */
    reel_buffer names;
    const char *path;
    bool was_used;
} reel_symbol_map;

/* A source that loads a map lists this among its settings. */
#define REEL_SYMBOLS_SETTING                                                                       \
    { "symbols", "FILE", "name bare addresses from nm output or a perf map" }

/* Loads the file that the setting names, if it was given. Free the map either way. */
reel_status reel_symbol_map_load(reel_symbol_map *map, const reel_source *source,
                                 reel_error *error);
void reel_symbol_map_free(reel_symbol_map *map);

/* Finds the symbol that covers an address in a module, which may be empty. The name lasts as long
 * as the map. */
bool reel_resolve_address(reel_symbol_map *map, reel_string module, uint64_t address,
                          reel_string *name, uint32_t *offset);

/* Warns if a map was loaded and then named nothing. */
void reel_report_unused_map(const reel_symbol_map *map, const reel_source *source);

#endif
