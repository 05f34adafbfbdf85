#include "reader/catalog/scan.h"

#include "format/base/text.h"
#include "reader/catalog/describe.h"
#include "reader/detect/formats.h"
#include "reader/detect/settings.h"
#include "reader/text/words.h"

enum {
    /* Small files are kept, decompressed, so that they are opened and inflated only once. */
    MOST_KEPT_BYTES = 1 << 20,
    KEPT_SHARE_OF_MEMORY = 32
};

/* What opening one input has found. */
typedef struct {
    reel_reading reading;
    reel_input_stamp stamp;
    reel_input
        *copy; /* of its bytes, or a view of a pipe's that lasts as long as its source; or NULL */
    reel_time_range times;
} opening;

typedef struct {
    reel_scan scan;
    reel_describer describer;
    reel_catalog_input *input;     /* the one being entered */
    REEL_ARRAY(opening) openings;  /* by input, modulo their number */
    atomic_int_fast64_t free_room; /* for copies */
} scanner;

/* ---- Opening an input, which may happen on any thread ---- */

static bool takes_mtime(const reel_request *request) {
    return request->options.start && !request->given_start_ns;
}

/* Whether the source that looks at an input is also the one that reads it. */
static bool opens_once(const reel_scan *scan, const reel_path *file) {
    return !file->is_file || (scan->catalog->inputs.count == 1 && !takes_mtime(scan->request));
}

/* An outline needs all of the bytes at hand, which takes a copy of a pipe's or a decoder's. */
static reel_status make_seekable(const reel_request *request, reel_input *input,
                                 reel_error *error) {
    const reel_input *raw = reel_input_raw(input);
    uint64_t limit = reel_memory_limit(request->options.max_memory);
    uint64_t stored = raw->is_stream ? 0 : 4 * reel_input_size(raw);
    return reel_input_can_seek(input)
               ? REEL_OK
               : reel_input_whole(input, limit > UINT64_MAX - stored ? limit : limit + stored,
                                  error);
}

/* The time of a file's last change is its end, so the start takes its length. */
static reel_time_range find_times(const reel_request *request, reel_reading *reading) {
    const reel_source *source = reading->source;
    const reel_info *info = &source->metadata.info;
    if (!takes_mtime(request) || source->statistics || info->unix_start_ns ||
        info->known & REEL_KNOWN_DURATION || !(info->columns & REEL_COLUMN_TIMES))
        return REEL_ANY_TIME;
    reel_time_range times = {INT64_MIN, info->start_ns};
    while (!source->ended && reading->status == REEL_OK) {
        reel_reading_step(reading);
        for (size_t row = 0; reading->rows && row < reading->rows->count; row++)
            if (reading->rows->times[row] > times.latest)
                times.latest = reading->rows->times[row];
    }
    return times;
}

/* A log's "Listening on port 8080" has the form of a stack and its count. */
static reel_status refuse_doubtful_text(const reel_source *source, reel_error *error) {
    if (source->looks_like_profile || !source->kind->has_lines || source->options->format ||
        !reel_trim(reel_input_text(source->input)).length || reel_kind_by_ending(source->name))
        return REEL_OK;
    return reel_fail(error, REEL_ERROR_FORMAT,
                     "neither its name nor its lines say that this text is a profile; to read it "
                     "as %s, name the file itself",
                     source->kind->about.key);
}

/* Leaves the reading with a source of a known kind, or failed. */
static void detect(const reel_scan *scan, const reel_catalog_input *input, reel_input *given,
                   opening *opened) {
    const reel_reader_options *options = &scan->request->options;
    reel_reading *reading = &opened->reading;
    reel_input *bytes =
        given ? given
              : reel_open_file(input->file, options->store, options->flags, &reading->error);
    if (!reel_reading_begin(reading, bytes, input->name, options, opens_once(scan, input->file)))
        return;
    if (bytes->is_stream)
        reel_watch_pipe(scan->feedback, bytes);
    else
        opened->stamp = reel_stamp_input(bytes, UINT64_MAX);
    reading->source->workers = scan->catalog->inputs.count == 1 ? scan->request->workers : NULL;
    reading->status = reel_detect_format(reading->source, &reading->error);
    if (reading->status == REEL_OK && input->file->folder)
        reading->status = refuse_doubtful_text(reading->source, &reading->error);
}

