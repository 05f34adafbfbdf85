/* Bringing the functions and stacks of two profiles into the comparison's one set of tables. */
#ifndef REEL_JOIN_H
#define REEL_JOIN_H

#include "convert/diff/comparison.h"

/* Sets the tables, and each side's weights and ids in them. */
reel_status reel_join_sides(reel_comparison *comparison, bool with_stacks, reel_error *error);

#endif
