/* A reader is a catalog of its inputs, a plan made from that, and stages that start with a cursor
 * over the plan. */
#include "reader/core/reader.h"

#include <errno.h>

#include "format/base/date.h"
#include "format/system/reading.h"
#include "reader/catalog/scan.h"
#include "reader/core/identify.h"
#include "reader/cursor/cursor.h"
#include "reader/detect/settings.h"
#include "reader/symbols/stage.h"

#define KNOWN_FLAGS                                                                                \
    (REEL_READ_STRICT | REEL_READ_SALVAGE | REEL_READ_RUN_PERF | REEL_READ_RECURSIVE |             \
     REEL_READ_UNMAPPED | REEL_READ_ALTERNATIVES | REEL_READ_ALL_CAPTURES |                        \
     REEL_READ_OFFERS_METRICS | REEL_READ_DUPLICATES)

struct reel_reader {
    reel_request request;
    reel_workers *own_workers;
    reel_feedback feedback;
    reel_catalog catalog, counted;
    reel_open_sources open_sources;
    reel_plan plan;
    reel_stages stages;
    reel_batch_cursor *cursor;
    reel_delivery delivery; /* the latest of reel_reader_next */
    bool has_failed;
};

/* Where the bytes come from: one of these is set. */
typedef struct {
    const char *const *paths;
    const reel_string *memory;
    const int *fd;
    reel_read_fn read;
    void *user;
} origin;

static reel_status take_options(reel_reader *reader, const reel_reader_options *given,
                                reel_error *error) {
    reel_request *request = &reader->request;
    reel_reader_options *options = &request->options;
    REEL_TRY(reel_copy_sized(options, sizeof *options, given, error));
    if (options->flags & ~(uint64_t)KNOWN_FLAGS)
        return reel_fail(error, REEL_ERROR_NEWER, "a flag that is set needs a newer stackreel");
    if (options->reserved1 || options->reserved2)
        return reel_fail(error, REEL_ERROR_ARGUMENT,
                         "give \"event\" and \"symbols\" among the reader's settings");
    if (options->interval_ns < 0)
        return reel_fail(error, REEL_ERROR_ARGUMENT, "the interval must not be negative");
    if (options->start && strcmp(options->start, "mtime") != 0)
        REEL_TRY(reel_prefix_error(
            error, reel_parse_date(options->start, &request->given_start_ns, error), "--start"));
    reader->feedback = (reel_feedback){.warn = options->warn,
                                       .progress = options->progress,
                                       .user = options->user,
                                       .ends_on_stop = request->pipes == REEL_PIPES_RECORDED};
    /* Sources see the options, and run on any thread. */
    options->warn = NULL;
    options->progress = NULL;
    if (!request->workers)
        request->workers = reader->own_workers = reel_workers_create(options->threads);
    return reel_refuse_unknown_settings(options->settings, error);
}

static reel_input *open_bytes(const origin *from, uint64_t flags, reel_error *error) {
    if (from->memory)
        return reel_input_open_memory(from->memory->data, from->memory->length, error);
    if (from->read)
        return reel_input_open_callback(from->read, from->user, error);
    int fd = from->fd ? reel_copy_descriptor(*from->fd) : -1;
    if (fd >= 0)
        return reel_input_open_fd(fd, flags, error);
    (void)(from->fd ? reel_fail_errno(error, errno, "input: cannot open")
                    : reel_fail(error, REEL_ERROR_ARGUMENT, "no input was named"));
    return NULL;
}

/* Adds the stages that every pass over a plan starts with. */
static reel_batch_cursor *add_first_stages(reel_stages *stages, const reel_plan *plan,
                                           reel_open_sources *open_sources, reel_feedback *feedback,
                                           reel_error *error) {
    *stages = REEL_NO_STAGES;
    reel_batch_cursor *cursor = reel_add_cursor(stages, plan, open_sources, feedback, error);
    return cursor && reel_add_symbols_stage(stages, plan, reel_cursor_whole(cursor), feedback,
                                            error) == REEL_OK
               ? cursor
               : NULL;
}

