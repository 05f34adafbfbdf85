#include "reader/plan/plan.h"

#include "format/model/whole.h"
#include "reader/plan/merge.h"
#include "reader/plan/scrapes.h"

/* Starts with every capture unwanted. */
static reel_status begin(reel_plan *plan, const reel_catalog *catalog, const reel_request *request,
                         reel_error *error) {
    plan->catalog = catalog;
    plan->request = plan->chooser.request = request;
    if (!REEL_EXTEND(plan->places, catalog->entries.count))
        return reel_fail_memory(error);
    for (size_t i = 0; i < catalog->entries.count; i++)
        plan->places.items[i] = catalog->entries.items[i].info ? REEL_UNWANTED : 0;
    return REEL_OK;
}

/* Marks the places of those that are wanted, and gives the first capture, wanted or not. */
static reel_info *choose(reel_plan *plan) {
    const reel_catalog *catalog = plan->catalog;
    reel_info *first = NULL;
    for (size_t i = 0; i < catalog->inputs.count; i++) {
        const reel_catalog_input *input = &catalog->inputs.items[i];
        if (!input->kind)
            continue;
        const reel_part *last = &catalog->parts.items[input->first_part + input->part_count - 1];
        for (size_t at = catalog->parts.items[input->first_part].first_entry;
             at < last->first_entry + last->entry_count; at++) {
            reel_info *capture = catalog->entries.items[at].info;
            first = first ? first : capture;
            plan->chooser.seen += !capture; /* so that damage moves no other capture's position */
            if (capture && reel_choose_capture(&plan->chooser, capture))
                plan->places.items[at] = 1;
        }
    }
    return first;
}

/* Lists those that are marked, and gives them their places. */
static reel_status list_captures(reel_plan *plan, reel_error *error) {
    for (size_t at = 0; at < plan->places.count; at++) {
        if (plan->places.items[at] != 1)
            continue;
        REEL_TRY(reel_check_capture_count(plan->captures.count + 1, error));
        if (!REEL_PUSH(plan->captures, plan->catalog->entries.items[at].info))
            return reel_fail_memory(error);
        plan->places.items[at] = (uint32_t)plan->captures.count;
    }
    return REEL_OK;
}

/* Takes out the captures that a report on the whole's chosen metric leaves out. */
static bool drop_other_metrics(reel_plan *plan, const reel_feedback *feedback) {
    const reel_info *whole = &plan->whole.info;
    reel_metric_choice choice = reel_metric_choice_of(whole, plan->request->options.metric);
    size_t kept = 0;
    for (uint32_t *place = plan->places.items; place < plan->places.items + plan->places.count;
         place++) {
        if (!*place || *place == REEL_UNWANTED)
            continue;
        reel_info *capture = plan->captures.items[*place - 1];
        *place = REEL_UNWANTED;
        if (reel_metric_choice_takes(&choice, capture, whole)) {
            plan->captures.items[kept++] = capture;
            *place = (uint32_t)kept;
        }
    }
    plan->has_other_metrics |= choice.left_out > 0;
    if (!(plan->request->options.flags & REEL_READ_OFFERS_METRICS))
        reel_warn_of_other_metrics(&choice, whole, feedback->warn, feedback->user);
    bool dropped_any = kept < plan->captures.count;
    plan->captures.count = kept;
    return dropped_any;
}

/* If no capture is wanted, the whole takes its metrics from the `first` that there is. */
static reel_status derive_whole(reel_plan *plan, reel_info *first, const reel_feedback *feedback,
                                reel_error *error) {
    const reel_reader_options *options = &plan->request->options;
    const reel_catalog *catalog = plan->catalog;
    const char *name =
        catalog->inputs.count > 1 ? "the merged inputs" : catalog->inputs.items[0].name;
    const reel_captures stand_in = {&first, 1, 1};
    const reel_captures *captures = NULL;
    do {
        captures = plan->captures.count ? &plan->captures : &stand_in;
        reel_metadata_clear(&plan->whole);
        REEL_TRY(reel_prefix_error(error,
                                   reel_merge_metrics(&plan->whole, captures,
                                                      plan->captures.count ? options->metric : NULL,
                                                      error),
                                   name));
    } while (captures->count > 1 && !(options->flags & REEL_READ_ALL_CAPTURES) &&
             drop_other_metrics(plan, feedback));
    plan->clock = reel_merge_clocks(&plan->whole.info, captures);
    plan->whole.info.format = first->format;
    return reel_derive_facts(&plan->whole, (const reel_info *const *)plan->captures.items,
                             plan->captures.count, error);
}

reel_status reel_make_plan(reel_plan *plan, const reel_catalog *catalog,
                           const reel_catalog *counted, const reel_request *request,
                           const reel_feedback *feedback, reel_error *error) {
    REEL_TRY(begin(plan, catalog, request, error));
    reel_info *first = choose(plan);
    if (!first)
        return reel_fail(error, REEL_ERROR_FORMAT, "%s: no file here is a profile", catalog->name);
    if (!(request->options.flags & REEL_READ_DUPLICATES))
        REEL_TRY(reel_drop_duplicates(&plan->once, catalog, counted, request, plan->places.items,
                                      feedback, error));
    REEL_TRY(list_captures(plan, error));
    REEL_TRY(derive_whole(plan, first, feedback, error));
    if (request->use == REEL_USE_ADD_UP)
        reel_warn_of_differences(&plan->whole.info, request->options.metric, feedback->warn,
                                 feedback->user);
    plan->first_neighbour = plan->captures.count;
    if (request->differences && reel_has_counter(&plan->whole.info))
        REEL_TRY(reel_add_neighbours(catalog, &plan->places, &plan->captures, error));
    reel_list_captures(&plan->whole.info, &plan->captures);
    return REEL_OK;
}

reel_status reel_plan_entries(reel_plan *plan, const reel_catalog *catalog,
                              const reel_request *request, const reel_ids *entries,
                              reel_error *error) {
    REEL_TRY(begin(plan, catalog, request, error));
    for (size_t i = 0; i < entries->count; i++)
        plan->places.items[entries->items[i]] = 1;
    REEL_TRY(list_captures(plan, error));
    reel_metadata_init(&plan->whole);
    REEL_TRY(reel_merge_metrics(&plan->whole, &plan->captures, NULL, error));
    plan->clock = reel_merge_clocks(&plan->whole.info, &plan->captures);
    return REEL_OK;
}

void reel_plan_free(reel_plan *plan) {
    reel_once_free(&plan->once);
    free((void *)plan->captures.items);
    free(plan->places.items);
    reel_metadata_free(&plan->whole);
}
