/* Running a job: checking it, wiring readers, filters and outputs together, and publishing. */
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "convert/core/catalog.h"
#include "convert/core/target.h"
#include "convert/filter/filter.h"
#include "convert/tree/profile.h"
#include "format/base/text.h"
#include "format/model/collector.h"

typedef struct {
    reel_job job;
    reel_reader_options options;
    reel_outcome outcome;
    reel_catalog catalog;
    reel_filter_rules *rules;
    reel_reader *reader, *baseline;
    REEL_ARRAY(reel_target) targets;
    REEL_ARRAY(const reel_collector *) collectors;
    const reel_collector *tee;
} run_state;

static void ignore_warning(void *user, const char *message) {
    (void)user, (void)message;
}

static bool identify(const char *path, int standard_fd, struct stat *file) {
    return (strcmp(path, "-") == 0 ? fstat(standard_fd, file) : stat(path, file)) == 0 &&
           S_ISREG(file->st_mode);
}

static bool is_same_file(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* Whether an input is a directory that would count the output among its files. */
static bool holds(const char *directory, const char *output, const struct stat *written) {
    char path[PATH_MAX];
    struct stat member;
    (void)snprintf(path, sizeof path, "%s/%s", directory, reel_basename(reel_text(output)).data);
    return stat(path, &member) == 0 && is_same_file(&member, written);
}

static bool is_among(const char *output, const char *const *inputs) {
    struct stat written;
    struct stat read;
    if (!identify(output, STDOUT_FILENO, &written))
        return false;
    for (; inputs && *inputs; inputs++)
        if (identify(*inputs, STDIN_FILENO, &read) ? is_same_file(&read, &written)
                                                   : holds(*inputs, output, &written))
            return true;
    return false;
}

static bool stat_directory(const char *path, struct stat *directory) {
    char name[PATH_MAX];
    (void)snprintf(name, sizeof name, "%.*s.",
                   (int)(strlen(path) - reel_basename(reel_text(path)).length), path);
    return stat(name, directory) == 0;
}

/* The files need not exist yet. */
static bool is_same_place(const char *a, const char *b) {
    struct stat first;
    struct stat second;
    return strcmp(a, "/dev/null") != 0 &&
           strcmp(reel_basename(reel_text(a)).data, reel_basename(reel_text(b)).data) == 0 &&
           stat_directory(a, &first) && stat_directory(b, &second) && is_same_file(&first, &second);
}

static reel_status plan_targets(run_state *run, reel_error *error) {
    const reel_job *job = &run->job;
    for (const reel_output *output = job->outputs; output && output->path; output++) {
        const reel_format *format = reel_catalog_find(&run->catalog, output, job->baseline, error);
        if (!format)
            return error->code;
        if (is_among(output->path, job->inputs) || is_among(output->path, job->baseline))
            return reel_fail(
                error, REEL_ERROR_UNSUPPORTED,
                "%s: the output is also an input, and would replace it; name another file",
                output->path);
        for (const reel_output *earlier = job->outputs; earlier < output; earlier++)
            if (is_same_place(earlier->path, output->path))
                return reel_fail(error, REEL_ERROR_ARGUMENT, "%s: two outputs go to the same place",
                                 output->path);
        reel_output_context context = {.format = format,
                                       .settings = job->settings,
                                       .input_name = job->inputs[0],
                                       .baseline_name = job->baseline ? job->baseline[0] : NULL,
                                       .filters = job->filters,
                                       .outcome = &run->outcome,
                                       .warn = run->options.warn,
                                       .user = run->options.user,
                                       .max_memory = run->options.max_memory};
        if (!REEL_PUSH(run->targets, (reel_target){.path = output->path, .context = context}))
            return reel_fail_memory(error);
    }
    return REEL_OK;
}

static bool is_read(const run_state *run, const char *key) {
    for (size_t i = 0; i < run->targets.count; i++) {
        const reel_option *option = run->targets.items[i].context.format->settings;
        for (; option && option->name; option++)
            if (strcmp(option->name, key) == 0)
                return true;
    }
    return false;
}

/* All that can be refused without reading, so that wrong usage is reported at once. */
static reel_status plan(run_state *run, const reel_job *given, reel_error *error) {
    const reel_job *job = &run->job;
    REEL_TRY(reel_copy_sized(&run->job, sizeof run->job, given, error));
    REEL_TRY(reel_copy_sized(&run->options, sizeof run->options, job->reader, error));
    if (!run->options.warn)
        run->options.warn = ignore_warning;
    if (!job->inputs || !job->inputs[0] || (job->baseline && !job->baseline[0]))
        return reel_fail(error, REEL_ERROR_ARGUMENT, "no input was named");
    for (const char *const *path = job->plugins; path && *path; path++)
        REEL_TRY(reel_catalog_load(&run->catalog, *path, error));
    REEL_TRY(plan_targets(run, error));
    for (const reel_pair *setting = job->settings; setting && setting->key; setting++)
        if (!is_read(run, setting->key))
            return reel_fail(error, REEL_ERROR_ARGUMENT, "%s output has no setting '%s'",
                             run->targets.count == 1 ? run->targets.items[0].context.format->name
                                                     : "the",
                             setting->key);
    run->rules = reel_filter_rules_parse(job->filters, error);
    return run->rules ? REEL_OK : error->code;
}

static reel_status open_all(run_state *run, reel_error *error) {
    const reel_job *job = &run->job;
    if (job->baseline &&
        !(run->baseline = reel_reader_open_many(job->baseline, &run->options, error)))
        return error->code;
    run->reader = reel_reader_open_many(job->inputs, &run->options, error);
    if (!run->reader)
        return error->code;
    bool fits = true;
    for (const reel_collector *const *own = job->collectors; own && *own; own++)
        fits = fits && REEL_PUSH(run->collectors, *own);
    for (size_t i = 0; i < run->targets.count; i++) {
        reel_target *target = &run->targets.items[i];
        target->context.reader = run->reader;
        REEL_TRY(reel_target_open(target, error));
        fits = fits && REEL_PUSH(run->collectors, target->collector);
    }
    if (!fits || !REEL_PUSH(run->collectors, NULL))
        return reel_fail_memory(error);
    run->tee = reel_tee(run->collectors.items, error);
    return run->tee ? REEL_OK : error->code;
}

/* An interrupted stream is the ordinary end of a live recording, so its file is closed properly. */
static void close_growing_targets(run_state *run) {
    for (size_t i = 0; i < run->targets.count; i++) {
        reel_target *target = &run->targets.items[i];
        reel_collector collector;
        reel_error unwanted;
        if (target->grows &&
            reel_collector_adopt(&collector, target->collector, &unwanted) == REEL_OK &&
            collector.finish(collector.self, reel_reader_info(run->reader), &unwanted) == REEL_OK)
            (void)reel_target_flush(target, &unwanted);
    }
}

static reel_status start_growing(void *context, reel_error *error) {
    run_state *run = context;
    for (size_t i = 0; i < run->targets.count; i++)
        REEL_TRY(reel_target_start_growing(&run->targets.items[i], error));
    return REEL_OK;
}

/* The second thread has no more to read, so it can write. */
static void start_writing_behind(void *context) {
    run_state *run = context;
    uint64_t threads = 1;
    for (size_t i = 0; i < run->targets.count && threads < run->options.threads; i++)
        threads += reel_target_write_behind(&run->targets.items[i]);
}

static bool slots_suffice(const run_state *run) {
    for (const reel_collector *const *each = run->collectors.items; *each; each++)
        if ((*each)->samples != reel_profile_samples &&
            (!(*each)->needs || (*each)->needs & REEL_COLUMN_TIMES))
            return false;
    return true;
}

static reel_status run_job(run_state *run, const reel_job *given, reel_error *error) {
    REEL_TRY(plan(run, given, error));
    REEL_TRY(open_all(run, error));
    reel_filtered_replay replay = {.rules = run->rules,
                                   .options = &run->options,
                                   .collector = run->tee,
                                   .slots_suffice = slots_suffice(run),
                                   .outcome = &run->outcome,
                                   .paths = run->job.baseline,
                                   .reader = run->baseline};
    if (run->baseline)
        REEL_TRY(reel_replay_filtered(&replay, error));
    replay.paths = run->job.inputs;
    replay.reader = run->reader;
    replay.started = start_growing;
    replay.ended = start_writing_behind;
    replay.context = run;
    reel_status status = reel_replay_filtered(&replay, error);
    if (status == REEL_ERROR_CANCELLED)
        close_growing_targets(run);
    REEL_TRY(status);
    for (size_t i = 0; i < run->targets.count; i++)
        REEL_TRY(reel_target_flush(&run->targets.items[i], error));
    /* Rendering can take a while, and a request to stop meanwhile must leave no file. */
    reel_progress done = {.samples = run->outcome.samples};
    if (run->options.progress && !run->options.progress(run->options.user, &done))
        return reel_fail(error, REEL_ERROR_CANCELLED, "cancelled");
    for (size_t i = 0; i < run->targets.count; i++)
        REEL_TRY(reel_target_publish(&run->targets.items[i], error));
    return REEL_OK;
}

reel_status reel_run(const reel_job *job, reel_outcome *outcome, reel_error *error) {
    run_state run = {.outcome.size = sizeof run.outcome};
    reel_error reason = {0};
    reel_status status = run_job(&run, job, &reason);
    reel_collector_destroy(run.tee);
    for (size_t i = 0; i < run.targets.count; i++)
        reel_target_close(&run.targets.items[i]);
    free(run.targets.items);
    free(run.collectors.items);
    reel_reader_close(run.reader);
    reel_reader_close(run.baseline);
    reel_filter_rules_free(run.rules);
    reel_catalog_free(&run.catalog);
    if (outcome) {
        run.outcome.size = outcome->size;
        memcpy(outcome, &run.outcome,
               outcome->size < sizeof *outcome ? outcome->size : sizeof *outcome);
    }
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
