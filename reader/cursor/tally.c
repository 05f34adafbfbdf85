#include "reader/cursor/tally.h"

#include "format/base/text.h"
#include "format/model/identity.h"
#include "format/model/whole.h"
#include "reader/identity/fingerprint.h"

static reel_status shift_all(reel_tallies *tallies, const reel_clock *clock, reel_error *error) {
    for (size_t i = 0; i < tallies->captures.count; i++) {
        reel_info *capture = tallies->captures.items[i];
        REEL_TRY(reel_find_shift(clock, capture, &capture->shift_ns, error));
    }
    return REEL_OK;
}

reel_status reel_tallies_init(reel_tallies *tallies, const reel_plan *plan, reel_feedback *feedback,
                              reel_error *error) {
    size_t count = plan->captures.count;
    tallies->plan = plan;
    tallies->describer.request = plan->request;
    tallies->describer.feedback = feedback;
    tallies->chooser = plan->chooser;
    tallies->memory = plan->catalog->memory;
    tallies->planned = reel_calloc(count, sizeof *tallies->planned);
    if (!tallies->planned || !REEL_EXTEND(tallies->items, count) ||
        !REEL_EXTEND(tallies->captures, count) || !REEL_RESERVE(tallies->captures, 1))
        return reel_fail_memory(error);
    for (size_t i = 0; i < count; i++) {
        tallies->planned[i] = *plan->captures.items[i];
        tallies->captures.items[i] = &tallies->planned[i];
        tallies->has_alternatives |= tallies->planned[i].flags & REEL_CAPTURE_HAS_ALTERNATIVES;
    }
    for (size_t i = 0; i < plan->catalog->parts.count; i++) {
        REEL_TRY(reel_tallies_enter(tallies, &plan->catalog->parts.items[i], error));
        for (size_t number = 0; number < tallies->places.count; number++)
            if (reel_tally_of(tallies, number))
                reel_tally_of(tallies, number)->is_settled =
                    plan->catalog->parts.items[i].is_settled;
    }
    for (size_t i = 0; i < plan->places.count; i++) {
        const reel_info *final = plan->catalog->entries.items[i].final;
        if (final && plan->places.items[i] != REEL_UNWANTED)
            tallies->planned[plan->places.items[i] - 1].id = final->id;
    }
    reel_info whole = plan->whole.info;
    whole.capture_count = 0;
    REEL_TRY(reel_metadata_copy(&tallies->whole, &whole, error));
    reel_list_captures(&tallies->whole.info, &tallies->captures);
    return shift_all(tallies, &plan->clock, error);
}

void reel_tallies_free(reel_tallies *tallies) {
    for (size_t i = 0; i < tallies->captures.count; i++)
        if (tallies->items.items[i].is_owned)
            free(tallies->captures.items[i]);
    free((void *)tallies->captures.items);
    free(tallies->items.items);
    free(tallies->planned);
    free(tallies->places.items);
    reel_metadata_free(&tallies->whole);
    reel_metadata_free(&tallies->scratch);
    reel_metadata_free(&tallies->describer.scratch);
}

reel_status reel_tallies_enter(reel_tallies *tallies, const reel_part *part, reel_error *error) {
    tallies->places.count = 0;
    tallies->entries_before = part ? part->entries_before : 0;
    for (size_t i = 0; part && i < part->entry_count; i++)
        if (!REEL_PUSH(tallies->places, tallies->plan->places.items[part->first_entry + i]))
            return reel_fail_memory(error);
    return REEL_OK;
}

/* `info` may be the capture's present description. */
static reel_status replace(reel_tallies *tallies, size_t index, const reel_info *info,
                           reel_error *error) {
    reel_info *copy = reel_capture_copy(info);
    if (!copy)
        return reel_fail_memory(error);
    if (tallies->items.items[index].is_owned)
        free(tallies->captures.items[index]);
    tallies->items.items[index].is_owned = true;
    tallies->captures.items[index] = copy;
    return REEL_OK;
}

static reel_status add_late(reel_tallies *tallies, reel_info *info, reel_error *error) {
    size_t index = tallies->captures.count;
    tallies->memory += reel_capture_memory(info);
    REEL_TRY(reel_check_memory(tallies->memory, tallies->plan->request->options.max_memory, error));
    REEL_TRY(reel_check_capture_count(index + 1, error));
    REEL_TRY(reel_find_shift(&tallies->plan->clock, info, &info->shift_ns, error));
    if (!REEL_PUSH(tallies->items, (reel_tally){.is_late = true}) ||
        !REEL_RESERVE(tallies->captures, index + 1))
        return reel_fail_memory(error);
    reel_status status = replace(tallies, index, info, error);
    tallies->captures.count += status == REEL_OK;
    reel_list_captures(&tallies->whole.info, &tallies->captures);
    return status;
}

