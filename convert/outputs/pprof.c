#include "convert/core/formats.h"
static const reel_collector *create(const reel_output_context *context, reel_error *error) {
    (void)reel_fail(error, REEL_ERROR_UNSUPPORTED, "%s is not implemented", context->format->name);
    return NULL;
}
const reel_format reel_pprof_format = {
    .size = sizeof(reel_format), .name = "pprof", .description = "", .create = create, .flags = 0};
