/* What native symbols and modules are called in reports, much as in stackcollapse-perf.pl. */
#ifndef REEL_NATIVE_H
#define REEL_NATIVE_H

#include "format/io/buffer.h"

/* perf's word for a symbol or module that it does not know. */
#define REEL_UNKNOWN_SYMBOL "[unknown]"

/* The last part of a module's path, up to the longest that a file's name can be. */
reel_string reel_module_file(reel_string module);

/* Replaces the contents of `out` with the symbol less its trailing argument list, and with an old
 * Rust mangling made readable. An unknown symbol is named after its module, in brackets. */
void reel_tidy_symbol(reel_buffer *out, reel_string symbol, reel_string module);

/* Removes and returns the first function of "caller->inlined->inlined". */
reel_string reel_take_inlining(reel_string *symbol);

/* Whether a module is none of the kernel, a shared library and a map of JIT code. */
bool reel_may_be_program(reel_string module);

/* REEL_KIND_KERNEL, REEL_KIND_JIT or REEL_KIND_NATIVE. */
uint8_t reel_kind_of_code(reel_string module, uint64_t address);

#endif
