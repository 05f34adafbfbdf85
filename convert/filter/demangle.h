/* --demangle, through binutils' c++filt. It comes before the other filters, so that their patterns
 * meet the names that people know. */
#ifndef REEL_DEMANGLE_H
#define REEL_DEMANGLE_H

#include "format/io/buffer.h"
#include "format/model/remap.h"
#include "format/model/rows.h"

/* A zeroed one is ready. */
typedef struct {
    reel_tables tables;
    reel_remap remap;
    reel_rows rows;
    size_t functions_seen; /* of the source's */
    /* What c++filt has said outlives the source's ids, so that a merge asks once for each name. */
    reel_tables known; /* only its strings are used */
    reel_ids answers;  /* by the id of a mangled name: that of the readable one, or 0 */
    reel_ids questions;
    reel_buffer text;
    uint32_t columns; /* that the batches have */
    bool found_any;
} reel_demangler;

reel_status reel_demangler_start(reel_demangler *demangler, uint32_t needs, uint64_t max_memory,
                                 reel_error *error);
/* Replaces `*tables`, and the columns of ids in `*batch`. */
reel_status reel_demangle(reel_demangler *demangler, const reel_tables **tables, reel_batch *batch,
                          reel_error *error);
reel_status reel_demangler_forget(reel_demangler *demangler, reel_error *error);
void reel_demangler_free(reel_demangler *demangler);

#endif
