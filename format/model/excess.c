#include "format/model/excess.h"

enum {
    NAMES_OF_A_FRAME = 4
};

void reel_count_frame(reel_excess *excess, const reel_tables *tables, uint32_t frame) {
    const reel_string *strings = tables->strings.items;
    const reel_function *function = reel_function_of(tables, frame);
    reel_count_name(excess, (uint64_t)strings[function->name].length +
                                strings[function->file].length + strings[function->module].length +
                                strings[tables->frames.items[frame].spelling].length);
}

reel_status reel_check_excess(const reel_excess *excess, reel_error *error) {
    if (excess->frames > REEL_MAX_EXCESS_FRAMES)
        return reel_fail(
            error, REEL_ERROR_LIMIT,
            "the output would repeat very deep stacks: their frames past depth %u pass "
            "the limit of %u; use top, or write a .reel",
            REEL_USUAL_DEPTH, REEL_MAX_EXCESS_FRAMES);
    if (excess->bytes > REEL_MAX_EXCESS_BYTES)
        return reel_fail(error, REEL_ERROR_LIMIT,
                         "very long names are repeated past the limit of %u GiB; write a .reel, "
                         "which holds each once",
                         REEL_MAX_EXCESS_BYTES >> 30);
    return REEL_OK;
}

reel_status reel_watch_names(reel_name_watch *watch, const reel_tables *tables, reel_error *error) {
    const reel_string *strings = tables->strings.items;
    for (; !watch->has_long_string && watch->strings < tables->strings.count; watch->strings++)
        watch->has_long_string =
            strings[watch->strings].length > REEL_USUAL_NAME_BYTES / NAMES_OF_A_FRAME;
    if (!watch->has_long_string)
        return REEL_OK;
    for (; watch->frames < tables->frames.count; watch->frames++)
        reel_count_frame(&watch->excess, tables, (uint32_t)watch->frames);
    for (; watch->threads < tables->threads.count; watch->threads++) {
        const reel_thread *thread = &tables->threads.items[watch->threads];
        reel_count_name(&watch->excess,
                        (uint64_t)strings[thread->name].length + strings[thread->spelling].length);
    }
    return reel_check_excess(&watch->excess, error);
}
