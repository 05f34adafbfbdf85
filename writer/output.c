#include "writer/output.h"

#include "writer/archive/append.h"

const reel_collector *reel_archive_output(reel_sink *sink, const reel_writer_options *options,
                                          const reel_pair *properties, reel_error *error) {
    if (reel_rotates(options))
        return reel_archive_rotation(sink->name, options, properties, error);
    if (options->flags & REEL_WRITE_APPEND &&
        reel_archive_prepare_append(sink, options, error) != REEL_OK)
        return NULL;
    return reel_archive_encoder(sink, options, properties, error);
}
