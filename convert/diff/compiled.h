/* The symbols that a JavaScript engine gives its code, which differ by tier and by line. */
#ifndef REEL_COMPILED_H
#define REEL_COMPILED_H

#include <stackreel/format.h>

/* Finds `fib` and `/srv/n.js` in "JS:*fib /srv/n.js:2:13". False for any other kind of name. */
bool reel_split_compiled_name(reel_string symbol, reel_string *name, reel_string *file);

#endif
