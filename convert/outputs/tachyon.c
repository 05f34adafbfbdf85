#include "convert/core/formats.h"
#include "writer/tachyon/encoder.h"

static const reel_collector *create(const reel_output_context *context, reel_error *error) {
    const char *compression = reel_pair_value(context->settings, "compression");
    reel_tachyon_options options = {.uncompressed = compression && strcmp(compression, "none") == 0,
                                    .warn = context->warn,
                                    .user = context->user,
                                    .max_memory = context->max_memory};
    if (!compression || options.uncompressed || strcmp(compression, "zstd") == 0)
        return reel_tachyon_encoder(context->sink, &options, error);
    (void)reel_fail(error, REEL_ERROR_ARGUMENT, "--compression: '%s' is not zstd or none",
                    compression);
    return NULL;
}

const reel_format reel_tachyon_format = {
    .size = sizeof(reel_format),
    .name = "tachyon",
    .description = "CPython 3.15's capture format",
    .create = create,
    .extensions = (const char *const[]){".bin", NULL},
    .settings =
        (const reel_option[]){
            {"compression", "zstd|none", "how to store the records; the default is zstd"}, {0}},
    .flags = REEL_FORMAT_BINARY};
