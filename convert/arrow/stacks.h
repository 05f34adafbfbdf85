/* A collector that adds up each capture by stack, and passes the sums on as that capture's only
 * batches. Memory follows the largest capture. */
#ifndef REEL_ARROW_STACKS_H
#define REEL_ARROW_STACKS_H

#include "convert/tree/profile.h"

typedef struct {
    const reel_collector *next; /* with all its callbacks; its `needs` are told apart */
    reel_output_context context;
    reel_metadata whole, capture_info;
    uint32_t capture;
    reel_profile profile;
    bool is_adding;
    int64_t frameless_samples;
} reel_stack_adder;

/* Prepares zeroed memory. The collector's `destroy` frees what it holds. */
reel_collector reel_add_up_stacks(reel_stack_adder *adder, const reel_collector *next,
                                  uint64_t max_memory);

#endif
