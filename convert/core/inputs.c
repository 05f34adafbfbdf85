#include "convert/core/inputs.h"

#include "convert/core/overlap.h"
#include "convert/filter/filter.h"
#include "format/system/path.h"

enum {
    MOST_SPARE_THREADS = 8 /* one thread makes the chunks, and cannot keep more than these busy */
};

/* Compressing outweighs reading one file, but not reading many. */
static uint64_t count_spare_threads(const reel_plan *plan) {
    const char *const *inputs = plan->job.inputs;
    reel_file_facts facts = {0};
    if (plan->options.threads < 2 || reel_names_a_stream(inputs))
        return 0;
    bool are_many = inputs[1] || (reel_examine_path(inputs[0], &facts) && facts.is_directory);
    uint64_t spare = (plan->options.threads - are_many) / 2;
    return spare < MOST_SPARE_THREADS ? spare : MOST_SPARE_THREADS;
}

reel_status reel_open_job_input(reel_job_input *input, const reel_plan *plan, bool is_baseline,
                                bool may_assume, reel_error *error) {
    const reel_job *job = &plan->job;
    uint32_t of_any = 0;
    uint32_t of_all = UINT32_MAX;
    for (size_t i = 0; i < plan->targets.count; i++) {
        of_any |= plan->targets.items[i].context.format->flags;
        of_all &= plan->targets.items[i].context.format->flags;
    }
    bool has_collectors = job->collectors && *job->collectors;
    bool is_built_in = !has_collectors && !(job->plugins && *job->plugins) && !job->formats;
    input->options = plan->options;
    input->spare_threads = of_any & REEL_FORMAT_ARCHIVES ? count_spare_threads(plan) : 0;
    input->options.threads -= input->spare_threads;
    input->options.flags |= of_any & REEL_FORMAT_ALL_CAPTURES ? REEL_READ_ALL_CAPTURES : 0;
    input->options.flags |= of_any & REEL_FORMAT_ARCHIVES ? REEL_READ_ALTERNATIVES : 0;
    input->hints = (reel_reader_hints){
        .stores_pipes = !has_collectors && !(of_any & REEL_FORMAT_GROWS),
        .ignores_the_whole = !has_collectors && of_all & REEL_FORMAT_ARCHIVES,
        .keeps_captures_apart = (!has_collectors || plan->options.flags & REEL_READ_ALL_CAPTURES) &&
                                of_all & REEL_FORMAT_ALL_CAPTURES,
        .waits_its_turn = job->baseline,
        .ends_on_stop = of_any & REEL_FORMAT_GROWS,
        .assumes_alike = may_assume && is_built_in && !job->baseline &&
                         !(input->options.flags & REEL_READ_ALL_CAPTURES)};
    reel_hint_filters(is_baseline ? plan->baseline_rules : plan->rules, &input->hints);
    input->reader = reel_reader_open_hinted(is_baseline ? job->baseline : job->inputs,
                                            &input->options, &input->hints, error);
    return input->reader ? REEL_OK : error->code;
}
