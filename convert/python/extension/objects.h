/* Samples as the objects that CPython's collectors take. Each string and frame is made once. */
#ifndef NATIVE_OBJECTS_H
#define NATIVE_OBJECTS_H

#include "module.h"

typedef struct {
    PyObject **items; /* by id; NULL until first used */
    size_t count;
} object_cache;

/* Zero it, and call attach_objects with every batch. */
typedef struct {
    const reel_tables *tables;
    const reel_stack *stacks;
    object_cache strings, frames;
    PyObject *equal_frames; /* a dict that outlasts the ids, so that a frame stays one object */
    /* The last stack: its frames, at the end of a list, and by depth the ids of its nodes. */
    PyObject *path;
    uint32_t *path_stacks;
    uint32_t path_depth, path_room;
    /* The wrappers around the last sample's frames. */
    PyObject *sample, *interpreter, *thread;
    uint32_t wrapped_thread;
} sample_objects;

/* Makes room for the ids that the tables have now. False with an exception set. */
bool attach_objects(sample_objects *objects, const reel_tables *tables);
/* For when the ids end. */
void forget_objects(sample_objects *objects);
void free_objects(sample_objects *objects);

/* [InterpreterInfo(id, [ThreadInfo(tid, state, [FrameInfo, ...])])]. A collector may keep or change
 * any part of it. */
PyObject *make_sample(sample_objects *objects, uint32_t thread, uint8_t state, uint32_t stack);

#endif
