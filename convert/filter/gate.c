#include "convert/filter/gate.h"

#include "convert/filter/subset.h"
#include "format/model/collector.h"
#include "format/model/whole.h"

typedef struct {
    reel_collector collector, next;
    reel_warn_fn warn;
    void *user;
    bool metric_was_named;
    reel_metric_gate gate;
    reel_subset subset;
    REEL_ARRAY(bool) is_judged; /* by the index that a capture comes with */
} gate_state;

static reel_status judge(gate_state *state, uint32_t index, const reel_info *capture,
                         const reel_info *whole, reel_error *error) {
    if (!REEL_EXTEND(state->is_judged, (size_t)index + 1))
        return reel_fail_memory(error);
    bool is_new = !state->is_judged.items[index];
    state->is_judged.items[index] = true;
    return is_new && reel_metric_gate_admits(&state->gate, capture, whole)
               ? reel_subset_add(&state->subset, index, error)
               : REEL_OK;
}

static reel_status derive(gate_state *state, const reel_info *whole, reel_error *error) {
    for (uint32_t i = 0; i < whole->capture_count; i++)
        REEL_TRY(judge(state, i, whole->captures[i], whole, error));
    reel_metadata *part = &state->subset.whole;
    REEL_TRY(reel_subset_derive(&state->subset, whole, NULL, NULL, error));
    for (uint32_t i = 0, had = part->info.span_count; !had && i < whole->span_count; i++)
        reel_metadata_add_span(part, whole->spans[i]);
    return reel_metadata_check(part, error);
}

static reel_status gate_begin(void *self, const reel_info *info, reel_error *error) {
    gate_state *state = self;
    reel_metric_gate_open(&state->gate, info, state->metric_was_named);
    REEL_TRY(derive(state, info, error));
    return state->next.begin(state->next.self, &state->subset.whole.info, error);
}

static reel_status gate_samples(void *self, const reel_tables *tables, const reel_batch *batch,
                                reel_error *error) {
    gate_state *state = self;
    REEL_TRY(judge(state, batch->capture, batch->capture_info, &state->subset.whole.info, error));
    reel_batch placed = *batch;
    placed.capture = reel_place_in_subset(&state->subset, batch->capture);
    return placed.capture-- ? state->next.samples(state->next.self, tables, &placed, error)
                            : REEL_OK;
}

static reel_status gate_retire(void *self, const reel_tables *tables, reel_error *error) {
    const gate_state *state = self;
    return state->next.retire(state->next.self, tables, error);
}

static reel_status gate_finish(void *self, const reel_info *info, reel_error *error) {
    gate_state *state = self;
    REEL_TRY(derive(state, info, error));
    reel_metric_gate_warn(&state->gate, info, state->warn, state->user);
    return state->next.finish(state->next.self, &state->subset.whole.info, error);
}

static void gate_destroy(void *self) {
    gate_state *state = self;
    reel_subset_free(&state->subset);
    free(state->is_judged.items);
    free(state);
}

const reel_collector *reel_metric_gate_for(const reel_collector *next, bool metric_was_named,
                                           reel_warn_fn warn, void *user, reel_error *error) {
    gate_state *state = calloc(1, sizeof *state);
    if (!state || reel_collector_adopt(&state->next, next, error) != REEL_OK) {
        if (!state)
            (void)reel_fail_memory(error);
        free(state);
        return NULL;
    }
    state->metric_was_named = metric_was_named;
    state->warn = warn;
    state->user = user;
    state->collector = state->next;
    state->collector.self = state;
    state->collector.begin = gate_begin;
    state->collector.samples = gate_samples;
    state->collector.retire = gate_retire;
    state->collector.finish = gate_finish;
    state->collector.destroy = gate_destroy;
    return &state->collector;
}
