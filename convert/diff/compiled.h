/* The names that compilers and virtual machines make up, which differ between runs or builds. */
#ifndef REEL_COMPILED_H
#define REEL_COMPILED_H

#include <stackreel/format.h>

/* Finds `fib` and `/srv/n.js` in "JS:*fib /srv/n.js:2:13". False for any other kind of name. */
bool reel_split_compiled_name(reel_string symbol, reel_string *name, reel_string *file);

/* The part of a JVM's generated class that differs from run to run, as "$87+0x7f0e9c008a08.21" does
 * in "Shop$$Lambda$87+0x7f0e9c008a08.21.run". Empty for any other kind of name. */
reel_string reel_find_class_serial(reel_string name);

/* `sum` of "sum.isra.0" or "sum.llvm.8812", which are what a C compiler calls its copies. */
reel_string reel_without_clone_suffixes(reel_string name);

#endif
