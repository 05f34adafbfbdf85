/* A job pushes, and an Arrow stream is pulled. So the job runs as a coroutine, and pauses whenever
 * it has something for the consumer's thread: the schema, a batch, a warning or its progress. */
#include <errno.h>

#include "convert/arrow/columns.h"
#include "convert/arrow/stacks.h"
#include "convert/tree/report.h"
#include "format/system/clock.h"
#include "format/system/coroutine.h"
#include "format/system/writing.h"

enum {
    PROGRESS_NS = 20000000 /* each report takes two switches of thread */
};

typedef enum {
    PAUSE_READY,
    PAUSE_WARNING,
    PAUSE_PROGRESS
} pause_reason;

typedef struct {
    reel_job job;
    reel_reader_options reader; /* as given */
    reel_arrow_options options;
    reel_coroutine *coroutine;
    long owner; /* a forked child lacks the job's thread, and would wait for it for ever */
    reel_arrow_columns columns;
    reel_arrow_rows rows;
    reel_stack_adder adder;
    reel_error error;
    bool is_cancelled;
    int64_t next_progress_ns;
    /* What the job paused for. */
    pause_reason reason;
    const char *warning;
    const reel_progress *progress;
    struct ArrowArray batch;
} stream_state;

/* ---- On the job's thread ---- */

static reel_status pause_for(stream_state *state, pause_reason reason, reel_error *error) {
    state->reason = reason;
    if (!state->is_cancelled)
        reel_coroutine_pause(state->coroutine);
    return state->is_cancelled ? reel_fail(error, REEL_ERROR_CANCELLED, "cancelled") : REEL_OK;
}

static void pass_warning(void *user, const char *message) {
    stream_state *state = user;
    state->warning = message;
    if (state->reader.warn)
        (void)pause_for(state, PAUSE_WARNING, NULL);
}

static bool pass_progress(void *user, const reel_progress *progress) {
    stream_state *state = user;
    if (state->reader.progress && reel_coarse_monotonic_ns() >= state->next_progress_ns) {
        state->progress = progress;
        (void)pause_for(state, PAUSE_PROGRESS, NULL);
        state->next_progress_ns = reel_coarse_monotonic_ns() + PROGRESS_NS;
    }
    return !state->is_cancelled;
}

static reel_status pass_rows(stream_state *state, reel_error *error) {
    bool has_rows = state->rows.rows.count;
    if (has_rows && !reel_arrow_fill(&state->columns, &state->rows, &state->batch))
        return reel_fail_memory(error);
    REEL_TRY(reel_arrow_rows_clear(&state->rows, error));
    return has_rows ? pause_for(state, PAUSE_READY, error) : REEL_OK;
}

static reel_status stream_begin(void *self, const reel_info *info, reel_error *error) {
    stream_state *state = self;
    REEL_TRY(reel_arrow_rows_init(&state->rows, info, reel_arrow_needs(&state->options),
                                  state->reader.max_memory, error));
    REEL_TRY(reel_arrow_choose(&state->columns, &state->options, info, error));
    return pause_for(state, PAUSE_READY, error);
}

static reel_status stream_samples(void *self, const reel_tables *tables, const reel_batch *batch,
                                  reel_error *error) {
    stream_state *state = self;
    for (size_t next = 0; next < batch->count;) {
        REEL_TRY(reel_arrow_rows_add(&state->rows, tables, batch, &next, error));
        if (reel_arrow_rows_are_full(&state->rows))
            REEL_TRY(pass_rows(state, error));
    }
    return REEL_OK;
}

static reel_status stream_retire(void *self, const reel_tables *tables, reel_error *error) {
    (void)tables, (void)error;
    reel_arrow_rows_forget(&((stream_state *)self)->rows);
    return REEL_OK;
}

static reel_status stream_finish(void *self, const reel_info *info, reel_error *error) {
    (void)info;
    stream_state *state = self;
    reel_note_frameless(&(reel_output_context){.warn = pass_warning, .user = state},
                        state->rows.frameless_samples + state->adder.frameless_samples);
    return pass_rows(state, error);
}

