#include "convert/outputs/table.h"

#include "format/base/error.h"

#define ADDRESS(format) &(format),
static const reel_format *const formats[] = {REEL_OUTPUTS(ADDRESS)};

const reel_format *reel_output_format(size_t index) {
    return index < REEL_COUNT(formats) ? formats[index] : NULL;
}
