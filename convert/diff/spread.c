#include "convert/diff/spread.h"

#include "convert/diff/change.h"
#include "format/io/sink.h"

static size_t batch_of_capture(const reel_side *side, size_t capture) {
    return side->batch_count > 1 ? (size_t)((uint64_t)capture * side->batch_count / side->runs) : 0;
}

static size_t batch_of_row(const reel_side *side, size_t row) {
    return batch_of_capture(side, side->profile->rows.items[row].capture);
}

static double seconds_of(const reel_info *capture) {
    return capture->known & REEL_KNOWN_DURATION ? capture->duration_seconds : 0;
}

/* 0 unless that of every capture is known. */
static double seconds_recorded(const reel_info *whole) {
    double seconds = whole->capture_count ? 0 : seconds_of(whole);
    for (uint32_t capture = 0; capture < whole->capture_count; capture++) {
        if (!(whole->captures[capture]->known & REEL_KNOWN_DURATION))
            return 0;
        seconds += seconds_of(whole->captures[capture]);
    }
    return seconds;
}

void reel_count_runs(reel_side *side, const reel_diff_settings *settings) {
    const reel_profile *profile = side->profile;
    const reel_info *info = &profile->metadata.info;
    side->seconds = seconds_recorded(info);
    side->runs = settings->is_one_run || !info->capture_count ? 1 : info->capture_count;
    side->batch_count = side->runs < REEL_MOST_BATCHES ? side->runs : REEL_MOST_BATCHES;
    for (size_t row = 0; profile->weight && row < profile->rows.count; row++)
        side->batches[batch_of_row(side, row)].parts[REEL_AS_SHARE] +=
            (double)reel_profile_weight(profile, row) / (double)profile->weight;
    bool by_second = settings->compare == REEL_COMPARE_RATE && side->seconds > 0;
    for (uint32_t capture = 0; capture < info->capture_count; capture++)
        side->batches[batch_of_capture(side, capture)].parts[REEL_AS_AMOUNT] +=
            by_second ? seconds_of(info->captures[capture]) / side->seconds
                      : 1.0 / info->capture_count;
    if (!info->capture_count)
        side->batches[0].parts[REEL_AS_AMOUNT] = 1;
}

/* Adds how far one batch's weights lie from its part of the whole side's. */
static void add_scatter(const reel_comparison *comparison, int side, size_t batch,
                        const reel_weights *own, const reel_weights *all, reel_scatter *scatter,
                        size_t count) {
    const reel_side *whole = &comparison->sides[side];
    for (reel_measure measure = 0; measure < REEL_MEASURES; measure++) {
        double part = whole->batches[batch].parts[measure];
        double scale = reel_measured(comparison, measure, side, (double)whole->batch_count);
        for (size_t id = 0; id < count; id++) {
            double self = ((double)own[id].self - (double)all[id].self * part) * scale;
            double total = ((double)own[id].total - (double)all[id].total * part) * scale;
            scatter[id].self[measure] += self * self;
            scatter[id].total[measure] += total * total;
        }
    }
}

reel_weights *reel_weigh_batch(const reel_side *side, size_t batch, const reel_tables *tables,
                               const uint32_t *joined_stacks) {
    const reel_profile *profile = side->profile;
    reel_weights *stacks = reel_calloc(tables->stacks.count, sizeof *stacks);
    if (!stacks)
        return NULL;
    for (size_t row = 0; row < profile->rows.count; row++) {
        uint32_t stack = profile->rows.items[row].stack;
        if (batch_of_row(side, row) == batch)
            stacks[joined_stacks ? joined_stacks[stack] : stack].self +=
                reel_profile_weight(profile, row);
    }
    reel_sum_totals(tables, stacks);
    return stacks;
}

static bool scatter_functions(reel_comparison *comparison, int side, size_t batch) {
    const reel_side *own = &comparison->sides[side];
    const reel_tables *tables = &own->profile->tables;
    size_t count = comparison->tables.frames.count;
    reel_weights *stacks = reel_weigh_batch(own, batch, tables, NULL);
    reel_weights *functions =
        stacks ? reel_weigh_keys(tables, stacks, own->frame_of_stack, count) : NULL;
    bool fits = functions;
    if (fits) {
        functions[REEL_WHOLE].total = stacks[REEL_WHOLE].total;
        add_scatter(comparison, side, batch, functions, own->functions,
                    comparison->function_scatter, count);
    }
    free(stacks);
    free(functions);
    return fits;
}

static bool scatter_stacks(reel_comparison *comparison, int side, size_t batch) {
    const reel_side *own = &comparison->sides[side];
    reel_weights *stacks = reel_weigh_batch(own, batch, &comparison->tables, own->joined_stacks);
    if (!stacks)
        return false;
    add_scatter(comparison, side, batch, stacks, own->stacks, comparison->stack_scatter,
                comparison->tables.stacks.count);
    free(stacks);
    return true;
}

reel_status reel_measure_spread(reel_comparison *comparison, reel_error *error) {
    const reel_side *sides = comparison->sides;
    size_t batches = sides[REEL_BEFORE].batch_count + sides[REEL_AFTER].batch_count;
    reel_find_noise_limits(&comparison->limits, reel_has_empty_side(comparison) ? 0 : batches - 2);
    if (!reel_has_spread(comparison))
        return REEL_OK;
    bool with_stacks = sides[REEL_AFTER].stacks;
    comparison->function_scatter =
        reel_calloc(comparison->tables.frames.count, sizeof(reel_scatter));
    if (with_stacks)
        comparison->stack_scatter =
            reel_calloc(comparison->tables.stacks.count, sizeof(reel_scatter));
    if (!comparison->function_scatter || (with_stacks && !comparison->stack_scatter))
        return reel_fail_memory(error);
    for (int side = 0; side < REEL_SIDES; side++)
        for (size_t batch = 0; batch < sides[side].batch_count; batch++) {
            REEL_TRY(reel_sink_poll(comparison->context->sink, error));
            if (!scatter_functions(comparison, side, batch) ||
                (with_stacks && !scatter_stacks(comparison, side, batch)))
                return reel_fail_memory(error);
        }
    return REEL_OK;
}