/* Leaves the source open, unless it has failed or is to be outlined. */
static void open_input(scanner *self, const reel_catalog_input *input, reel_input *given,
                       opening *opened) {
    const reel_request *request = self->scan.request;
    reel_reading *reading = &opened->reading;
    detect(&self->scan, input, given, opened);
    if (reading->status == REEL_OK && reading->source->kind->outline &&
        (!reading->source->input->is_stream || request->pipes == REEL_PIPES_STORED)) {
        reading->status = make_seekable(request, reading->source->input, &reading->error);
        if (reading->status != REEL_ERROR_DAMAGED || !input->file->is_file)
            return;
        /* Its compression is damaged, which reading it in order will report in its place. */
        reel_reading_end(reading);
        detect(&self->scan, input, NULL, opened);
    }
    if (reading->status != REEL_OK)
        return;
    reel_input *bytes = reading->source->input;
    uint64_t start = bytes->offset;
    /* So that it can be read twice, should it seem to be one of the other inputs. */
    if (bytes->is_stream && request->pipes == REEL_PIPES_STORED &&
        self->scan.catalog->inputs.count > 1)
        reading->status = make_seekable(request, bytes, &reading->error);
    reel_reading_open(reading);
    if (!reading->is_open)
        return;
    if (!input->file->is_file)
        opened->copy = reel_input_view(bytes, start);
    else if (!reading->source->statistics && !reading->source->workers && self->free_room > 0)
        opened->copy = reel_input_copy(bytes, start, MOST_KEPT_BYTES);
    self->free_room -= opened->copy && input->file->is_file ? (int64_t)opened->copy->length : 0;
    opened->times = find_times(request, reading);
}

/* Waiting for a pipe takes the user's callback, and so the caller's thread. */
static bool opens_ahead(const reel_catalog_input *input) {
    return input->file->is_file && !input->skip;
}

static opening *opening_of(const scanner *self, size_t input) {
    return &self->openings.items[input % self->openings.count];
}

static void end_opening(opening *opened) {
    reel_reading_end(&opened->reading);
    reel_input_close(opened->copy);
    opened->copy = NULL;
}

static void open_ahead(void *context, size_t task) {
    scanner *self = context;
    const reel_catalog_input *input = &self->scan.catalog->inputs.items[task];
    end_opening(opening_of(self, task));
    if (opens_ahead(input))
        open_input(self, input, NULL, opening_of(self, task));
}

/* ---- Entering it in the catalog ---- */

static reel_part *last_part(const scanner *self) {
    return &self->scan.catalog->parts.items[self->scan.catalog->parts.count - 1];
}

static reel_status on_part(void *context, uint64_t offset, reel_error *error) {
    const scanner *self = context;
    reel_catalog *catalog = self->scan.catalog;
    reel_part part = {.offset = offset,
                      .first_entry = catalog->entries.count,
                      .first_stretch = catalog->stretches.count};
    if (self->input->part_count)
        part.entries_before = last_part(self)->entries_before + last_part(self)->entry_count;
    if (!REEL_PUSH(catalog->parts, part))
        return reel_fail_memory(error);
    self->input->part_count++;
    return REEL_OK;
}

static reel_status on_stretch(void *context, const reel_stretch *stretch, reel_error *error) {
    const scanner *self = context;
    if (!REEL_PUSH(self->scan.catalog->stretches, *stretch))
        return reel_fail_memory(error);
    last_part(self)->stretch_count++;
    return REEL_OK;
}

