/* Short cuts through the records of the thread at hand. Each takes what is usual, with few checks
 * and its state in registers, and stops before anything else. None can fail. */
#ifndef REEL_TACHYON_QUICK_H
#define REEL_TACHYON_QUICK_H

#include "format/io/cursor.h"
#include "reader/sources/tachyon/records.h"

/* Whole records, in which steps and frame indices are short and there are few of either. */
void reel_tachyon_take_usual_records(tachyon_records *records, reel_source *source,
                                     reel_cursor *cursor);

/* Steps of the repeat record at hand that have the last row's status. They are folded into that row
 * where the source may, and else get rows of their own. Returns how many. */
uint64_t reel_tachyon_take_like_steps(const tachyon_records *records, reel_source *source,
                                      reel_cursor *cursor);

#endif
