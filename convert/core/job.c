/* Running a job: wiring its readers, filters and outputs together, and publishing. */
#include "convert/core/inputs.h"
#include "convert/core/overlap.h"
#include "convert/core/replace.h"
#include "convert/filter/one_metric.h"
#include "convert/tree/aggregate.h"
#include "reader/plan/scrapes.h"

typedef REEL_ARRAY(const reel_collector *) collector_list;

typedef struct {
    reel_job_setup setup;
    reel_filter_context input, baseline;
    collector_list collectors, wrappers;
    reel_collector outputs; /* a tee of them all */
    /* If only some of the outputs difference counters, those are apart, with a reading of their
     * own. */
    reel_filter_context differences;
    collector_list differencing;
    bool is_stopped, has_rows;
    bool adds_nothing; /* all that it was to append is in the archive already */
    bool is_recording; /* a stream is being kept, so a stop must end the input and not the job */
} run_state;

static bool is_stop_requested(void *context) {
    run_state *run = context;
    const reel_reader_options *options = &run->setup.options;
    if (!run->input.inputs) /* an append waits for another before a stream is opened */
        run->is_stopped =
            options->progress && !options->progress(options->user, &(reel_progress){0});
    else if (!run->is_recording)
        run->is_stopped = reel_poll_stop(reel_reader_feedback(run->input.inputs));
    return run->is_stopped;
}

static reel_status check_stop(run_state *run, reel_error *error) {
    return is_stop_requested(run) ? reel_fail(error, REEL_ERROR_CANCELLED, "cancelled") : REEL_OK;
}

static reel_status create_file(run_state *run, reel_target *target, reel_error *error) {
    target->stop = (reel_stop){is_stop_requested, run};
    REEL_TRY(reel_target_create_file(target, error));
    /* Their paths differ, but links can still lead two outputs to one file. */
    for (const reel_target *earlier = run->setup.targets.items; earlier < target; earlier++)
        if (earlier->file && target->file &&
            reel_staged_collide(&earlier->file->file, &target->file->file))
            return reel_fail(error, REEL_ERROR_ARGUMENT, "%s: two outputs go to the same place",
                             target->path);
    return REEL_OK;
}

static void warn_if_held_back(const reel_job_setup *setup, const reel_target *target) {
    bool looks_ahead =
        reel_pair_value(setup->job.filters, "app") || reel_pair_value(setup->job.filters, "skip");
    if (target->is_recording && (looks_ahead || target->gzip))
        reel_warn(setup->options.warn, setup->options.user,
                  "%s: with %s, it is written only when the input ends or is interrupted, so a "
                  "kill or a crash would lose the recording",
                  target->file ? target->file->name : target->path,
                  looks_ahead ? "--app or --skip" : "gzip");
}

/* Where some output takes every capture, the others are kept from those that they cannot show. */
static reel_status add_collector(run_state *run, const reel_collector *collector,
                                 const reel_format *format, reel_error *error) {
    const reel_reader_options *options = &run->setup.options;
    bool is_apart = run->differences.inputs && !(format && reel_takes_stored_values(format));
    collector_list *list = is_apart ? &run->differencing : &run->collectors;
    uint64_t read_flags = reel_reader_plan(is_apart ? run->differences.inputs : run->input.inputs)
                              ->request->options.flags;
    uint32_t flags = format ? format->flags : 0;
    bool takes_all = flags & (REEL_FORMAT_ALL_CAPTURES | REEL_FORMAT_GROWS) &&
                     !(flags & REEL_FORMAT_ARCHIVES && options->metric);
    if (flags & REEL_FORMAT_ALL_CAPTURES)
        REEL_TRY(reel_refuse_aggregate(run->setup.job.filters, format->name, error));
    if (!takes_all && read_flags & ~options->flags & REEL_READ_ALL_CAPTURES) {
        if (!REEL_RESERVE(run->wrappers, run->wrappers.count + 1))
            return reel_fail_memory(error);
        collector = reel_keep_to_one_metric(collector, options->metric,
                                            run->wrappers.count ? NULL : options->warn,
                                            options->user, error);
        if (!collector)
            return error->code;
        run->wrappers.items[run->wrappers.count++] = collector;
    }
    return REEL_PUSH(*list, collector) ? REEL_OK : reel_fail_memory(error);
}

