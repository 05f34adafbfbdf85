/* Files that people take for readable profiles. */
#ifndef REEL_FOREIGN_H
#define REEL_FOREIGN_H

#include <stackreel/format.h>

/* What a file with these first bytes is, and how to get a readable one; NULL if it is not known. */
const char *reel_describe_foreign(reel_string start);

#endif
