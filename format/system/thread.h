/* Starting a thread that works for the library. */
#ifndef REEL_SYSTEM_THREAD_H
#define REEL_SYSTEM_THREAD_H

#include <pthread.h>
#include <stdbool.h>

/* One that is `apart` stays off the caller's present processor. False if it cannot be started. */
bool reel_start_thread(pthread_t *thread, void *(*work)(void *context), void *context, bool apart);

#endif