static reel_status make_plan(reel_reader *reader, reel_error *error) {
    REEL_TRY(reel_make_plan(&reader->plan, &reader->catalog, &reader->counted, &reader->request,
                            &reader->feedback, error));
    reader->cursor = add_first_stages(&reader->stages, &reader->plan, &reader->open_sources,
                                      &reader->feedback, error);
    return reader->cursor ? REEL_OK : error->code;
}

/* What is wrong with an archive that is being added to is for its writer to say. */
static reel_status scan_counted(reel_reader *reader, reel_error *error) {
    const char *const *paths = reader->request.counted_paths;
    if (!paths || !*paths)
        return REEL_OK;
    reel_request request = reel_request_for_counted(&reader->request);
    reel_feedback quiet = reel_quiet_feedback(&reader->feedback);
    reel_open_sources sources = {0};
    reel_status status =
        reel_scan_paths(&(reel_scan){&request, &quiet, &reader->counted, &sources}, paths, error);
    reel_open_sources_free(&sources);
    reel_feedback_free(&quiet);
    for (size_t i = 0; i < reader->counted.inputs.count; i++) {
        reel_catalog_input *input = &reader->counted.inputs.items[i];
        input->kind = input->is_outlined && !input->is_damaged ? input->kind : NULL;
    }
    return status == REEL_ERROR_MEMORY || status == REEL_ERROR_CANCELLED ? status : REEL_OK;
}

static reel_status start(reel_reader *reader, const origin *from,
                         const reel_reader_options *options, reel_error *error) {
    const reel_request *request = &reader->request;
    REEL_TRY(take_options(reader, options, error));
    reel_input *given = from->paths ? NULL : open_bytes(from, request->options.flags, error);
    if (!from->paths && !given)
        return error->code;
    reel_scan scan = {request, &reader->feedback, &reader->catalog, &reader->open_sources};
    REEL_TRY(given ? reel_scan_bytes(&scan, given, error)
                   : reel_scan_paths(&scan, from->paths, error));
    REEL_TRY(scan_counted(reader, error));
    if (!(request->options.flags & REEL_READ_DUPLICATES))
        REEL_TRY(
            reel_identify(&reader->catalog, &reader->counted, request, &reader->feedback, error));
    return make_plan(reader, error);
}

static reel_reader *open_reader(const origin *from, const reel_reader_options *options,
                                const reel_request *request, reel_error *error) {
    reel_error reason = {0};
    reel_reader *reader = calloc(1, sizeof *reader);
    if (reader && request)
        reader->request = *request;
    if ((reader ? start(reader, from, options, &reason) : reel_fail_memory(&reason)) == REEL_OK)
        return reader;
    reel_reader_close(reader);
    if (error)
        *error = reason;
    return NULL;
}

reel_reader *reel_reader_open_request(const char *const *paths, const reel_request *request,
                                      reel_error *error) {
    return open_reader(&(origin){.paths = paths}, &request->options, request, error);
}

reel_reader *reel_reader_open(const char *path, const reel_reader_options *options,
                              reel_error *error) {
    return reel_reader_open_many((const char *[]){path, NULL}, options, error);
}

reel_reader *reel_reader_open_many(const char *const *paths, const reel_reader_options *options,
                                   reel_error *error) {
    return open_reader(&(origin){.paths = paths}, options, NULL, error);
}

reel_reader *reel_reader_open_memory(const void *bytes, size_t length,
                                     const reel_reader_options *options, reel_error *error) {
    return open_reader(&(origin){.memory = &(reel_string){bytes, length}}, options, NULL, error);
}

reel_reader *reel_reader_open_fd(int fd, const reel_reader_options *options, reel_error *error) {
    return open_reader(&(origin){.fd = &fd}, options, NULL, error);
}

reel_reader *reel_reader_open_callback(reel_read_fn read, void *user,
                                       const reel_reader_options *options, reel_error *error) {
    return open_reader(&(origin){.read = read, .user = user}, options, NULL, error);
}

void reel_reader_close(reel_reader *reader) {
    if (!reader)
        return;
    reel_stages_free(&reader->stages);
    reel_plan_free(&reader->plan);
    reel_open_sources_free(&reader->open_sources);
    reel_catalog_free(&reader->catalog);
    reel_catalog_free(&reader->counted);
    reel_feedback_free(&reader->feedback);
    reel_workers_free(reader->own_workers);
    free(reader);
}

