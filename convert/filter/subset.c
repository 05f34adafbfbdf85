#include "convert/filter/subset.h"

#include "format/model/whole.h"

reel_status reel_subset_add(reel_subset *subset, uint32_t index, reel_error *error) {
    if (reel_place_in_subset(subset, index))
        return REEL_OK;
    if (!REEL_EXTEND(subset->places, (size_t)index + 1) || !REEL_PUSH(subset->members, index))
        return reel_fail_memory(error);
    subset->places.items[index] = (uint32_t)subset->members.count;
    return REEL_OK;
}

reel_status reel_subset_derive(reel_subset *subset, const reel_info *whole, reel_adjust_fn adjust,
                               void *context, reel_error *error) {
    static const reel_info *const none[1];
    for (size_t place = 0; place < subset->members.count; place++) {
        uint32_t index = subset->members.items[place];
        const reel_info *capture = whole->captures[index];
        if (adjust) {
            REEL_TRY(reel_metadata_copy(&subset->scratch, capture, error));
            adjust(context, index, capture, &subset->scratch);
            REEL_TRY(reel_metadata_check(&subset->scratch, error));
            capture = &subset->scratch.info;
        }
        REEL_TRY(reel_captures_set(&subset->captures, place, capture, error));
    }
    reel_info bare = *whole;
    bare.capture_count = bare.span_count = 0;
    bare.samples = 0;
    bare.duration_seconds = 0;
    REEL_TRY(reel_metadata_copy(&subset->whole, &bare, error));
    subset->whole.info.captures = none;
    if (!subset->captures.count)
        return REEL_OK;
    return reel_derive_facts(&subset->whole, (const reel_info *const *)subset->captures.items,
                             subset->captures.count, error);
}

void reel_subset_free(reel_subset *subset) {
    free(subset->places.items);
    free(subset->members.items);
    reel_captures_free(&subset->captures);
    reel_metadata_free(&subset->whole);
    reel_metadata_free(&subset->scratch);
}
