#include "reader/catalog/catalog.h"

#include "format/base/text.h"
#include "reader/detect/formats.h"

enum {
    READINGS_A_THREAD = 2,
    READING_BYTES = 24 << 20 /* about the most that one holds: its tables and its backlog */
};

void reel_catalog_free(reel_catalog *catalog) {
    for (size_t i = 0; i < catalog->inputs.count; i++) {
        reel_input_close(catalog->inputs.items[i].bytes);
        free(catalog->inputs.items[i].why_skipped);
    }
    for (size_t i = 0; i < catalog->entries.count; i++) {
        free(catalog->entries.items[i].info);
        free(catalog->entries.items[i].final);
    }
    free(catalog->inputs.items);
    free(catalog->parts.items);
    free(catalog->entries.items);
    free(catalog->stretches.items);
    reel_paths_free(&catalog->paths);
}

void reel_open_sources_free(reel_open_sources *sources) {
    for (size_t i = 0; i < sources->count; i++)
        reel_source_close(sources->items[i]);
    free((void *)sources->items);
}

bool reel_catalog_can_reread(const reel_catalog *catalog) {
    for (size_t i = 0; i < catalog->inputs.count; i++) {
        const reel_catalog_input *input = &catalog->inputs.items[i];
        if (input->kind && !input->file->is_file && !input->bytes)
            return false;
    }
    return true;
}

/* The cursor and a collector each come to have a copy. */
uint64_t reel_capture_memory(const reel_info *capture) {
    return 3 * (uint64_t)reel_capture_bytes(capture);
}

size_t reel_count_readings(const reel_request *request, size_t tasks) {
    uint64_t fitting = reel_memory_limit(request->options.max_memory) / READING_BYTES;
    size_t threads = reel_count_workers(request->workers) + 1;
    size_t count = threads * READINGS_A_THREAD;
    const uint64_t limits[] = {tasks, fitting, REEL_QUEUE_WINDOW};
    for (size_t i = 0; i < REEL_COUNT(limits); i++)
        count = limits[i] < count ? (size_t)limits[i] : count;
    return threads > 1 && fitting >= UINT64_C(2) * READINGS_A_THREAD && count ? count : 1;
}

static reel_status check_and_decode(const reel_catalog_input *input, reel_source *source,
                                    reel_error *error) {
    reel_input_stamp now = reel_stamp_input(source->input, input->stamp.length);
    if (now.length != input->stamp.length || now.hash != input->stamp.hash)
        return reel_fail(error, REEL_ERROR_IO,
                         "the file was replaced or changed while it was being read");
    return input->can_seek ? REEL_OK : reel_decode_input(source, error);
}

reel_input *reel_open_file(const reel_path *file, const reel_file_store *store, uint64_t flags,
                           reel_error *error) {
    if (!file->is_stored)
        return reel_input_open(file->path, flags, error);
    reel_input *input = reel_input_open_stored(store, file->path, file->length, error);
    const reel_source_kind *named = reel_kind_by_ending(file->path);
    /* Of an archive only some parts are wanted, unless it is compressed whole. */
    if (input &&
        !(named && named->outline && reel_ends_with(reel_text(file->path), *named->endings)))
        input->reads_until = file->length;
    return input;
}

void reel_reopen_input(const reel_catalog_input *input, const reel_request *request,
                       uint64_t offset, reel_reading *reading) {
    reel_error *error = &reading->error;
    /* If an outlined file had needed repair, the catalog would have kept its repaired bytes. */
    uint64_t flags =
        request->options.flags & ~(uint64_t)(input->is_outlined ? REEL_READ_SALVAGE : 0);
    reel_input *bytes = input->bytes
                            ? reel_input_open_range(input->bytes, 0, input->bytes->length, error)
                            : reel_open_file(input->file, request->options.store, flags, error);
    if (!reel_reading_begin(reading, bytes, input->name, &request->options, true))
        return;
    reading->source->kind = input->kind;
    if (input->bytes)
        bytes->path = input->bytes->path;
    else
        reading->status = check_and_decode(input, reading->source, error);
    if (reading->status == REEL_OK && offset)
        reading->status = reel_input_seek(bytes, offset, error);
}

reel_skip reel_judge_opening(const reel_catalog *catalog, const reel_catalog_input *input,
                             const reel_request *request, const reel_reading *reading,
                             const char **why) {
    const reel_source *source = reading->source;
    reel_status status = reading->is_open ? REEL_OK : reading->status;
    bool has_other_inputs = catalog->inputs.count > 1;
    bool may_lose = request->options.flags & REEL_READ_SALVAGE || (source && source->incomplete);
    *why = reading->error.message;
    if (has_other_inputs && source && source->is_torn) {
        *why = status == REEL_OK ? "it is unfinished or damaged before its first sample" : *why;
        return REEL_SKIP_LOST;
    }
    if (has_other_inputs && reading->is_open && reading->is_empty) {
        *why = "it is empty";
        return REEL_SKIP_HARMLESS;
    }
    if (status == REEL_ERROR_DAMAGED && has_other_inputs && may_lose)
        return REEL_SKIP_LOST;
    if (!input->file->folder)
        return REEL_SKIP_NONE;
    if (status == REEL_ERROR_IO && !input->file->is_file) /* a link that leads nowhere */
        return REEL_SKIP_LOST;
    if (status != REEL_ERROR_FORMAT)
        return REEL_SKIP_NONE;
    return (source && source->looks_like_profile) || reel_kind_by_ending(input->name)
               ? REEL_SKIP_LOST
               : REEL_SKIP_HARMLESS;
}

reel_status reel_report_skip(const reel_request *request, reel_feedback *feedback, const char *name,
                             const char *why, reel_error *error) {
    if ((request->options.flags & (REEL_READ_STRICT | REEL_READ_SALVAGE)) == REEL_READ_STRICT)
        return reel_fail(error, REEL_ERROR_FORMAT, "%s: %s", name, why);
    reel_warn_of_skipping(feedback, name, why);
    return REEL_OK;
}
