/* Names in the Linux kernel and its modules, from kallsyms: perf's copy for that build id, or the
 * running kernel's if that is the recorded one. */
#ifndef REEL_SYMBOLS_KERNEL_H
#define REEL_SYMBOLS_KERNEL_H

#include "reader/input/input.h"
#include "reader/symbols/binary.h"
#include "reader/symbols/table.h"

/* A zeroed one is ready. */
typedef struct {
    reel_input *running, *copy; /* which hold the names */
    char copied_build_id[REEL_BUILD_ID_TEXT_BYTES];
    reel_symbol_table module_symbols;
    const reel_input *chosen;        /* one of the two, or NULL for the modules */
    bool has_opened_running, failed; /* the second if memory ran out */
} reel_kernel;

/* The symbol that a kernel's mapping has at its offset. */
const char *reel_kernel_reference(reel_string path);

/* Chooses the symbols for a mapping, and gives what to add to its addresses to get theirs. */
reel_unnamed_reason reel_kernel_choose(reel_kernel *kernel, reel_string path, const char *build_id,
                                       const reel_mapping *mapping, uint64_t *shift);
/* Among those. Its name lasts until the next choice. */
bool reel_kernel_find(const reel_kernel *kernel, uint64_t address, reel_symbol *symbol);
void reel_kernel_free(reel_kernel *kernel);

#endif
