#include "copies.h"

#include <stdlib.h>
#include <string.h>

typedef union copy_block {
    union copy_block *next;
    max_align_t alignment;
} copy_block;

void *allocate_copy(copies *memory, size_t count, size_t size) {
    copy_block *block = memory->failed ? NULL : calloc(1, sizeof *block + count * size);
    if (!block) {
        if (!memory->failed)
            PyErr_NoMemory();
        memory->failed = true;
        return NULL;
    }
    block->next = memory->blocks;
    memory->blocks = block;
    return block + 1;
}

void free_copies(copies *memory) {
    while (memory->blocks) {
        copy_block *block = memory->blocks;
        memory->blocks = block->next;
        free(block);
    }
}

static PyObject *get_attribute(const copies *memory, const char *name) {
    return memory->failed ? NULL : get_named(memory->from, name);
}

static void drop_attribute(copies *memory, PyObject *value) {
    memory->failed = PyErr_Occurred();
    Py_XDECREF(value);
}

int64_t copy_integer(copies *memory, const char *name) {
    PyObject *value = get_attribute(memory, name);
    int64_t number = value ? PyLong_AsLongLong(value) : 0;
    drop_attribute(memory, value);
    return memory->failed ? 0 : number;
}

double copy_double(copies *memory, const char *name) {
    PyObject *value = get_attribute(memory, name);
    double number = value ? PyFloat_AsDouble(value) : 0;
    drop_attribute(memory, value);
    return memory->failed ? 0 : number;
}

static const char *copy_bytes(copies *memory, PyObject *value) {
    char *bytes = NULL;
    if (!value || value == Py_None)
        return NULL;
    if (PyBytes_AsStringAndSize(value, &bytes, NULL) < 0) { /* which refuses a NUL */
        memory->failed = true;
        return NULL;
    }
    size_t size = strlen(bytes) + 1;
    char *copy = allocate_copy(memory, size, 1);
    return copy ? memcpy(copy, bytes, size) : NULL;
}

const char *copy_text(copies *memory, const char *name) {
    PyObject *value = get_attribute(memory, name);
    const char *text = copy_bytes(memory, value);
    drop_attribute(memory, value);
    return text;
}

const char **copy_texts(copies *memory, const char *name, size_t *count) {
    PyObject *value = get_attribute(memory, name);
    Py_ssize_t size = value && value != Py_None ? PyTuple_Size(value) : -1;
    const char **texts = size < 0 ? NULL : allocate_copy(memory, (size_t)size + 1, sizeof *texts);
    for (Py_ssize_t i = 0; texts && !memory->failed && i < size; i++)
        texts[i] = copy_bytes(memory, PyTuple_GetItem(value, i));
    drop_attribute(memory, value);
    if (count)
        *count = texts && !memory->failed ? (size_t)size : 0;
    return memory->failed ? NULL : texts;
}

const reel_pair *copy_pairs(copies *memory, const char *name) {
    size_t count = 0;
    const char **texts = copy_texts(memory, name, &count);
    reel_pair *pairs = allocate_copy(memory, count / 2 + 1, sizeof *pairs);
    for (size_t i = 0; pairs && i < count / 2; i++)
        pairs[i] = (reel_pair){texts[2 * i], texts[2 * i + 1]};
    return pairs;
}
