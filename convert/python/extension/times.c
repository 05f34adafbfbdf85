#include "times.h"

enum {
    KEPT_TIMES =
        1 << 17 /* an idle thread's run comes long after the others' samples of its ticks */
};

struct kept_time {
    int64_t time_us;
    PyObject *object;
};

bool share_times(time_objects *objects, int64_t interval_us) {
    if (objects->kept)
        return true;
    while (interval_us >>= 1)
        objects->tick_bits++;
    objects->kept = PyMem_Calloc(KEPT_TIMES, sizeof *objects->kept);
    return objects->kept || PyErr_NoMemory();
}

void free_times(time_objects *objects) {
    for (size_t i = 0; objects->kept && i < KEPT_TIMES; i++)
        Py_XDECREF(objects->kept[i].object);
    PyMem_Free(objects->kept);
    Py_XDECREF(objects->single);
}

static PyObject *get_time(const time_objects *objects, int64_t time_us) {
    if (!objects->kept)
        return PyLong_FromLongLong(time_us);
    struct kept_time *kept = &objects->kept[((uint64_t)time_us >> objects->tick_bits) % KEPT_TIMES];
    if (!kept->object || kept->time_us != time_us) {
        Py_XDECREF(kept->object);
        *kept = (struct kept_time){time_us, PyLong_FromLongLong(time_us)};
    }
    return Py_XNewRef(kept->object);
}

/* Most runs are of one sample, so that list is filled again if the collector has let go of it. */
static PyObject *make_list(time_objects *objects, Py_ssize_t count) {
    if (count != 1)
        return PyList_New(count);
    if (objects->single && (Py_REFCNT(objects->single) != 1 || PyList_Size(objects->single) != 1))
        Py_CLEAR(objects->single);
    if (!objects->single)
        objects->single = PyList_New(1);
    return Py_XNewRef(objects->single);
}

PyObject *make_times(time_objects *objects, const int64_t *times_us, Py_ssize_t count) {
    PyObject *times = make_list(objects, count);
    for (Py_ssize_t i = 0; times && i < count; i++) {
        PyObject *time = get_time(objects, times_us[i]);
        if (time)
            PyList_SetItem(times, i, time);
        else
            Py_CLEAR(times);
    }
    return times;
}