static reel_status on_capture(void *context, uint32_t number, const reel_info *info,
                              reel_time_range times, reel_error *error) {
    scanner *self = context;
    reel_catalog *catalog = self->scan.catalog;
    reel_part *part = last_part(self);
    size_t index = part->first_entry + number;
    reel_info own = *info;
    own.position = part->entries_before + number;
    REEL_TRY(reel_describe_capture(&self->describer, self->input, &own, times, error));
    if (number >= part->entry_count)
        catalog->memory += (number - part->entry_count) * sizeof(reel_catalog_entry);
    if (number >= part->entry_count || !catalog->entries.items[index].info)
        catalog->memory += reel_capture_memory(&own);
    REEL_TRY(reel_check_memory(catalog->memory, self->scan.request->options.max_memory, error));
    reel_info *copy = reel_capture_copy(&own);
    if (!copy || !REEL_EXTEND(catalog->entries, index + 1)) {
        free(copy);
        return reel_fail_memory(error);
    }
    part->entry_count = catalog->entries.count - part->first_entry;
    free(catalog->entries.items[index].info);
    catalog->entries.items[index] = (reel_catalog_entry){copy, times, NULL};
    return REEL_OK;
}

static void on_settled(void *context) {
    last_part(context)->is_settled = true;
}

static void on_damage(void *context) {
    ((scanner *)context)->input->is_damaged = true;
}

/* Leaves the source open if it has no outline to give, or is the only way to its bytes. */
static reel_status enter_outline(scanner *self, reel_reading *reading, reel_error *error) {
    reel_catalog_input *input = self->input;
    reel_source *source = reading->source;
    reel_outliner outliner = {self, on_part, on_stretch, on_capture, on_settled, on_damage};
    REEL_TRY(source->kind->outline(source, &outliner, error));
    input->is_outlined = input->part_count;
    if (input->is_outlined && input->file->is_file)
        source->warnings->length = 0; /* they are given when it is read */
    if (input->is_outlined && input->file->is_file && !source->input->restored) {
        input->can_seek = !source->input->decoder && !input->is_damaged;
        return REEL_OK;
    }
    REEL_TRY(reel_input_seek(source->input, 0, error));
    if (!input->is_outlined || source->input->file_size) {
        reel_reading_open(reading);
        return REEL_OK;
    }
    input->can_seek = !input->is_damaged;
    input->bytes = source->input;
    source->input = NULL;
    return REEL_OK;
}

static reel_status skip_input(reel_catalog_input *input, reel_skip skip, const char *why,
                              reel_error *error) {
    input->kind = NULL;
    input->skip = skip;
    input->why_skipped = strdup(why);
    return input->why_skipped ? REEL_OK : reel_fail_memory(error);
}

static reel_status enter_input(scanner *self, opening *opened, reel_error *error) {
    const reel_scan *scan = &self->scan;
    reel_catalog_input *input = self->input;
    reel_reading *reading = &opened->reading;
    reel_source *source = reading->source;
    input->kind = source ? source->kind : NULL;
    input->stamp = opened->stamp;
    input->first_part = scan->catalog->parts.count;
    scan->catalog->has_pipes |= source && reel_input_raw(source->input)->is_stream;
    if (source && reading->status == REEL_OK && !reading->is_open)
        REEL_TRY(enter_outline(self, reading, error));
    if (source)
        REEL_TRY(reel_pass_warnings(scan->feedback, source, error));
    const char *why = NULL;
    reel_skip skip = reel_judge_opening(scan->catalog, input, scan->request, reading, &why);
    if (skip)
        return skip_input(input, skip, why, error);
    if (!source || (reading->status != REEL_OK && !reading->is_open)) {
        *error = reading->error;
        return reel_failure_of(error);
    }
    reel_warn_of_unread_settings(source, scan->feedback);
    if (!input->is_outlined) {
        REEL_TRY(on_part(self, 0, error));
        REEL_TRY(on_capture(self, 0, &source->metadata.info, opened->times, error));
        input->bytes = opened->copy;
        opened->copy = NULL;
    }
    if (reading->is_open && source->statistics) {
        scan->open_sources->items[input - scan->catalog->inputs.items] = source;
        reading->source = NULL;
    }
    return REEL_OK;
}

