/* Shared objects, loaded while the program runs. */
#ifndef REEL_SYSTEM_LIBRARY_H
#define REEL_SYSTEM_LIBRARY_H

/* NULL on failure, with the cause in `*reason` until the next call. */
void *reel_library_open(const char *path, const char **reason);
const void *reel_library_symbol(void *library, const char *name);
void reel_library_close(void *library);

#endif
