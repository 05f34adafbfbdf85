/* C copies of the attributes of a Python object, which can be used and freed without the GIL.
 * After a failure an exception is set, `failed` stays true, and results are 0 or NULL. */
#ifndef NATIVE_COPIES_H
#define NATIVE_COPIES_H

#include "module.h"

/* Zero it, and set `from`. */
typedef struct {
    PyObject *from; /* borrowed while copying */
    union copy_block *blocks;
    bool failed;
} copies;

/* Zeroed memory that lasts until free_copies. */
void *allocate_copy(copies *memory, size_t count, size_t size);
void free_copies(copies *memory);

int64_t copy_integer(copies *memory, const char *name);
double copy_double(copies *memory, const char *name);
/* Of bytes. None gives NULL, here and below. */
const char *copy_text(copies *memory, const char *name);
/* Of a tuple of bytes or None; NULL-terminated. `count` may be NULL. */
const char **copy_texts(copies *memory, const char *name, size_t *count);
/* Of a tuple in which keys and values take turns; it ends with a NULL key. */
const reel_pair *copy_pairs(copies *memory, const char *name);

#endif