/* An input that its folders rule out is still opened if it may be an archive, whose captures keep
 * their own properties; or if the whole has no capture yet to take its metrics from. */
static reel_status enter_ruled_out(scanner *self, opening *opened, reel_error *error) {
    const reel_source_kind *named = reel_kind_by_ending(self->input->name);
    if (named && !named->outline && self->scan.catalog->entries.count)
        return REEL_OK;
    open_input(self, self->input, NULL, opened);
    reel_status status = opened->reading.status;
    bool is_request_lost = status == REEL_ERROR_IO && self->input->file->is_stored;
    if (status != REEL_OK && status != REEL_ERROR_MEMORY && !is_request_lost)
        return REEL_OK;
    self->input->skip = REEL_SKIP_NONE;
    REEL_TRY(enter_input(self, opened, error));
    self->input->is_damaged = false; /* what that hides is not known to be wanted */
    self->input->skip = self->input->skip ? REEL_SKIP_RULED_OUT : REEL_SKIP_NONE;
    return REEL_OK;
}

static reel_status enter_inputs(scanner *self, reel_queue *queue, reel_input *given,
                                reel_error *error) {
    size_t count = self->scan.catalog->inputs.count;
    reel_queue_give(queue, self->openings.count);
    for (size_t i = 0; i < count; i++) {
        reel_catalog_input *input = self->input = &self->scan.catalog->inputs.items[i];
        opening *opened = opening_of(self, i);
        reel_queue_take(queue);
        if (!opens_ahead(input) && !input->skip)
            open_input(self, input, given, opened);
        reel_status status = (input->skip ? enter_ruled_out : enter_input)(self, opened, error);
        if (status != REEL_OK)
            return status == REEL_ERROR_ARGUMENT ? status
                                                 : reel_prefix_error(error, status, input->name);
        reel_queue_give(queue, i + self->openings.count < count);
        if (i + 1 < count && reel_poll_stop(self->scan.feedback))
            return reel_fail(error, REEL_ERROR_CANCELLED, "cancelled");
    }
    return REEL_OK;
}

/* ---- All the inputs together ---- */

static reel_status is_ruled_out(scanner *self, const reel_path *file, bool *verdict,
                                reel_error *error) {
    const reel_request *request = self->scan.request;
    reel_metadata *folders = &self->describer.scratch;
    reel_string path = reel_text(file->path);
    if (!request->may_want || request->options.first_capture || request->options.capture_count)
        return REEL_OK;
    reel_metadata_clear(folders);
    for (reel_string key, value; reel_take_folder_property(&path, &key, &value);)
        reel_metadata_set(folders, key, value);
    *verdict = !request->may_want(request->context, folders->info.properties);
    return reel_metadata_check(folders, error);
}

static reel_status list_inputs(scanner *self, const reel_path *files, size_t count,
                               reel_error *error) {
    const reel_scan *scan = &self->scan;
    if (!REEL_EXTEND(scan->catalog->inputs, count) || !REEL_EXTEND(*scan->open_sources, count))
        return reel_fail_memory(error);
    uint64_t bytes = 0;
    bool are_files = true;
    for (size_t i = 0; i < count; i++) {
        bool is_unwanted = false;
        REEL_TRY(is_ruled_out(self, &files[i], &is_unwanted, error));
        scan->catalog->inputs.items[i] =
            (reel_catalog_input){.file = &files[i],
                                 .name = reel_input_name(files[i].path),
                                 .skip = is_unwanted ? REEL_SKIP_RULED_OUT : REEL_SKIP_NONE,
                                 .bytes_before = bytes};
        bytes += files[i].length;
        are_files &= files[i].is_file;
    }
    scan->feedback->done.total_bytes += are_files ? bytes : 0;
    scan->feedback->counts_repeats =
        count > REEL_MOST_NAMED_INPUTS && !(scan->request->options.flags & REEL_READ_STRICT);
    return REEL_EXTEND(self->openings, reel_count_readings(scan->request, count))
               ? REEL_OK
               : reel_fail_memory(error);
}

