/* Turning stacks of names into ids. */
#ifndef REEL_WRITER_NAMES_H
#define REEL_WRITER_NAMES_H

#include "format/model/tables.h"

/* Adds the stack of `sites`, innermost first. `path` holds the nodes of the stack that was added
 * last, from its root; it starts empty, and must be emptied with the tables. */
uint32_t reel_add_sites(reel_tables *tables, reel_ids *path, const reel_site *sites, size_t depth);

#endif