static reel_status open_differences(run_state *run, bool has_collectors, reel_error *error) {
    reel_job_setup *setup = &run->setup;
    const reel_plan *plan = reel_reader_plan(run->input.inputs);
    bool has_reports = has_collectors;
    for (size_t i = 0; i < setup->targets.count; i++)
        has_reports |= !reel_takes_stored_values(setup->targets.items[i].context.format);
    if (!has_reports || plan->request->differences || plan->chooser.seen < 2 ||
        !reel_has_counter(&plan->whole.info) || setup->options.flags & REEL_READ_ALL_CAPTURES ||
        reel_has_rule(setup->rules, REEL_RULE_AGGREGATE))
        return REEL_OK;
    if (!reel_catalog_can_reread(plan->catalog))
        return reel_fail(
            error, REEL_ERROR_UNSUPPORTED,
            "%s: counters from a pipe cannot be both stored and differenced; write the "
            "archive first, and then read that",
            run->input.name);
    return reel_open_job_input(&run->differences, setup, REEL_JOB_DIFFERENCES, has_collectors,
                               error);
}

/* One that fails does not cost the others. */
static reel_status end_recordings(run_state *run, const reel_info *info, reel_error *error) {
    reel_status status = REEL_OK;
    for (size_t i = 0; i < run->setup.targets.count; i++) {
        reel_error reason = {0};
        if (reel_target_end_recording(&run->setup.targets.items[i], info, &reason) != REEL_OK) {
            *error = reason;
            status = reason.code ? reason.code : REEL_ERROR_COLLECTOR;
        }
    }
    run->is_recording = false;
    return status;
}

static reel_status note_rows(void *self, const reel_tables *tables, const reel_batch *batch,
                             reel_error *error) {
    run_state *run = self;
    (void)tables, (void)error;
    run->has_rows |= batch->count && run->input.reader;
    return REEL_OK;
}

static reel_status before_finish(void *self, const reel_info *info, reel_error *error) {
    run_state *run = self;
    reel_job_setup *setup = &run->setup;
    if (!run->input.reader) /* only the baseline has ended */
        return REEL_OK;
    run->adds_nothing = setup->appending.paths.count && !info->capture_count &&
                        reel_reader_plan(run->input.inputs)->once.duplicates;
    if (run->adds_nothing)
        return REEL_OK;
    REEL_TRY(end_recordings(run, info, error));
    REEL_TRY(check_stop(run, error));
    /* A stream without samples is what a failed recorder gives. */
    if (reel_reader_flags(run->input.inputs) & REEL_READER_STREAM && !setup->outcome.samples &&
        !run->has_rows)
        for (size_t i = 0; i < setup->targets.count; i++)
            REEL_TRY(reel_refuse_empty_recording(setup->targets.items[i].file, error));
    /* The workers have no more to read, so they can write. */
    for (size_t i = 0; i < setup->targets.count; i++)
        reel_target_write_behind(&setup->targets.items[i]);
    return REEL_OK;
}

static reel_status open_all(run_state *run, reel_error *error) {
    reel_job_setup *setup = &run->setup;
    const reel_job *job = &setup->job;
    for (size_t i = 0; i < setup->targets.count; i++) {
        reel_target *target = &setup->targets.items[i];
        if (reel_target_can_reserve(target) && reel_names_a_stream(job->inputs)) {
            REEL_TRY(create_file(run, target, error));
            REEL_TRY(reel_target_reserve(target, error));
        }
    }
    bool has_collectors = job->collectors && *job->collectors;
    if (job->baseline)
        REEL_TRY(
            reel_open_job_input(&run->baseline, setup, REEL_JOB_BASELINE, has_collectors, error));
    REEL_TRY(reel_open_job_input(&run->input, setup, REEL_JOB_INPUTS, has_collectors, error));
    REEL_TRY(job->baseline ? reel_agree_on_metric(&run->baseline, &run->input, error)
                           : open_differences(run, has_collectors, error));
    /* It comes first in the tee, and asks for nothing that the others do not. */
    reel_collector first = {
        .size = sizeof first,
        .self = run,
        .needs = REEL_COLUMN_STACKS,
        .samples = note_rows,
        .finish = before_finish,
        .flags = has_collectors || setup->targets.count ? ~(uint64_t)REEL_COLLECTOR_NEEDS_IDS : 0};
    if (!REEL_PUSH(run->collectors, &first))
        return reel_fail_memory(error);
    for (const reel_collector *const *own = job->collectors; own && *own; own++)
        REEL_TRY(add_collector(run, *own, NULL, error));
    for (size_t i = 0; i < setup->targets.count; i++) {
        reel_target *target = &setup->targets.items[i];
        target->context.reader = run->input.inputs;
        REEL_TRY(create_file(run, target, error));
        REEL_TRY(reel_target_open(target, error));
        warn_if_held_back(setup, target);
        run->is_recording |= target->is_recording;
        REEL_TRY(add_collector(run, &target->branch, target->context.format, error));
    }
    if (!REEL_PUSH(run->collectors, NULL))
        return reel_fail_memory(error);
    const reel_collector *tee = reel_tee(run->collectors.items, error);
    if (!tee)
        return error->code;
    run->outputs = *tee;
    return REEL_OK;
}

