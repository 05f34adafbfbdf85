/* Running a job: wiring its readers, filters and outputs together, and publishing. */
#include "convert/core/overlap.h"
#include "convert/core/plan.h"
#include "convert/filter/filter.h"

typedef struct {
    reel_plan plan;
    reel_reader *reader, *baseline;
    REEL_ARRAY(const reel_collector *) collectors;
    reel_collector outputs; /* a tee of them all */
    bool is_stopped;
    bool is_recording; /* a stream is being kept, so a stop must end the input and not the job */
    bool has_begun;
} run_state;

static bool is_stop_requested(void *context) {
    run_state *run = context;
    const reel_reader_options *options = &run->plan.options;
    reel_progress done = {.samples = run->plan.outcome.samples};
    if (!run->is_stopped && !run->is_recording && options->progress)
        run->is_stopped = !options->progress(options->user, &done);
    return run->is_stopped;
}

static reel_status check_stop(run_state *run, reel_error *error) {
    return is_stop_requested(run) ? reel_fail(error, REEL_ERROR_CANCELLED, "cancelled") : REEL_OK;
}

static void warn_if_held_back(const reel_plan *plan, const reel_target *target) {
    bool looks_ahead =
        reel_pair_value(plan->job.filters, "app") || reel_pair_value(plan->job.filters, "skip");
    if (target->is_recording && (looks_ahead || target->gzip))
        reel_warn(plan->options.warn, plan->options.user,
                  "%s: with %s, it is written only when the input ends or is interrupted, so a "
                  "kill or a crash would lose the recording",
                  target->file->name, looks_ahead ? "--app or --skip" : "gzip");
}

static reel_status open_all(run_state *run, reel_error *error) {
    reel_plan *plan = &run->plan;
    const reel_job *job = &plan->job;
    for (size_t i = 0; i < plan->targets.count && reel_names_a_stream(job->inputs); i++)
        REEL_TRY(reel_target_reserve(&plan->targets.items[i], error));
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
        reel_target_watch_for_stop(target, is_stop_requested, run);
        warn_if_held_back(plan, target);
        run->is_recording |= target->is_recording;
        fits = fits && REEL_PUSH(run->collectors, &target->branch);
    }
    if (!fits || !REEL_PUSH(run->collectors, NULL))
        return reel_fail_memory(error);
    const reel_collector *tee = reel_tee(run->collectors.items, error);
    if (!tee)
        return error->code;
    run->outputs = *tee;
    return REEL_OK;
}

static reel_status grow_recordings(run_state *run, reel_error *error) {
    for (size_t i = 0; i < run->plan.targets.count; i++)
        REEL_TRY(reel_target_grow(&run->plan.targets.items[i], error));
    return REEL_OK;
}

/* One that fails does not cost the others. */
static reel_status end_recordings(run_state *run, const reel_info *info, reel_error *error) {
    reel_status status = REEL_OK;
    for (size_t i = 0; i < run->plan.targets.count; i++) {
        reel_error reason = {0};
        if (reel_target_end_recording(&run->plan.targets.items[i], info, &reason) != REEL_OK) {
            *error = reason;
            status = reason.code ? reason.code : REEL_ERROR_COLLECTOR;
        }
    }
    run->is_recording = false;
    return status;
}

/* These four pass the inputs on to the outputs, and tend the outputs' files meanwhile. */

static reel_status begin_outputs(void *self, const reel_info *info, reel_error *error) {
    run_state *run = self;
    REEL_TRY(run->outputs.begin(run->outputs.self, info, error));
    run->has_begun = true;
    return grow_recordings(run, error);
}

static reel_status feed_outputs(void *self, const reel_tables *tables, const reel_batch *batch,
                                reel_error *error) {
    run_state *run = self;
    for (size_t i = 0; i < run->plan.targets.count && batch->count; i++)
        reel_sink_note_samples(run->plan.targets.items[i].file);
    REEL_TRY(run->outputs.samples(run->outputs.self, tables, batch, error));
    return grow_recordings(run, error);
}

static reel_status retire_outputs(void *self, const reel_tables *tables, reel_error *error) {
    const run_state *run = self;
    return run->outputs.retire(run->outputs.self, tables, error);
}

static reel_status finish_outputs(void *self, const reel_info *info, reel_error *error) {
    run_state *run = self;
    reel_plan *plan = &run->plan;
    REEL_TRY(end_recordings(run, info, error));
    REEL_TRY(check_stop(run, error));
    /* A stream without samples is what a failed recorder gives. */
    if (reel_reader_flags(run->reader) & REEL_READER_STREAM && !plan->outcome.samples)
        for (size_t i = 0; i < plan->targets.count; i++)
            REEL_TRY(reel_sink_require_samples(plan->targets.items[i].file, error));
    /* The second thread has no more to read, so it can write. */
    uint64_t threads = 1;
    for (size_t i = 0; i < plan->targets.count && threads < plan->options.threads; i++)
        threads += reel_target_write_behind(&plan->targets.items[i]);
    return run->outputs.finish(run->outputs.self, info, error);
}

static reel_status replay_all(run_state *run, reel_error *error) {
    reel_plan *plan = &run->plan;
    reel_filtered_replay replay = {.rules = plan->baseline_rules,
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
    replay.rules = plan->rules;
    replay.paths = plan->job.inputs;
    replay.reader = run->reader;
    return reel_replay_filtered(&replay, error);
}

static reel_status publish_all(run_state *run, reel_error *error) {
    reel_target *targets = run->plan.targets.items;
    for (size_t i = 0; i < run->plan.targets.count; i++)
        if (!targets[i].is_recording)
            REEL_TRY(reel_target_flush(&targets[i], error));
    REEL_TRY(check_stop(run, error));
    for (size_t i = 0; i < run->plan.targets.count; i++)
        if (!targets[i].is_recording)
            REEL_TRY(reel_target_publish(&targets[i], error));
    return REEL_OK;
}

/* A file can be converted again, but what came from a stream is gone. */
static void warn_of_unwritten(const run_state *run) {
    const reel_plan *plan = &run->plan;
    if (!(reel_reader_flags(run->reader) & REEL_READER_STREAM))
        return;
    for (size_t i = 0; i < plan->targets.count; i++) {
        const reel_target *target = &plan->targets.items[i];
        if (!target->is_recording && reel_sink_is_hidden(target->file))
            reel_warn(plan->options.warn, plan->options.user,
                      "%s: not written, since the run was stopped; only an archive keeps a stream "
                      "that is interrupted",
                      target->path);
    }
}

static reel_status run_job(run_state *run, const reel_job *given, reel_error *error) {
    REEL_TRY(reel_plan_job(&run->plan, given, error));
    REEL_TRY(open_all(run, error));
    reel_status status = replay_all(run, error);
    if (status == REEL_OK)
        status = publish_all(run, error);
    /* An output that was stopped may know only that its writes failed. */
    if (status != REEL_OK && run->is_stopped)
        status = check_stop(run, error);
    if (status != REEL_ERROR_CANCELLED)
        return status;
    warn_of_unwritten(run);
    if (run->has_begun)
        REEL_TRY(end_recordings(run, reel_reader_info(run->reader), error));
    return status;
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
