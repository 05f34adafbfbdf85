/* A function that can pause, which turns a loop that pushes into one that is pulled. It has a
 * thread of its own, but never runs at the same time as its owner, so the two need no locks. */
#ifndef REEL_COROUTINE_H
#define REEL_COROUTINE_H

#include <stdbool.h>

typedef struct reel_coroutine reel_coroutine;

/* `body` starts at the first resume. NULL if there is no memory or thread for it. */
reel_coroutine *reel_coroutine_create(void (*body)(void *context), void *context);

/* Lets the body run until it pauses or returns. False once it has returned. */
bool reel_coroutine_resume(reel_coroutine *coroutine);

/* For the body: waits for the next resume. */
void reel_coroutine_pause(reel_coroutine *coroutine);

/* Resumes the body until it returns, and frees it. NULL is ignored. */
void reel_coroutine_free(reel_coroutine *coroutine);

#endif
