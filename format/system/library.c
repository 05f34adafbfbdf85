#include "format/system/library.h"

#include <dlfcn.h>

void *reel_library_open(const char *path, const char **reason) {
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!library)
        *reason = dlerror();
    return library;
}

const void *reel_library_symbol(void *library, const char *name) {
    return dlsym(library, name);
}

void reel_library_close(void *library) {
    (void)dlclose(library);
}
