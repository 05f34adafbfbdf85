/* Opening and closing a reader. */
#include <errno.h>

#include "format/base/date.h"
#include "format/base/text.h"
#include "format/system/reading.h"
#include "reader/core/look.h"
#include "reader/core/units.h"

#define KNOWN_FLAGS                                                                                \
    (REEL_READ_STRICT | REEL_READ_SALVAGE | REEL_READ_RUN_PERF | REEL_READ_RECURSIVE |             \
     REEL_READ_UNMAPPED | REEL_READ_ALTERNATIVES | REEL_READ_ALL_CAPTURES)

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
    reel_reader_options *options = &reader->options;
    REEL_TRY(reel_copy_sized(options, sizeof *options, given, error));
    if (options->flags & ~(uint64_t)KNOWN_FLAGS)
        return reel_fail(error, REEL_ERROR_NEWER, "a flag that is set needs a newer stackreel");
    if (options->interval_ns < 0)
        return reel_fail(error, REEL_ERROR_ARGUMENT, "the interval must not be negative");
    if (options->start && strcmp(options->start, "mtime") != 0)
        REEL_TRY(reel_prefix_error(
            error, reel_parse_date(options->start, &reader->given_start_ns, error), "--start"));
    reader->source_options = *options;
    reader->source_options.warn = NULL;
    reader->source_options.progress = NULL;
    return REEL_OK;
}

/* What its folders say of a file can save opening it. */
static reel_status judge_folders(reel_reader *reader, reel_reader_input *input, reel_error *error) {
    const reel_reader_options *options = &reader->options;
    reel_metadata *scratch = &reader->scratch;
    reel_string path = reel_text(input->file->path);
    if (!reader->hints.may_want || !(options->flags & REEL_READ_RECURSIVE) ||
        options->first_capture || options->capture_count)
        return REEL_OK;
    reel_metadata_clear(scratch);
    for (reel_string key, value; reel_take_folder_property(&path, &key, &value);)
        reel_metadata_set(scratch, key, value);
    input->is_ruled_out = !reader->hints.may_want(reader->hints.context, scratch->info.properties);
    return reel_metadata_check(scratch, error);
}

static reel_status list_inputs(reel_reader *reader, const char *const *paths, reel_error *error) {
    static const reel_path unnamed = {.path = "input"};
    reel_reader_options options = reader->options;
    options.warn = reel_reader_warn;
    options.user = reader;
    if (paths)
        REEL_TRY(reel_expand_paths(&reader->paths, paths, &options, error));
    if (!REEL_EXTEND(reader->inputs, paths ? reader->paths.count : 1))
        return reel_fail_memory(error);
    uint64_t bytes = 0;
    bool are_files = true;
    for (size_t i = 0; i < reader->inputs.count; i++) {
        const reel_path *file = paths ? &reader->paths.items[i] : &unnamed;
        reader->inputs.items[i] = (reel_reader_input){
            .file = file, .name = reel_input_name(file->path), .bytes_before = bytes};
        REEL_TRY(judge_folders(reader, &reader->inputs.items[i], error));
        bytes += file->length;
        are_files &= file->is_file;
    }
    reader->progress.total_bytes = are_files ? bytes : 0;
    /* The time of a file's change takes a capture's length, which only a look can find. */
    if (!are_files || (reader->options.start && !reader->given_start_ns))
        reel_reader_release_warnings(reader);
    if (reader->inputs.count > 1 || reader->hints.waits_its_turn)
        reader->source_options.threads = 1;
    return REEL_OK;
}

static reel_input *open_bytes(const origin *from, uint64_t flags, reel_error *error) {
    if (from->memory)
        return reel_input_open_memory(from->memory->data, from->memory->length, error);
    if (from->read)
        return reel_input_open_callback(from->read, from->user, error);
    int fd = from->fd ? reel_copy_descriptor(*from->fd) : -1;
    if (fd >= 0)
        return reel_input_open_fd_as(fd, flags, error);
    (void)(from->fd ? reel_fail_errno(error, errno, "input: cannot open")
                    : reel_fail(error, REEL_ERROR_ARGUMENT, "no input was named"));
    return NULL;
}

static reel_status start(reel_reader *reader, const origin *from,
                         const reel_reader_options *options, reel_error *error) {
    reel_metadata_init(&reader->whole);
    reader->request.from_ns = INT64_MIN;
    reader->request.to_ns = INT64_MAX;
    REEL_TRY(take_options(reader, options, error));
    REEL_TRY(list_inputs(reader, from->paths, error));
    reel_input *given = from->paths ? NULL : open_bytes(from, reader->options.flags, error);
    if (!from->paths && !given)
        return error->code;
    if (given && !given->is_stream)
        reader->progress.total_bytes = reel_input_size(given);
    REEL_TRY(reel_look(reader, given, error));
    if (!reader->first_seen)
        return reel_fail(error, REEL_ERROR_FORMAT, "%s: no file here is a profile",
                         from->paths ? from->paths[0] : "input");
    return REEL_OK;
}

static reel_reader *open_reader(const origin *from, const reel_reader_options *options,
                                const reel_reader_hints *hints, reel_error *error) {
    reel_error reason = {0};
    reel_reader *reader = calloc(1, sizeof *reader);
    if (reader && hints)
        reader->hints = *hints;
    if ((reader ? start(reader, from, options, &reason) : reel_fail_memory(&reason)) == REEL_OK)
        return reader;
    reel_reader_close(reader);
    if (error)
        *error = reason;
    return NULL;
}

reel_reader *reel_reader_open_hinted(const char *const *paths, const reel_reader_options *options,
                                     const reel_reader_hints *hints, reel_error *error) {
    return open_reader(&(origin){.paths = paths}, options, hints, error);
}

reel_reader *reel_reader_open(const char *path, const reel_reader_options *options,
                              reel_error *error) {
    return reel_reader_open_hinted((const char *[]){path, NULL}, options, NULL, error);
}

reel_reader *reel_reader_open_many(const char *const *paths, const reel_reader_options *options,
                                   reel_error *error) {
    return reel_reader_open_hinted(paths, options, NULL, error);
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

reel_status reel_reader_stop_assuming(reel_reader *reader, reel_error *error) {
    reel_reader_release_warnings(reader);
    return reel_is_assuming(reader) ? reel_look(reader, NULL, error) : REEL_OK;
}

bool reel_reader_is_assuming(const reel_reader *reader) {
    return reader->hints.assumes_alike;
}

void reel_reader_close(reel_reader *reader) {
    if (!reader)
        return;
    reel_stop_units(reader);
    reel_reader_end_warnings(reader);
    for (size_t i = 0; i < reader->inputs.count; i++) {
        reel_source_close(reader->inputs.items[i].source);
        reel_input_close(reader->inputs.items[i].bytes);
    }
    for (size_t i = 0; i < reader->parts.count; i++)
        free(reader->parts.items[i].places.items);
    free(reader->inputs.items);
    free(reader->parts.items);
    free(reader->stretches.items);
    free(reader->tallies.items);
    free(reader->units.items);
    free(reader->readings.items);
    free(reader->first_seen);
    free(reader->held_warnings.data);
    REEL_SET_FREE(reader->repeats.hashes);
    free(reader->repeats.tallies.items);
    free(reader->repeats.texts.data);
    reel_captures_free(&reader->captures);
    reel_paths_free(&reader->paths);
    reel_adapter_free(&reader->adapter);
    reel_metadata_free(&reader->scratch);
    reel_metadata_free(&reader->whole);
    free(reader);
}