static reel_status refuse_if_failed(const reel_reader *reader, reel_error *error) {
    return reader->has_failed
               ? reel_fail(error, REEL_ERROR_ARGUMENT, "the reader has already failed")
               : REEL_OK;
}

reel_status reel_reader_next(reel_reader *reader, uint32_t needs, const reel_tables **tables,
                             const reel_batch **batch, reel_error *error) {
    reel_error unwanted;
    *tables = NULL;
    *batch = NULL;
    REEL_TRY(refuse_if_failed(reader, error));
    if (needs & ~(uint32_t)REEL_ALL_COLUMNS)
        return reel_fail(error, REEL_ERROR_NEWER,
                         "a column that is asked for needs a newer stackreel");
    reader->stages.demand.needs = needs ? needs | REEL_COLUMN_STACKS : REEL_ALL_COLUMNS;
    reel_status status =
        reel_stages_next(&reader->stages, &reader->delivery, error ? error : &unwanted);
    reader->has_failed = status != REEL_OK;
    *tables = reader->has_failed ? NULL : reader->delivery.tables;
    *batch = *tables ? &reader->delivery.batch : NULL;
    return status;
}

reel_status reel_replay(reel_reader *reader, const reel_collector *collector, reel_error *error) {
    reel_error reason = {0};
    bool had_started = reader->stages.has_started;
    reel_status status = reel_stages_replay(&reader->stages, collector, &reason);
    reader->has_failed |= status != REEL_OK && reader->stages.has_started && !had_started;
    if (status != REEL_OK && reason.code != status)
        (void)reel_fail(&reason, status, "the collector failed, and did not say why");
    if (status != REEL_OK && error)
        *error = reason;
    return status;
}

reel_status reel_reader_survey(reel_reader *reader, const reel_collector *collector,
                               reel_error *error) {
    reel_feedback quiet = reel_quiet_feedback(&reader->feedback);
    reel_stages stages;
    reel_status status = add_first_stages(&stages, &reader->plan, NULL, &quiet, error)
                             ? reel_stages_replay(&stages, collector, error)
                             : error->code;
    reel_stages_free(&stages);
    reel_feedback_free(&quiet);
    return status;
}

reel_status reel_reader_choose_metric(reel_reader *reader, const char *name, reel_error *error) {
    reel_stages_free(&reader->stages);
    reel_plan_free(&reader->plan);
    reader->plan = (reel_plan){0};
    reader->request.options.metric = name;
    return make_plan(reader, error);
}

const reel_plan *reel_reader_plan(const reel_reader *reader) {
    return &reader->plan;
}

reel_feedback *reel_reader_feedback(reel_reader *reader) {
    return &reader->feedback;
}

reel_stages *reel_reader_stages(reel_reader *reader) {
    return &reader->stages;
}

bool reel_reader_is_cancelled(reel_reader *reader) {
    return reel_cursor_poll_stop(reader->cursor);
}

const reel_info *reel_reader_info(const reel_reader *reader) {
    return reel_cursor_whole(reader->cursor);
}

void reel_reader_prefer_times(reel_reader *reader, int64_t from_ns, int64_t to_ns) {
    reader->stages.demand.from_ns = from_ns;
    reader->stages.demand.to_ns = to_ns;
}

uint32_t reel_reader_flags(const reel_reader *reader) {
    bool is_incomplete = reader->catalog.is_incomplete || reel_cursor_met_loss(reader->cursor);
    bool has_others =
        reader->plan.has_other_metrics || reel_cursor_met_alternatives(reader->cursor);
    return (reader->catalog.has_pipes ? REEL_READER_STREAM : 0U) |
           (is_incomplete ? REEL_READER_INCOMPLETE : 0U) |
           (has_others ? REEL_READER_OTHER_METRICS : 0U) |
           (reader->delivery.retires ? REEL_READER_RETIRING : 0U);
}

const char *reel_reader_statistic(const reel_reader *reader, size_t index, uint64_t *value) {
    const reel_statistics *statistics = reel_cursor_statistics(reader->cursor);
    if (index >= statistics->count)
        return NULL;
    *value = statistics->items[index].value;
    return statistics->items[index].name;
}
