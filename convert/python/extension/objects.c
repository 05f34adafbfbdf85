#include "objects.h"

#include <string.h>

enum {
    MOST_KEPT_FRAMES = 1 << 17 /* past this, an endless input would grow without bound */
};

static PyTypeObject *frame_type, *thread_type, *interpreter_type;

static bool add_type(PyObject *module, PyTypeObject **type, PyStructSequence_Desc *description) {
    *type = PyStructSequence_NewType(description);
    return *type && PyModule_AddType(module, *type) == 0;
}

bool add_sample_types(PyObject *module) {
    static PyStructSequence_Field frame[] = {
        {"filename", NULL}, {"location", NULL}, {"funcname", NULL}, {"opcode", NULL}, {0}};
    static PyStructSequence_Field thread[] = {
        {"thread_id", NULL}, {"status", NULL}, {"frame_info", NULL}, {0}};
    static PyStructSequence_Field interpreter[] = {
        {"interpreter_id", NULL}, {"threads", NULL}, {0}};
    static PyStructSequence_Desc types[] = {{"stackreel.FrameInfo", NULL, frame, 4},
                                            {"stackreel.ThreadInfo", NULL, thread, 3},
                                            {"stackreel.InterpreterInfo", NULL, interpreter, 2}};
    return add_type(module, &frame_type, &types[0]) && add_type(module, &thread_type, &types[1]) &&
           add_type(module, &interpreter_type, &types[2]);
}

static bool extend_cache(object_cache *cache, size_t wanted) {
    if (wanted <= cache->count)
        return true;
    size_t count = wanted + wanted / 2;
    PyObject **items = PyMem_Realloc((void *)cache->items, count * sizeof *items);
    if (!items) {
        PyErr_NoMemory();
        return false;
    }
    memset((void *)(items + cache->count), 0, (count - cache->count) * sizeof *items);
    *cache = (object_cache){items, count};
    return true;
}

static void clear_cache(object_cache *cache) {
    for (size_t id = 0; id < cache->count; id++)
        Py_XDECREF(cache->items[id]);
    PyMem_Free((void *)cache->items);
    *cache = (object_cache){0};
}

bool attach_objects(sample_objects *objects, const reel_tables *tables) {
    objects->tables = tables;
    objects->stacks = reel_table_entries(tables, REEL_TABLE_STACKS);
    if (!objects->equal_frames)
        objects->equal_frames = PyDict_New();
    return objects->equal_frames &&
           extend_cache(&objects->strings, reel_table_size(tables, REEL_TABLE_STRINGS)) &&
           extend_cache(&objects->frames, reel_table_size(tables, REEL_TABLE_FRAMES));
}

static void drop_wrappers(sample_objects *objects) {
    Py_CLEAR(objects->sample);
    Py_CLEAR(objects->interpreter);
    Py_CLEAR(objects->thread);
}

void forget_objects(sample_objects *objects) {
    clear_cache(&objects->strings);
    clear_cache(&objects->frames);
    drop_wrappers(objects);
    objects->path_depth = 0;
    if (objects->equal_frames && PyDict_Size(objects->equal_frames) > MOST_KEPT_FRAMES)
        PyDict_Clear(objects->equal_frames);
}

void free_objects(sample_objects *objects) {
    forget_objects(objects);
    Py_CLEAR(objects->equal_frames);
    Py_CLEAR(objects->path);
    PyMem_Free(objects->path_stacks);
}

/* Takes over the `fields`, and fails if any of them is NULL. */
static PyObject *make_record(PyTypeObject *type, PyObject *const *fields, Py_ssize_t count) {
    bool is_whole = true;
    for (Py_ssize_t i = 0; i < count; i++)
        is_whole = is_whole && fields[i];
    PyObject *record = is_whole ? PyStructSequence_New(type) : NULL;
    for (Py_ssize_t i = 0; i < count; i++) {
        if (record)
            PyStructSequence_SetItem(record, i, fields[i]);
        else
            Py_XDECREF(fields[i]);
    }
    return record;
}

/* Takes over `item`, and fails if that is NULL. */
static PyObject *make_list_of(PyObject *item) {
    PyObject *list = item ? PyList_New(1) : NULL;
    if (list)
        PyList_SetItem(list, 0, item);
    else
        Py_XDECREF(item);
    return list;
}

static PyObject *get_string(sample_objects *objects, uint32_t id) {
    PyObject **known = &objects->strings.items[id];
    if (!*known)
        *known = decode_text(reel_string_at(objects->tables, id));
    return Py_XNewRef(*known);
}

static PyObject *make_location(const reel_frame *frame) {
    if (!(frame->flags & REEL_FRAME_HAS_LINE))
        return Py_NewRef(Py_None);
    bool has_column = frame->flags & REEL_FRAME_HAS_COLUMN;
    return Py_BuildValue("iiii", frame->line, frame->end_line ? frame->end_line : frame->line,
                         has_column ? frame->column : -1, has_column ? frame->end_column : -1);
}

