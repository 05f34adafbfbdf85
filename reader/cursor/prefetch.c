#include "reader/cursor/prefetch.h"

/* These bound a run ahead to a fraction of a second, since nobody can stop its owner meanwhile. */
enum {
    MOST_STEPS_AHEAD = 2048,
    MOST_BYTES_AHEAD = 1 << 26
};

void reel_instruct_source(const reel_prefetch *prefetch, const reel_part *part,
                          reel_reading *reading) {
    const reel_plan *plan = prefetch->plan;
    reel_source *source = reading->source;
    reel_demand demand = prefetch->demand;
    source->captures_are_known = part && part->is_settled;
    /* It may have been cut, and only its times can then say how much of its duration is left. */
    if (source->kind->outline && !source->captures_are_known)
        demand = (reel_demand){
            .needs = demand.needs | REEL_COLUMN_TIMES, .from_ns = INT64_MIN, .to_ns = INT64_MAX};
    reel_reading_demand(reading, &demand, plan->clock.start_ns,
                        part ? reel_first_shift_ns(plan, part) : 0);
}

static reel_source **open_source_of(const reel_prefetch *prefetch, const reel_unit *unit) {
    reel_source **source =
        prefetch->open_sources ? &prefetch->open_sources->items[unit->input] : NULL;
    return source && *source ? source : NULL;
}

static bool is_known_block(const reel_source *source, uint64_t hash) {
    return reel_is_known_block(source->known_blocks, source->catalog_input, hash);
}

static void open_unit(const reel_prefetch *prefetch, const reel_unit *unit, reel_reading *reading) {
    const reel_plan *plan = prefetch->plan;
    reel_source **open = open_source_of(prefetch, unit);
    if (open) {
        *reading = (reel_reading){.source = *open, .is_open = true};
        *open = NULL;
    } else {
        reel_reopen_input(&plan->catalog->inputs.items[unit->input], plan->request, unit->offset,
                          reading);
        if (reading->source) {
            reading->source->starts_inside = unit->starts_inside;
            reading->source->input->reads_until = unit->stop_offset;
            reading->source->workers = prefetch->queue.workers ? NULL : plan->request->workers;
        }
        reel_reading_open(reading);
    }
    if (!reading->is_open)
        return;
    reading->source->stop_offset = unit->stop_offset;
    reading->source->is_known_block = plan->once.known_blocks.count ? is_known_block : NULL;
    reading->source->known_blocks = &plan->once.known_blocks;
    reading->source->catalog_input = &plan->catalog->inputs.items[unit->input];
    reel_instruct_source(prefetch, &plan->catalog->parts.items[unit->part], reading);
}

/* Steps for as long as the ids last, within a bound on time and memory. */
static void run_ahead(const reel_prefetch *prefetch, reel_reading *reading, reel_backlog *backlog) {
    reel_source *source = reading->source;
    uint64_t first_offset = source->input->offset;
    reel_reading_step(reading);
    if (!reading->rows || source->retiring)
        return;
    reel_backlog_start(backlog, source->needs,
                       prefetch->demand.adds_up && !(source->needs & REEL_COLUMN_TIMES));
    for (unsigned steps = 1; reading->rows; steps++) {
        if (!reel_backlog_add(backlog, reading->rows, &source->tables)) {
            reading->status = reel_fail_memory(&reading->error);
            reading->rows = NULL;
            return;
        }
        if (source->retiring || reel_backlog_is_full(backlog) || steps == MOST_STEPS_AHEAD ||
            source->input->offset - first_offset > MOST_BYTES_AHEAD || prefetch->queue.is_closing)
            break;
        reel_reading_step(reading);
    }
    reading->rows = &backlog->rows;
}

static reel_prefetched *slot_of(const reel_prefetch *prefetch, size_t unit) {
    return &prefetch->slots.items[unit % prefetch->slots.count];
}

static void decode_ahead(void *context, size_t task) {
    const reel_prefetch *prefetch = context;
    const reel_unit *unit = &prefetch->units.items[task];
    reel_prefetched *slot = slot_of(prefetch, task);
    reel_reading_end(&slot->reading);   /* here, since the owner has the most to do */
    if (open_source_of(prefetch, unit)) /* a pipe, perhaps, which only the caller may wait for */
        return;
    open_unit(prefetch, unit, &slot->reading);
    if (slot->reading.is_open)
        run_ahead(prefetch, &slot->reading, &slot->backlog);
}

reel_status reel_prefetch_start(reel_prefetch *prefetch, const reel_demand *demand,
                                reel_error *error) {
    const reel_plan *plan = prefetch->plan;
    prefetch->demand = *demand;
    if (!reel_plan_units(&prefetch->units, plan, demand))
        return reel_fail_memory(error);
    size_t count = reel_count_readings(plan->request, prefetch->units.count);
    if (!REEL_EXTEND(prefetch->slots, count))
        return reel_fail_memory(error);
    prefetch->queue.workers = count > 1 ? plan->request->workers : NULL;
    prefetch->queue.run = decode_ahead;
    prefetch->queue.context = prefetch;
    reel_queue_give(&prefetch->queue, count);
    return REEL_OK;
}

reel_reading *reel_prefetch_take(reel_prefetch *prefetch, size_t abandoned, reel_unit *unit) {
    while (prefetch->taken < prefetch->units.count) {
        size_t task = prefetch->taken++;
        reel_queue_give(&prefetch->queue,
                        task && task - 1 + prefetch->slots.count < prefetch->units.count);
        reel_reading *reading = &slot_of(prefetch, task)->reading;
        *unit = prefetch->units.items[task];
        /* What nobody has begun is decoded as it is delivered, with no backlog to fill. */
        bool was_begun = reel_queue_take_if_begun(&prefetch->queue);
        if (!was_begun)
            reel_reading_end(reading);
        if (unit->input == abandoned)
            continue;
        if (!was_begun || open_source_of(prefetch, unit))
            open_unit(prefetch, unit, reading);
        return reading;
    }
    return NULL;
}

void reel_prefetch_stop(reel_prefetch *prefetch) {
    reel_queue_close(&prefetch->queue);
    for (size_t i = 0; i < prefetch->slots.count; i++) {
        reel_reading_end(&prefetch->slots.items[i].reading);
        reel_backlog_free(&prefetch->slots.items[i].backlog);
    }
    free(prefetch->slots.items);
    free(prefetch->units.items);
    *prefetch = (reel_prefetch){.plan = prefetch->plan};
}
