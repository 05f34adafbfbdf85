/* What is running at the address of a frame that has no name: from its binary, from the kernel's
 * symbols, or from --symbols. */
#ifndef REEL_SYMBOLS_RESOLVER_H
#define REEL_SYMBOLS_RESOLVER_H

#include "format/model/tables.h"
#include "reader/symbols/kernel.h"
#include "reader/symbols/map.h"

/* Zero it, and start it. */
typedef struct {
    reel_binaries *binaries;
    reel_kernel kernel;
    reel_symbol_map map; /* without a path if there is none */
    /* What was decided for the mapping of the last frame. */
    uint32_t mapping;
    reel_unnamed_reason reason;
    reel_binary *binary;
    bool is_shifted; /* its addresses only need `shift` added */
    uint64_t shift;
} reel_resolver;

reel_status reel_resolver_start(reel_resolver *resolver, const reel_reader_options *options,
                                reel_error *error);
void reel_resolver_free(reel_resolver *resolver);
/* Whether memory has run out. */
bool reel_resolver_failed(const reel_resolver *resolver);

bool reel_lacks_name(const reel_tables *tables, uint32_t frame);

/* Whether a frame has an address in place of a name. */
static inline bool reel_is_bare(const reel_tables *tables, uint32_t frame) {
    const reel_frame *own = &tables->frames.items[frame];
    return !own->line && own->address && reel_lacks_name(tables, frame);
}

/* Its module, also where only its name tells that. */
reel_string reel_module_of(const reel_tables *tables, uint32_t frame);

/* When the recording ended, or else when its input was last changed. A binary without a build id
 * must be no newer. */
int64_t reel_recorded_by(const reel_info *capture);

/* Ask for one mapping's frames after another's, and set resolver->mapping to 0 when ids end. The
 * texts in `calls` last until the next call. */
reel_unnamed_reason reel_resolve(reel_resolver *resolver, const reel_tables *tables, uint32_t frame,
                                 int64_t recorded_ns, reel_calls *calls);

#endif
