/* Python's strings, frames and labels as a writer's ids. None of these runs Python code.
 * They return false with an exception set; the writer's own failures show at its next call. */
#ifndef NATIVE_ENTRIES_H
#define NATIVE_ENTRIES_H

#include "module.h"

#include <stackreel/writer.h>

bool enter_string(reel_writer *writer, PyObject *text, uint32_t *id);

/* A tuple of (name, file, line), outermost first. */
bool enter_named_stack(reel_writer *writer, PyObject *frames, uint32_t *stack);

/* A list of CPython's FrameInfo, innermost first. */
bool enter_sampled_stack(reel_writer *writer, PyObject *frames, uint32_t *stack);

/* A tuple of (key, text or integer). */
bool enter_labels(reel_writer *writer, PyObject *labels, uint32_t *set);

#endif
