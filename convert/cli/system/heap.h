/* Tuning the allocator for one short run. */
#ifndef CLI_HEAP_H
#define CLI_HEAP_H

/* Call before allocating. It changes only speed, and does nothing where it does not apply. */
void prepare_heap(void);

#endif
