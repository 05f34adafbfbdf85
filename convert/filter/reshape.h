/* --root and --collapse-recursion, which depend on a frame's callers and not on it alone. */
#ifndef REEL_RESHAPE_H
#define REEL_RESHAPE_H

#include "convert/filter/rules.h"
#include "format/model/remap.h"

typedef struct {
    uint32_t stack; /* in the destination */
    bool is_known;
    bool has_begun; /* it passes through a root */
} reel_reshaped;

/* A zeroed one is ready. It goes by the source's ids. */
typedef struct {
    REEL_ARRAY(reel_reshaped) stacks;
    REEL_ARRAY(uint8_t) roots; /* by function: 0 until judged, then 1 + the verdict */
    reel_ids pending;
} reel_reshaper;

static inline bool reel_needs_reshaping(const reel_filter_rules *rules) {
    return reel_has_rule(rules, REEL_RULE_ROOT) ||
           reel_has_rule(rules, REEL_RULE_COLLAPSE_RECURSION);
}

/* In place of reel_remap_stack. It gives 0 for a stack that passes through no root. */
uint32_t reel_reshape_stack(reel_reshaper *reshaper, reel_filter_rules *rules, reel_remap *remap,
                            uint32_t stack);

void reel_reshaper_forget(reel_reshaper *reshaper);
void reel_reshaper_free(reel_reshaper *reshaper);

#endif
