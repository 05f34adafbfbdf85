/* Threads that take on errands when they are free, and are started only once there is one. */
#ifndef REEL_SYSTEM_CREW_H
#define REEL_SYSTEM_CREW_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    void (*run)(void *context);
    void *context;
    bool is_done; /* the crew's to read and write */
} reel_errand;

/* Its calls are pointers, so that a program which only writes archives needs no threads. */
typedef struct reel_crew {
    size_t size;
    /* False if nobody is free. Otherwise the errand must stay in place until it has been awaited.
     */
    bool (*offer)(struct reel_crew *crew, reel_errand *errand);
    /* Its writes are visible afterwards. */
    void (*await)(struct reel_crew *crew, const reel_errand *errand);
    /* Waits for every errand, and frees the crew. */
    void (*dismiss)(struct reel_crew *crew);
} reel_crew;

/* NULL for a size of 0, or when memory runs out. */
reel_crew *reel_crew_create(size_t size);

#endif
