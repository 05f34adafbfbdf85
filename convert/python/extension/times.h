/* The lists of times that a Python collector is given. */
#ifndef NATIVE_TIMES_H
#define NATIVE_TIMES_H

#include "module.h"

/* Zero it. */
typedef struct {
    PyObject *single;       /* a list for one time */
    struct kept_time *kept; /* by tick of the sampler, once times are shared */
    unsigned tick_bits;
} time_objects;

/* From now on equal times are mostly one object. That pays where each tick samples many threads.
 * False with an exception set. */
bool share_times(time_objects *objects, int64_t interval_us);
void free_times(time_objects *objects);

/* A collector may keep or change the list. */
PyObject *make_times(time_objects *objects, const int64_t *times_us, Py_ssize_t count);

#endif
