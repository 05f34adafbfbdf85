/* What can be learnt of a file of archives without decoding a sample: where each archive starts,
 * its captures, and what its index lets a reader pass over. */
#ifndef REEL_ARCHIVE_OUTLINE_H
#define REEL_ARCHIVE_OUTLINE_H

#include "reader/core/source.h"

reel_status reel_archive_outline(reel_source *source, const reel_outliner *outliner,
                                 reel_error *error);

#endif
