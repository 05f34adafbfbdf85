#include "convert/filter/remains.h"

static bool merges_threads(const reel_remains *remains) {
    return reel_has_rule(remains->selector->rules, REEL_RULE_MERGE_THREADS);
}

static bool changes_nothing(const reel_remains *remains) {
    return !remains->drops_rows && !merges_threads(remains);
}

/* It lacks a property that others have, so it counts only if a label of that name matches. */
static bool lacks_a_property(reel_filter_rules *rules, const reel_info *capture) {
    reel_key_verdicts verdicts = reel_judge_capture(rules, capture);
    return verdicts.failed || rules->property_bits & ~verdicts.passed;
}

/* Whether it is left even if none of its samples is, as one that was idle is. */
static bool stays(const reel_remains *remains, const reel_info *capture) {
    const reel_selector *selector = remains->selector;
    return !reel_selector_objection(selector, capture) &&
           !lacks_a_property(selector->rules, capture) &&
           (!selector->is_cut || reel_windows_touch(&selector->windows, capture));
}

static void adjust(void *context, uint32_t index, const reel_info *capture, reel_metadata *copy) {
    const reel_remains *remains = context;
    reel_info *info = &copy->info;
    if (merges_threads(remains))
        info->columns &= ~(uint32_t)REEL_COLUMN_THREADS;
    if (remains->selector->is_cut)
        reel_cut_capture(&remains->selector->windows, capture, copy);
    /* Nothing says how long its first samples took. */
    if (!(capture->columns & REEL_COLUMN_TIMES) && remains->cutoff.ties &&
        capture->start_ns + capture->shift_ns == remains->cutoff.time_ns) {
        info->known &= ~(uint32_t)REEL_KNOWN_DURATION;
        info->duration_seconds = 0;
    }
    if (remains->drops_rows) {
        info->samples = index < remains->samples.count ? remains->samples.items[index] : 0;
        info->flags &= ~(uint32_t)REEL_CAPTURE_COUNTED;
        info->flags |= remains->has_counted ? REEL_CAPTURE_COUNTED : 0;
    }
}

static reel_status derive(reel_remains *remains, const reel_info **whole, reel_error *error) {
    reel_metadata *derived = &remains->subset.whole;
    REEL_TRY(reel_subset_derive(&remains->subset, *whole, adjust, remains, error));
    if (merges_threads(remains))
        derived->info.columns &= ~(uint32_t)REEL_COLUMN_THREADS;
    if (remains->selector->is_cut)
        reel_cut_whole(&remains->selector->windows, derived);
    *whole = &derived->info;
    return reel_metadata_check(derived, error);
}

reel_status reel_remains_begin(reel_remains *remains, const reel_info **whole, reel_error *error) {
    const reel_info *given = *whole;
    remains->cutoff = remains->selector->cutoff;
    if (changes_nothing(remains))
        return REEL_OK;
    /* Some inputs learn their length only as they end, so a cut cannot be judged yet. */
    for (uint32_t i = 0; given->capture_count > 1 && i < given->capture_count; i++)
        remains->lists_late |= remains->selector->is_cut || !stays(remains, given->captures[i]);
    for (uint32_t i = 0; !remains->lists_late && i < given->capture_count; i++)
        REEL_TRY(reel_subset_add(&remains->subset, i, error));
    return derive(remains, whole, error);
}

reel_status reel_remains_add(reel_remains *remains, reel_batch *batch, uint64_t samples,
                             bool *is_listed, reel_error *error) {
    *is_listed = true;
    if (changes_nothing(remains))
        return REEL_OK;
    if (!REEL_EXTEND(remains->samples, (size_t)batch->capture + 1))
        return reel_fail_memory(error);
    remains->samples.items[batch->capture] += samples;
    if (batch->count || !remains->lists_late)
        REEL_TRY(reel_subset_add(&remains->subset, batch->capture, error));
    uint32_t place = reel_place_in_subset(&remains->subset, batch->capture);
    *is_listed = place;
    batch->capture = place - 1;
    if (merges_threads(remains)) {
        remains->capture = *batch->capture_info;
        remains->capture.columns &= ~(uint32_t)REEL_COLUMN_THREADS;
        batch->capture_info = &remains->capture;
    }
    return REEL_OK;
}

reel_status reel_remains_finish(reel_remains *remains, const reel_info **whole, reel_error *error) {
    const reel_info *given = *whole;
    remains->has_counted = true;
    if (changes_nothing(remains))
        return REEL_OK;
    for (uint32_t i = 0; i < given->capture_count; i++)
        if (!remains->lists_late || stays(remains, given->captures[i]))
            REEL_TRY(reel_subset_add(&remains->subset, i, error));
    return derive(remains, whole, error);
}

void reel_remains_free(reel_remains *remains) {
    reel_subset_free(&remains->subset);
    free(remains->samples.items);
}