static PyObject *make_frame(sample_objects *objects, uint32_t id) {
    const reel_frame *frame = reel_frame_at(objects->tables, id);
    const reel_function *function = reel_function_at(objects->tables, frame->function);
    PyObject *fields[] = {get_string(objects, function->file ? function->file : function->module),
                          make_location(frame), get_string(objects, function->name),
                          frame->flags & REEL_FRAME_HAS_OPCODE ? PyLong_FromLong(frame->opcode)
                                                               : Py_NewRef(Py_None)};
    PyObject *made = make_record(frame_type, fields, 4);
    PyObject *equal = made ? PyDict_GetItemWithError(objects->equal_frames, made) : NULL;
    if (made && !equal && !PyErr_Occurred() &&
        PyDict_SetItem(objects->equal_frames, made, made) == 0)
        return made;
    Py_XDECREF(made);
    return Py_XNewRef(equal);
}

static bool deepen_path(sample_objects *objects, uint32_t depth) {
    size_t room = (size_t)depth * 2 + 1;
    uint32_t *stacks = PyMem_Realloc(objects->path_stacks, room * sizeof *stacks);
    if (!stacks) {
        PyErr_NoMemory();
        return false;
    }
    objects->path_stacks = stacks;
    objects->path_depth = objects->path_room = 0;
    Py_XDECREF(objects->path);
    PyObject *blank = make_list_of(Py_NewRef(Py_None));
    objects->path = blank ? PySequence_Repeat(blank, (Py_ssize_t)room) : NULL;
    Py_XDECREF(blank);
    objects->path_room = objects->path ? (uint32_t)room : 0;
    return objects->path;
}

/* Most stacks share their outer frames with the one before, so only the rest are looked up. */
static PyObject *make_frames(sample_objects *objects, uint32_t stack) {
    uint32_t depth = objects->stacks[stack].depth;
    if (depth >= objects->path_room && !deepen_path(objects, depth))
        return NULL;
    PyObject **frames = objects->frames.items;
    Py_ssize_t end = (Py_ssize_t)objects->path_room;
    uint32_t known = objects->path_depth;
    objects->path_depth = 0;
    for (uint32_t at = depth; at && (at > known || objects->path_stacks[at] != stack); at--) {
        uint32_t id = objects->stacks[stack].frame;
        if (!frames[id] && !(frames[id] = make_frame(objects, id)))
            return NULL;
        PyList_SetItem(objects->path, end - (Py_ssize_t)at, Py_NewRef(frames[id]));
        objects->path_stacks[at] = stack;
        stack = objects->stacks[stack].parent;
    }
    objects->path_depth = depth;
    return PyList_GetSlice(objects->path, end - (Py_ssize_t)depth, end);
}

/* Whether nobody else has the list or its one item, which is still `item`. */
static bool is_untouched(PyObject *list, PyObject *item) {
    return Py_REFCNT(list) == 1 && PyList_Size(list) == 1 && PyList_GetItem(list, 0) == item &&
           Py_REFCNT(item) == 2;
}

static void replace_field(PyObject *record, Py_ssize_t index, PyObject *value) {
    PyObject *old = PyStructSequence_GetItem(record, index);
    PyStructSequence_SetItem(record, index, value);
    Py_DECREF(old);
}

static bool make_wrappers(sample_objects *objects) {
    drop_wrappers(objects);
    PyObject *of_thread[] = {Py_NewRef(Py_None), Py_NewRef(Py_None), PyList_New(0)};
    objects->thread = make_record(thread_type, of_thread, 3);
    PyObject *of_interpreter[] = {Py_NewRef(Py_None), make_list_of(Py_XNewRef(objects->thread))};
    objects->interpreter = make_record(interpreter_type, of_interpreter, 2);
    objects->sample = make_list_of(Py_XNewRef(objects->interpreter));
    return objects->sample;
}

PyObject *make_sample(sample_objects *objects, uint32_t thread, uint8_t state, uint32_t stack) {
    /* As zip() does with its tuple: wrappers that the collector has let go of are filled again. */
    bool is_reusable =
        objects->sample && is_untouched(objects->sample, objects->interpreter) &&
        is_untouched(PyStructSequence_GetItem(objects->interpreter, 1), objects->thread);
    if (!is_reusable && !make_wrappers(objects))
        return NULL;
    if (!is_reusable || objects->wrapped_thread != thread) {
        const reel_thread *who = reel_thread_at(objects->tables, thread);
        PyObject *tid = PyLong_FromUnsignedLongLong(who->tid);
        PyObject *interpreter = tid ? PyLong_FromUnsignedLong(who->interpreter) : NULL;
        if (!interpreter) {
            Py_XDECREF(tid);
            return NULL;
        }
        replace_field(objects->thread, 0, tid);
        replace_field(objects->interpreter, 0, interpreter);
        objects->wrapped_thread = thread;
    }
    PyObject *frames = make_frames(objects, stack);
    if (!frames)
        return NULL;
    replace_field(objects->thread, 1, PyLong_FromLong(state)); /* small ints cannot fail */
    replace_field(objects->thread, 2, frames);
    return Py_NewRef(objects->sample);
}
