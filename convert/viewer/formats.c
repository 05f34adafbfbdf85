#include "convert/core/formats.h"
static const reel_collector *create(const reel_output_context *context, reel_error *error) {
    (void)reel_fail(error, REEL_ERROR_UNSUPPORTED, "%s is not implemented", context->format->name);
    return NULL;
}
const reel_format reel_flamegraph_format = {.size = sizeof(reel_format),
                                            .name = "flamegraph",
                                            .description = "",
                                            .create = create,
                                            .flags = 0};
const reel_format reel_heatmap_format = {.size = sizeof(reel_format),
                                         .name = "heatmap",
                                         .description = "",
                                         .create = create,
                                         .flags = 0};
const reel_format reel_diff_flamegraph_format = {.size = sizeof(reel_format),
                                                 .name = "flamegraph",
                                                 .description = "",
                                                 .create = create,
                                                 .flags = REEL_FORMAT_COMPARES};
