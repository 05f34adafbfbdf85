#include "heap.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#if defined(__GLIBC__) && defined(MADV_HUGEPAGE)
#include <malloc.h>

enum {
    HUGE_PAGE_BYTES = 2 << 20,
    HEAP_BYTES = 128 << 20,
    MAPPED_FROM_BYTES = 2 << 20 /* once that is full: these grow by remapping, with no holes */
};

static bool is_limited(int resource) {
    struct rlimit limit;
    return getrlimit(resource, &limit) != 0 || limit.rlim_cur != RLIM_INFINITY;
}

/* A conversion takes milliseconds, a fifth of them in first touches of small pages. So the start
 * of the heap is set aside at once, on huge pages. */
void prepare_heap(void) {
    if (is_limited(RLIMIT_AS) || is_limited(RLIMIT_DATA))
        return; /* these count what is set aside as used */
    if (!mallopt(M_TOP_PAD, HEAP_BYTES) || !mallopt(M_MMAP_THRESHOLD, MAPPED_FROM_BYTES) ||
        !mallopt(M_ARENA_MAX, 1))
        return;
    /* It starts one small page before a huge one, because malloc touches its first page at once. */
    char *start = (char *)sbrk(0) + sysconf(_SC_PAGESIZE);
    size_t gap = -(uintptr_t)start % HUGE_PAGE_BYTES;
    (void)sbrk((intptr_t)gap);
    start += gap;
    void *volatile first = malloc(1);
    char *end = sbrk(0);
    free(first);
    if (start < end)
        (void)madvise(start, (size_t)(end - start), MADV_HUGEPAGE);
}
#else
void prepare_heap(void) {}
#endif
