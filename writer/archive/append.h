/* Making a file ready for one more archive at its end. */
#ifndef REEL_ARCHIVE_APPEND_H
#define REEL_ARCHIVE_APPEND_H

#include <stackreel/writer.h>

#include "format/io/sink.h"

/* Call it first on a sink that extends a file. It refuses a file that is no archive, or whose end
 * is damaged. For an unfinished one, it starts the sink with the missing end record, and has a torn
 * last record cut off. The file itself changes only when the sink is published. */
reel_status reel_archive_prepare_append(reel_sink *sink, const reel_writer_options *options,
                                        reel_error *error);

#endif