/* A picture in a folder was most likely drawn from the profiles beside it. */
static reel_status skip_pictures(reel_catalog *catalog, reel_error *error) {
    reel_catalog_input *end = catalog->inputs.items + catalog->inputs.count;
    for (reel_catalog_input *first = catalog->inputs.items, *after = first; first < end;
         first = after) {
        bool has_profiles = false;
        for (; after < end && after->file->folder == first->file->folder; after++)
            has_profiles |=
                after->kind ? !after->kind->is_picture : after->skip != REEL_SKIP_HARMLESS;
        for (reel_catalog_input *input = first; input < after; input++)
            if (has_profiles && input->file->folder && input->kind && input->kind->is_picture)
                REEL_TRY(skip_input(input, REEL_SKIP_HARMLESS,
                                    "it is a picture, and its folder has profiles; to read it "
                                    "too, name the file itself",
                                    error));
    }
    return REEL_OK;
}

static reel_status report_skips(const reel_scan *scan, reel_error *error) {
    reel_catalog *catalog = scan->catalog;
    catalog->is_incomplete = catalog->paths.has_skipped_folders && scan->request->is_archived;
    for (size_t i = 0; i < catalog->inputs.count; i++) {
        const reel_catalog_input *input = &catalog->inputs.items[i];
        catalog->is_incomplete |= input->skip == REEL_SKIP_LOST;
        if (input->skip > REEL_SKIP_RULED_OUT)
            REEL_TRY(reel_report_skip(scan->request, scan->feedback, input->name,
                                      input->why_skipped, error));
    }
    return REEL_OK;
}

static reel_status scan_inputs(const reel_scan *scan, const reel_path *files, size_t count,
                               reel_input *given, reel_error *error) {
    const reel_request *request = scan->request;
    scanner self = {.scan = *scan,
                    .describer = {.request = request, .feedback = scan->feedback},
                    .free_room = (int64_t)(reel_memory_limit(request->options.max_memory) /
                                           KEPT_SHARE_OF_MEMORY)};
    reel_status status = list_inputs(&self, files, count, error);
    reel_queue queue = {.workers = self.openings.count > 1 ? request->workers : NULL,
                        .run = open_ahead,
                        .context = &self};
    if (status == REEL_OK)
        status = enter_inputs(&self, &queue, given, error);
    else
        reel_input_close(given);
    reel_queue_close(&queue);
    for (size_t i = 0; i < self.openings.count; i++)
        end_opening(&self.openings.items[i]);
    free(self.openings.items);
    reel_metadata_free(&self.describer.scratch);
    REEL_TRY(status);
    REEL_TRY(skip_pictures(scan->catalog, error));
    return report_skips(scan, error);
}

reel_status reel_scan_paths(const reel_scan *scan, const char *const *paths, reel_error *error) {
    reel_paths *files = &scan->catalog->paths;
    reel_reader_options options = scan->request->options;
    options.warn = scan->feedback->warn;
    REEL_TRY(reel_expand_paths(files, paths, &options, error));
    scan->catalog->name = paths[0];
    return scan_inputs(scan, files->items, files->count, NULL, error);
}

reel_status reel_scan_file(const reel_scan *scan, const reel_path *file, reel_error *error) {
    scan->catalog->name = file->path;
    return scan_inputs(scan, file, 1, NULL, error);
}

reel_status reel_scan_bytes(const reel_scan *scan, reel_input *bytes, reel_error *error) {
    static const reel_path unnamed = {.path = "input"};
    scan->feedback->done.total_bytes = bytes->is_stream ? 0 : reel_input_size(bytes);
    scan->catalog->name = unnamed.path;
    return scan_inputs(scan, &unnamed, 1, bytes, error);
}
