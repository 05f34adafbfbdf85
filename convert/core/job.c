/* Running a job: wiring its readers, filters and outputs together, and publishing. */
#include "convert/core/plan.h"
#include "convert/filter/filter.h"
#include "format/model/collector.h"

typedef struct {
    reel_plan plan;
    reel_reader *reader, *baseline;
    REEL_ARRAY(const reel_collector *) collectors;
    reel_collector outputs; /* a tee of them all */
} run_state;

static reel_status open_all(run_state *run, reel_error *error) {
    reel_plan *plan = &run->plan;
    const reel_job *job = &plan->job;
    if (job->baseline &&
        !(run->baseline = reel_reader_open_many(job->baseline, &plan->options, error)))
        return error->code;
    run->reader = reel_reader_open_many(job->inputs, &plan->options, error);
    if (!run->reader)
        return error->code;
    bool fits = true;
    for (const reel_collector *const *own = job->collectors; own && *own; own++)
        fits = fits && REEL_PUSH(run->collectors, *own);
    for (size_t i = 0; i < plan->targets.count; i++) {
        reel_target *target = &plan->targets.items[i];
        target->context.reader = run->reader;
        REEL_TRY(reel_target_open(target, error));
        fits = fits && REEL_PUSH(run->collectors, target->collector);
    }
    if (!fits || !REEL_PUSH(run->collectors, NULL))
        return reel_fail_memory(error);
    const reel_collector *tee = reel_tee(run->collectors.items, error);
    if (!tee)
        return error->code;
    run->outputs = *tee;
    return REEL_OK;
}

/* An interrupted stream is the ordinary end of a live recording, so its file is closed properly. */
static void close_growing_targets(run_state *run) {
    for (size_t i = 0; i < run->plan.targets.count; i++) {
        reel_target *target = &run->plan.targets.items[i];
        reel_collector collector;
        reel_error unwanted;
        if (target->grows &&
            reel_collector_adopt(&collector, target->collector, &unwanted) == REEL_OK &&
            collector.finish(collector.self, reel_reader_info(run->reader), &unwanted) == REEL_OK)
            (void)reel_target_flush(target, &unwanted);
    }
}

/* These four pass the inputs on to the outputs, and tend the outputs' files meanwhile. */

static reel_status begin_outputs(void *self, const reel_info *info, reel_error *error) {
    run_state *run = self;
    REEL_TRY(run->outputs.begin(run->outputs.self, info, error));
    for (size_t i = 0; i < run->plan.targets.count; i++)
        REEL_TRY(reel_target_start_growing(&run->plan.targets.items[i], error));
    return REEL_OK;
}

static reel_status feed_outputs(void *self, const reel_tables *tables, const reel_batch *batch,
                                reel_error *error) {
    const run_state *run = self;
    return run->outputs.samples(run->outputs.self, tables, batch, error);
}

static reel_status retire_outputs(void *self, const reel_tables *tables, reel_error *error) {
    const run_state *run = self;
    return run->outputs.retire(run->outputs.self, tables, error);
}

static reel_status finish_outputs(void *self, const reel_info *info, reel_error *error) {
    run_state *run = self;
    reel_plan *plan = &run->plan;
    /* The second thread has no more to read, so it can write. */
    uint64_t threads = 1;
    for (size_t i = 0; i < plan->targets.count && threads < plan->options.threads; i++)
        threads += reel_target_write_behind(&plan->targets.items[i]);
    return run->outputs.finish(run->outputs.self, info, error);
}

static reel_status replay_all(run_state *run, reel_error *error) {
    reel_plan *plan = &run->plan;
    reel_filtered_replay replay = {.rules = plan->rules,
                                   .options = &plan->options,
                                   .collector = &run->outputs,
                                   .outcome = &plan->outcome,
                                   .paths = plan->job.baseline,
                                   .reader = run->baseline};
    if (run->baseline)
        REEL_TRY(reel_replay_filtered(&replay, error));
    reel_collector tended = {.size = sizeof tended,
                             .self = run,
                             .needs = run->outputs.needs,
                             .begin = begin_outputs,
                             .samples = feed_outputs,
                             .retire = retire_outputs,
                             .finish = finish_outputs,
                             .time_resolution = run->outputs.time_resolution};
    replay.collector = &tended;
    replay.paths = plan->job.inputs;
    replay.reader = run->reader;
    return reel_replay_filtered(&replay, error);
}

static reel_status publish_all(reel_plan *plan, reel_error *error) {
    for (size_t i = 0; i < plan->targets.count; i++)
        REEL_TRY(reel_target_flush(&plan->targets.items[i], error));
    /* Rendering can take a while, and a request to stop meanwhile must leave no file. */
    reel_progress done = {.samples = plan->outcome.samples};
    if (plan->options.progress && !plan->options.progress(plan->options.user, &done))
        return reel_fail(error, REEL_ERROR_CANCELLED, "cancelled");
    for (size_t i = 0; i < plan->targets.count; i++)
        REEL_TRY(reel_target_publish(&plan->targets.items[i], error));
    return REEL_OK;
}

static reel_status run_job(run_state *run, const reel_job *given, reel_error *error) {
    REEL_TRY(reel_plan_job(&run->plan, given, error));
    REEL_TRY(open_all(run, error));
    reel_status status = replay_all(run, error);
    if (status == REEL_ERROR_CANCELLED)
        close_growing_targets(run);
    return status == REEL_OK ? publish_all(&run->plan, error) : status;
}

reel_status reel_run(const reel_job *job, reel_outcome *outcome, reel_error *error) {
    run_state run = {.plan.outcome.size = sizeof(reel_outcome)};
    reel_error reason = {0};
    reel_status status = run_job(&run, job, &reason);
    reel_collector_destroy(&run.outputs);
    for (size_t i = 0; i < run.plan.targets.count; i++)
        reel_target_close(&run.plan.targets.items[i]);
    free(run.collectors.items);
    reel_reader_close(run.reader);
    reel_reader_close(run.baseline);
    if (outcome) {
        run.plan.outcome.size = outcome->size;
        memcpy(outcome, &run.plan.outcome,
               outcome->size < sizeof *outcome ? outcome->size : sizeof *outcome);
    }
    reel_plan_free(&run.plan);
    if (error && status != REEL_OK)
        *error = reason;
    return status;
}

reel_status reel_convert(const char *input, const char *output, const char *format,
                         const reel_reader_options *options, reel_error *error) {
    if (!output)
        return reel_fail(error, REEL_ERROR_ARGUMENT, "no output was named");
    reel_job job = {.size = sizeof job,
                    .inputs = (const char *[]){input, NULL},
                    .reader = options,
                    .outputs = (reel_output[]){{output, format}, {NULL, NULL}}};
    return reel_run(&job, NULL, error);
}
