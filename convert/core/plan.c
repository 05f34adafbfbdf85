#include "convert/core/plan.h"

#include "convert/core/overlap.h"

static void ignore_warning(void *user, const char *message) {
    (void)user, (void)message;
}

static reel_status plan_targets(reel_plan *plan, reel_error *error) {
    const reel_job *job = &plan->job;
    for (const reel_output *output = job->outputs; output && output->path; output++) {
        const reel_format *format = reel_catalog_find(&plan->catalog, output, job->baseline, error);
        if (!format)
            return error->code;
        if (reel_is_among_inputs(output->path, job->inputs) ||
            reel_is_among_inputs(output->path, job->baseline))
            return reel_fail(
                error, REEL_ERROR_UNSUPPORTED,
                "%s: the output is also an input, and would replace it; name another file",
                output->path);
        for (const reel_output *earlier = job->outputs; earlier < output; earlier++)
            if (reel_is_same_place(earlier->path, output->path))
                return reel_fail(error, REEL_ERROR_ARGUMENT, "%s: two outputs go to the same place",
                                 output->path);
        reel_output_context context = {.format = format,
                                       .settings = job->settings,
                                       .input_name = job->inputs[0],
                                       .baseline_name = job->baseline ? job->baseline[0] : NULL,
                                       .filters = job->filters,
                                       .outcome = &plan->outcome,
                                       .warn = plan->options.warn,
                                       .user = plan->options.user,
                                       .max_memory = plan->options.max_memory};
        if (!REEL_PUSH(plan->targets, (reel_target){.path = output->path, .context = context}))
            return reel_fail_memory(error);
    }
    return REEL_OK;
}

static bool is_read(const reel_plan *plan, const char *key) {
    for (size_t i = 0; i < plan->targets.count; i++) {
        const reel_option *option = plan->targets.items[i].context.format->settings;
        for (; option && option->name; option++)
            if (strcmp(option->name, key) == 0)
                return true;
    }
    return false;
}

reel_status reel_plan_job(reel_plan *plan, const reel_job *given, reel_error *error) {
    const reel_job *job = &plan->job;
    REEL_TRY(reel_copy_sized(&plan->job, sizeof plan->job, given, error));
    REEL_TRY(reel_copy_sized(&plan->options, sizeof plan->options, job->reader, error));
    if (!plan->options.warn)
        plan->options.warn = ignore_warning;
    if (!job->inputs || !job->inputs[0] || (job->baseline && !job->baseline[0]))
        return reel_fail(error, REEL_ERROR_ARGUMENT, "no input was named");
    for (const char *const *path = job->plugins; path && *path; path++)
        REEL_TRY(reel_catalog_load(&plan->catalog, *path, error));
    REEL_TRY(plan_targets(plan, error));
    for (const reel_pair *setting = job->settings; setting && setting->key; setting++)
        if (!is_read(plan, setting->key))
            return reel_fail(error, REEL_ERROR_ARGUMENT, "%s output has no setting '%s'",
                             plan->targets.count == 1 ? plan->targets.items[0].context.format->name
                                                      : "the",
                             setting->key);
    plan->rules = reel_filter_rules_parse(job->filters, error);
    return plan->rules ? REEL_OK : error->code;
}

void reel_plan_free(reel_plan *plan) {
    free(plan->targets.items);
    reel_filter_rules_free(plan->rules);
    reel_catalog_free(&plan->catalog);
}