reel_status reel_tallies_describe(reel_tallies *tallies, const reel_catalog_input *input,
                                  uint32_t number, const reel_info *info, reel_error *error) {
    if (number >= REEL_MAX_CAPTURES || !REEL_EXTEND(tallies->places, (size_t)number + 1))
        return reel_fail_memory(error);
    uint32_t *place = &tallies->places.items[number];
    if (*place == REEL_UNWANTED)
        return REEL_OK;
    const reel_info *known = *place ? tallies->captures.items[*place - 1] : NULL;
    reel_info own = *info;
    own.position = tallies->entries_before + number;
    if (known && !own.unix_start_ns) {
        own.unix_start_ns = known->unix_start_ns;
        own.flags |= known->flags & REEL_CAPTURE_GIVEN_DATE;
    }
    own.id = known && !own.id ? known->id : own.id;
    REEL_TRY(reel_describe_capture(&tallies->describer, input, &own, REEL_ANY_TIME, error));
    const reel_once *once = &tallies->plan->once;
    bool is_duplicate = !known && reel_is_late_duplicate(once, &own);
    if (own.block_count && once->known_blocks.count) {
        REEL_TRY(reel_metadata_copy(&tallies->scratch, &own, error));
        reel_leave_out_blocks(&tallies->scratch, &once->known_blocks, input);
        REEL_TRY(reel_metadata_check(&tallies->scratch, error));
        own = tallies->scratch.info;
        is_duplicate |= !own.block_count;
    }
    if (known && (own.metric_count != known->metric_count || own.columns != known->columns))
        return reel_fail(error, REEL_ERROR_DAMAGED,
                         "a capture's columns or metrics changed while it was being read");
    if (known) {
        own.shift_ns = known->shift_ns;
        tallies->has_alternatives |= own.flags & REEL_CAPTURE_HAS_ALTERNATIVES;
        return replace(tallies, *place - 1, &own, error);
    }
    *place = REEL_UNWANTED;
    if (!reel_choose_capture(&tallies->chooser, &own) || is_duplicate)
        return REEL_OK;
    REEL_TRY(add_late(tallies, &own, error));
    *place = (uint32_t)tallies->captures.count;
    return REEL_OK;
}

void reel_tallies_lose(reel_tallies *tallies, reel_loss loss) {
    for (size_t number = 0; number < tallies->places.count; number++) {
        reel_tally *tally = reel_tally_of(tallies, number);
        if (tally && tally->loss < loss)
            tally->loss = loss;
    }
}

/* The share of a capture's duration that its samples still cover, or less than 0 if unknown. */
static double find_kept_share(const reel_info *capture, const reel_tally *tally, uint64_t found) {
    if (!found)
        return 0;
    if (capture->flags & REEL_CAPTURE_COUNTED)
        return (double)found / (double)capture->samples;
    if (!tally->has_times || tally->loss == REEL_LOSS_GAPS)
        return -1;
    double end_ns =
        (double)tally->latest_ns - (double)capture->start_ns + (double)capture->interval_ns;
    double kept_ns = capture->span_count ? 0 : end_ns;
    for (uint32_t i = 0; i < capture->span_count; i++) {
        double to_ns =
            (double)capture->spans[i].to_ns < end_ns ? (double)capture->spans[i].to_ns : end_ns;
        kept_ns += to_ns > (double)capture->spans[i].from_ns
                       ? to_ns - (double)capture->spans[i].from_ns
                       : 0;
    }
    return kept_ns < capture->duration_seconds * 1e9 ? kept_ns / 1e9 / capture->duration_seconds
                                                     : 1;
}

/* So that a copy does not pass for the whole recording, and rates stay what they were. Samples that
 * were skipped cannot be told from those that were lost. */
static reel_status record_loss(reel_tallies *tallies, size_t index, bool may_have_skipped,
                               reel_error *error) {
    const reel_tally *tally = &tallies->items.items[index];
    reel_metadata *copy = &tallies->scratch;
    reel_info *capture = &copy->info;
    uint64_t found = tally->delivered + tally->skipped;
    REEL_TRY(reel_metadata_copy(copy, tallies->captures.items[index], error));
    bool is_counted = capture->flags & REEL_CAPTURE_COUNTED;
    if (is_counted && found >= capture->samples)
        return REEL_OK;
    double share =
        may_have_skipped && tally->is_settled ? -1 : find_kept_share(capture, tally, found);
    capture->duration_seconds *= share > 0 ? share : 0;
    capture->known &= share < 0 ? ~(uint32_t)REEL_KNOWN_DURATION : UINT32_MAX;
    if (is_counted && share >= 0) {
        capture->lost_samples += capture->samples - found;
        capture->known |= REEL_KNOWN_LOST;
    }
    reel_metadata_set(
        copy, reel_text(tally->loss == REEL_LOSS_END ? REEL_UNFINISHED_KEY : REEL_SALVAGED_KEY),
        reel_text("true"));
    REEL_TRY(reel_metadata_check(copy, error));
    if (capture->id && tally->is_settled)
        reel_make_piece(capture);
    return replace(tallies, index, capture, error);
}

reel_status reel_tallies_finish(reel_tallies *tallies, const reel_demand *demand, uint64_t *skipped,
                                reel_error *error) {
    reel_captures *captures = &tallies->captures;
    bool has_range = reel_has_range(demand);
    for (size_t i = 0; i < captures->count; i++) {
        const reel_tally *tally = &tallies->items.items[i];
        uint64_t found = tally->delivered + tally->skipped;
        bool declared_holds = captures->items[i]->flags & REEL_CAPTURE_COUNTED && has_range &&
                              (tally->is_settled || demand->from_ns >= demand->to_ns) &&
                              (!found || !tally->loss);
        if (tally->loss && !declared_holds)
            REEL_TRY(record_loss(tallies, i, has_range, error));
        reel_info *capture = captures->items[i];
        capture->samples = declared_holds ? capture->samples : found;
        capture->flags |= REEL_CAPTURE_COUNTED;
        if (demand->needs_ids && !capture->id && !has_range)
            capture->id = reel_id_of(capture, tally->fingerprint);
        *skipped += capture->samples - tally->delivered;
    }
    /* Some formats learn their start as they end. The clock follows, unless times depend on it. */
    bool gave_times = demand->needs & REEL_COLUMN_TIMES || has_range;
    if (captures->count &&
        (!gave_times || (captures->count == 1 && !captures->items[0]->shift_ns))) {
        reel_clock clock = reel_merge_clocks(&tallies->whole.info, captures);
        REEL_TRY(shift_all(tallies, &clock, error));
    }
    return reel_derive_facts(&tallies->whole, (const reel_info *const *)captures->items,
                             captures->count, error);
}
