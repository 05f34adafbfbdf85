/* What the library's own collectors can tell a reader, beyond the public interface. */
#ifndef REEL_HINTS_H
#define REEL_HINTS_H

#include <stackreel/reader.h>

/* Before the first batch: times are wanted only to find the slots of format/model/slots.h, counted
 * from the start. */
void reel_reader_prefer_slots(reel_reader *reader);

#endif