static void run_job(void *context) {
    stream_state *state = context;
    reel_reader_options reader = state->reader;
    reader.warn = pass_warning;
    reader.progress = pass_progress;
    reader.user = state;
    reel_collector rows = {.size = sizeof rows,
                           .self = state,
                           .needs = reel_arrow_needs(&state->options),
                           .begin = stream_begin,
                           .samples = stream_samples,
                           .retire = stream_retire,
                           .finish = stream_finish};
    reel_collector stacks = reel_add_up_stacks(&state->adder, &rows, reader.max_memory);
    reel_job job = state->job;
    job.reader = &reader;
    job.collectors = (const reel_collector *[]){
        state->options.flags & REEL_ARROW_STACKS ? &stacks : &rows, NULL};
    (void)reel_run(&job, state->options.outcome, &state->error);
    reel_collector_destroy(&stacks);
}

/* ---- On the consumer's thread ---- */

/* Runs the job until the schema or a batch is ready, or until its end. */
static void advance(stream_state *state) {
    const reel_reader_options *reader = &state->reader;
    while (reel_coroutine_resume(state->coroutine) && state->reason != PAUSE_READY) {
        if (state->reason == PAUSE_WARNING)
            reader->warn(reader->user, state->warning);
        else if (!reader->progress(reader->user, state->progress))
            state->is_cancelled = true;
    }
}

static int error_number(const reel_error *error) {
    switch (error->code) {
    case REEL_OK:
        return 0;
    case REEL_ERROR_IO:
        return EIO;
    case REEL_ERROR_MEMORY:
        return ENOMEM;
    case REEL_ERROR_CANCELLED:
        return ECANCELED;
    default:
        return EINVAL;
    }
}

static int get_schema(struct ArrowArrayStream *stream, struct ArrowSchema *out) {
    stream_state *state = stream->private_data;
    if (reel_arrow_describe(&state->columns, out))
        return 0;
    (void)reel_fail_memory(&state->error);
    return ENOMEM;
}

static int get_next(struct ArrowArrayStream *stream, struct ArrowArray *out) {
    stream_state *state = stream->private_data;
    if (state->owner != reel_process_id())
        (void)reel_fail(&state->error, REEL_ERROR_CANCELLED,
                        "a stream cannot be used after a fork; start another in the child");
    if (!state->error.code)
        advance(state);
    *out = state->batch;
    state->batch.release = NULL;
    return error_number(&state->error);
}

static const char *get_last_error(struct ArrowArrayStream *stream) {
    const stream_state *state = stream->private_data;
    return state->error.code ? state->error.message : NULL;
}

static void free_state(stream_state *state) {
    state->is_cancelled = true;
    reel_coroutine_free(state->coroutine);
    if (state->batch.release)
        state->batch.release(&state->batch);
    reel_arrow_columns_free(&state->columns);
    reel_arrow_rows_free(&state->rows);
    free(state);
}

static void release(struct ArrowArrayStream *stream) {
    stream_state *state = stream->private_data;
    if (state->owner == reel_process_id())
        free_state(state);
    stream->release = NULL;
}

static reel_status start(stream_state *state, const reel_job *job,
                         const reel_arrow_options *options, reel_error *error) {
    REEL_TRY(reel_copy_sized(&state->job, sizeof state->job, job, error));
    REEL_TRY(reel_copy_sized(&state->reader, sizeof state->reader, state->job.reader, error));
    REEL_TRY(reel_copy_sized(&state->options, sizeof state->options, options, error));
    if (state->options.flags & ~(uint64_t)REEL_ARROW_STACKS)
        return reel_fail(error, REEL_ERROR_NEWER, "a flag that is set needs a newer stackreel");
    if (state->job.baseline || (state->job.outputs && state->job.outputs->path) ||
        (state->job.collectors && *state->job.collectors))
        return reel_fail(error, REEL_ERROR_ARGUMENT,
                         "the job of an Arrow stream takes no baseline, outputs or collectors");
    state->owner = reel_process_id();
    state->coroutine = reel_coroutine_create(run_job, state);
    if (!state->coroutine)
        return reel_fail_memory(error);
    advance(state);
    if (error && state->error.code)
        *error = state->error;
    return state->error.code;
}

reel_status reel_arrow_open(const reel_job *job, const reel_arrow_options *options,
                            struct ArrowArrayStream *stream, reel_error *error) {
    *stream = (struct ArrowArrayStream){0};
    stream_state *state = calloc(1, sizeof *state);
    if (!state)
        return reel_fail_memory(error);
    reel_status status = start(state, job, options, error);
    if (status == REEL_OK)
        *stream = (struct ArrowArrayStream){get_schema, get_next, get_last_error, release, state};
    else
        free_state(state);
    return status;
}
