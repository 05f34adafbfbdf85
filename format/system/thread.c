#define _GNU_SOURCE /* processor affinity */
#include "format/system/thread.h"

#include <sched.h>
#include <signal.h>

/* Left to itself, the scheduler often runs a short-lived worker in turns with its owner. */
static void keep_off_this_processor(pthread_attr_t *attributes) {
#ifdef __GLIBC__
    cpu_set_t allowed;
    int own = sched_getcpu();
    if (own < 0 || sched_getaffinity(0, sizeof allowed, &allowed) != 0 || CPU_COUNT(&allowed) < 2)
        return;
    CPU_CLR((size_t)own, &allowed);
    (void)pthread_attr_setaffinity_np(attributes, sizeof allowed, &allowed);
#else
    (void)attributes;
#endif
}

bool reel_start_thread(pthread_t *thread, void *(*work)(void *context), void *context, bool apart) {
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return false;
    if (apart)
        keep_off_this_processor(&attributes);
    /* Signals stay with the program's own threads, but for faults that the worker causes. */
    sigset_t blocked;
    sigset_t before;
    (void)sigfillset(&blocked);
    (void)sigdelset(&blocked, SIGBUS);
    (void)sigdelset(&blocked, SIGSEGV);
    (void)pthread_sigmask(SIG_SETMASK, &blocked, &before);
    bool started = pthread_create(thread, &attributes, work, context) == 0;
    (void)pthread_sigmask(SIG_SETMASK, &before, NULL);
    (void)pthread_attr_destroy(&attributes);
    return started;
}