static reel_status replay(reel_filter_context *input, const reel_collector *collector,
                          reel_error *error) {
    REEL_TRY(reel_add_filters(input, error));
    return reel_replay(input->reader, collector, error);
}

static reel_status replay_differences(run_state *run, reel_error *error) {
    if (!REEL_PUSH(run->differencing, NULL))
        return reel_fail_memory(error);
    const reel_collector *tee = reel_tee(run->differencing.items, error);
    reel_status status = tee ? replay(&run->differences, tee, error) : error->code;
    reel_collector_destroy(tee);
    return status;
}

static reel_status publish_all(run_state *run, reel_error *error) {
    reel_target *targets = run->setup.targets.items;
    reel_workers_dismiss(run->setup.workers);
    for (size_t i = 0; i < run->setup.targets.count; i++)
        if (!targets[i].is_recording)
            REEL_TRY(reel_target_flush(&targets[i], error));
    bool has_samples = run->setup.outcome.kept_samples || run->has_rows || run->setup.job.baseline;
    for (size_t i = 0; i < run->setup.targets.count; i++)
        REEL_TRY(reel_check_replacement(&targets[i], has_samples, error));
    REEL_TRY(check_stop(run, error));
    for (size_t i = 0; i < run->setup.targets.count; i++)
        if (!targets[i].is_recording)
            REEL_TRY(reel_target_publish(&targets[i], error));
    return REEL_OK;
}

/* A file can be converted again, but what came from a stream is gone. */
static void warn_of_unwritten(const run_state *run) {
    const reel_job_setup *setup = &run->setup;
    if (!(reel_reader_flags(run->input.inputs) & REEL_READER_STREAM))
        return;
    for (size_t i = 0; i < setup->targets.count; i++) {
        const reel_target *target = &setup->targets.items[i];
        if (!target->is_recording && reel_sink_is_hidden(target->file))
            reel_warn(setup->options.warn, setup->options.user,
                      "%s: not written, since the run was stopped; only an archive keeps a stream "
                      "that is interrupted",
                      target->path);
    }
}

static reel_status run_job(run_state *run, const reel_job *given, reel_error *error) {
    REEL_TRY(reel_set_up_job(&run->setup, given, error));
    REEL_TRY(open_all(run, error));
    reel_status status =
        run->baseline.inputs ? replay(&run->baseline, &run->outputs, error) : REEL_OK;
    if (run->differences.inputs)
        status = replay_differences(run, error);
    if (status == REEL_OK)
        status = replay(&run->input, &run->outputs, error);
    if (status == REEL_OK && !run->adds_nothing)
        status = publish_all(run, error);
    /* An output that was stopped may know only that its writes failed. */
    if (status != REEL_OK && run->is_stopped)
        status = check_stop(run, error);
    if (status == REEL_ERROR_CANCELLED)
        warn_of_unwritten(run);
    return status;
}

reel_status reel_run(const reel_job *job, reel_outcome *outcome, reel_error *error) {
    run_state run = {0};
    reel_error reason = {0};
    reel_status status = run_job(&run, job, &reason);
    reel_collector_destroy(&run.outputs);
    for (size_t i = 0; i < run.wrappers.count; i++)
        reel_collector_destroy(run.wrappers.items[i]);
    free((void *)run.wrappers.items);
    for (size_t i = 0; i < run.setup.targets.count; i++)
        reel_target_close(&run.setup.targets.items[i]);
    free(run.collectors.items);
    reel_close_job_input(&run.input);
    reel_close_job_input(&run.baseline);
    reel_close_job_input(&run.differences);
    free((void *)run.differencing.items);
    reel_give_outcome(&run.setup, outcome);
    reel_job_setup_free(&run.setup);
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
