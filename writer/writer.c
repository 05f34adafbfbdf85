/* Opening and closing a writer, and its collector. */
#include "format/archive/info.h"
#include "format/system/writing.h"
#include "writer/archive/old_file.h"
#include "writer/facts.h"
#include "writer/feed.h"

enum {
    DEFAULT_COLUMNS = REEL_COLUMN_STACKS | REEL_COLUMN_THREADS | REEL_COLUMN_TIMES
};

static reel_status collector_begin(void *self, const reel_info *info, reel_error *error) {
    reel_writer *writer = self;
    const reel_info *own = &writer->metadata.info;
    if (!reel_archive_same_metrics(info, own) || info->columns & ~own->columns)
        return reel_fail(error, REEL_ERROR_ARGUMENT,
                         "the replay has other metrics or columns than the writer; open the writer "
                         "with the reader's info");
    if (!writer->has_replayed && writer->has_own_wall_clock)
        writer->metadata.info.unix_start_ns = 0;
    writer->has_replayed = true;
    /* An earlier replay may have failed with its ids alive. */
    reel_writer_retire(writer, &writer->tables);
    return reel_writer_report(writer, error);
}

static reel_status collector_samples(void *self, const reel_tables *tables, const reel_batch *batch,
                                     reel_error *error) {
    reel_writer_feed_rows(self);
    reel_writer_feed(self, tables, batch);
    return reel_writer_report(self, error);
}

static reel_status collector_retire(void *self, const reel_tables *tables, reel_error *error) {
    reel_writer_retire(self, tables);
    return reel_writer_report(self, error);
}

static reel_status collector_finish(void *self, const reel_info *info, reel_error *error) {
    reel_writer *writer = self;
    if (!writer->failure.code)
        writer->failure.code = reel_update_facts(&writer->metadata, info, &writer->failure);
    if (writer->keeps_captures && info->capture_count > 1) {
        writer->has_own_capture = false;
        for (uint32_t i = 0; i < info->capture_count && !writer->failure.code; i++)
            writer->failure.code =
                reel_captures_set(&writer->replayed, i, info->captures[i], &writer->failure);
    }
    writer->keeps_captures = false;
    return reel_writer_report(writer, error);
}

const reel_collector *reel_writer_collector(reel_writer *writer) {
    return &writer->collector;
}

static void destroy(reel_writer *writer) {
    reel_collector_destroy(writer->recording.collector);
    reel_sink_close(writer->sink);
    reel_metadata_free(&writer->metadata);
    reel_captures_free(&writer->replayed);
    reel_tables_free(&writer->tables);
    free(writer->path.items);
    reel_rows_free(&writer->rows);
    free(writer);
}

/* Several captures take the properties that the caller has given the whole, but not its facts. */
static reel_status list_captures(reel_writer *writer, reel_info *whole, reel_error *error) {
    reel_captures *captures = &writer->replayed;
    reel_metadata tagged = {0};
    reel_status status = REEL_OK;
    for (size_t i = 0; status == REEL_OK && i < captures->count; i++) {
        status = reel_metadata_copy(&tagged, captures->items[i], error);
        if (status == REEL_OK)
            status = reel_update_facts(
                &tagged, &(reel_info){.size = sizeof(reel_info), .properties = whole->properties},
                error);
        if (status == REEL_OK)
            status = reel_captures_set(captures, i, &tagged.info, error);
    }
    reel_metadata_free(&tagged);
    if (status == REEL_OK && writer->has_own_capture)
        status = reel_captures_set(captures, captures->count, whole, error);
    reel_list_captures(whole, captures);
    return status;
}

static reel_status finish(reel_writer *writer, const reel_info *info, reel_error *error) {
    reel_writer_check_process(writer);
    reel_writer_feed_rows(writer);
    reel_writer_begin(writer, NULL);
    REEL_TRY(reel_writer_report(writer, error));
    if (writer->is_live && !writer->recording.has_samples)
        REEL_TRY(reel_refuse_empty_recording(writer->sink, error));
    if (!writer->is_live)
        REEL_TRY(reel_keep_old_archive(writer->sink, false, error));
    /* Bad facts are reported, but must not cost the recording. */
    reel_status facts = info ? reel_update_facts(&writer->metadata, info, error) : REEL_OK;
    reel_info whole = writer->metadata.info;
    if (writer->replayed.count > 1)
        REEL_TRY(list_captures(writer, &whole, error));
    REEL_TRY(writer->encoder->collector.finish(writer->encoder->collector.self, &whole, error));
    if (writer->syncs && !writer->encoder->flush)
        REEL_TRY(reel_sink_sync(writer->sink, error));
    if (writer->sink)
        REEL_TRY(reel_sink_publish(writer->sink, error));
    return facts;
}

reel_status reel_writer_close(reel_writer *writer, const reel_info *info, reel_error *error) {
    if (!writer)
        return REEL_OK;
    reel_status status = finish(writer, info, error);
    destroy(writer);
    return status;
}

void reel_writer_abandon(reel_writer *writer) {
    if (!writer)
        return;
    if (writer->is_live && !reel_sink_is_hidden(writer->sink))
        reel_writer_write_out(writer);
    destroy(writer);
}

static reel_status read_options(reel_writer_options *options, const reel_writer_options *given,
                                bool has_path, reel_error *error) {
    REEL_TRY(reel_copy_sized(options, sizeof *options, given, error));
    if (options->format > REEL_WRITE_TACHYON_UNCOMPRESSED ||
        options->flags & ~(uint64_t)(REEL_WRITE_FSYNC | REEL_WRITE_OFFLINE | REEL_WRITE_APPEND))
        return reel_fail(error, REEL_ERROR_NEWER, "the format or a flag needs a newer stackreel");
    if ((options->flags & REEL_WRITE_APPEND || reel_rotates(options)) &&
        (!has_path || options->format != REEL_WRITE_ARCHIVE))
        return reel_fail(error, REEL_ERROR_ARGUMENT,
                         "only an archive at a path can be appended to or rotated");
    return REEL_OK;
}

static reel_status hold_path(reel_writer *writer, const reel_writer_options *options,
                             reel_error *error) {
    writer->sink->warn = options->warn;
    writer->sink->warn_user = options->user;
    if (!writer->is_live)
        return options->flags & REEL_WRITE_APPEND
                   ? reel_sink_hold(writer->sink, REEL_HOLD_BRIEFLY, error)
                   : REEL_OK;
    writer->recording.file = writer->sink;
    REEL_TRY(reel_sink_hold(writer->sink, REEL_HOLD_TO_RECORD, error));
    return reel_keep_old_archive(writer->sink, true, error);
}

static reel_status start(reel_writer *writer, const char *path, const reel_writer_options *options,
                         reel_error *error) {
    reel_info *info = &writer->metadata.info;
    REEL_TRY(reel_metadata_copy(&writer->metadata, options->info, error));
    writer->replayed = writer->metadata.captures;
    writer->keeps_captures = writer->replayed.count > 0;
    writer->metadata.captures = (reel_captures){0};
    reel_list_captures(info, &writer->metadata.captures);
    if (!reel_metric_is_samples(info->metrics) || info->metrics->decimals)
        return reel_fail(error, REEL_ERROR_ARGUMENT,
                         "the first metric must be the count of samples, {\"samples\", \"count\"}; "
                         "weights come after it");
    if (!reel_archive_times_fit(info))
        return reel_fail(error, REEL_ERROR_ARGUMENT, "the start or the interval is out of range");
    info->known |= reel_evident_facts(info);
    info->shift_ns = 0; /* the caller's times are on its own clock */
    info->columns = info->columns ? info->columns | REEL_COLUMN_STACKS : DEFAULT_COLUMNS;
    REEL_TRY(reel_tables_reset(&writer->tables, error));
    REEL_TRY(reel_rows_init(&writer->rows, info->metric_count, REEL_BATCH_ROWS, error));
    writer->is_live = reel_is_live(options);
    writer->syncs = options->flags & REEL_WRITE_FSYNC;
    if (writer->sink)
        REEL_TRY(hold_path(writer, options, error));
    writer->encoder =
        reel_encoder_open(path, writer->sink, &(reel_encoder_options){.writer = *options}, error);
    if (!writer->encoder)
        return error->code;
    writer->recording.collector = &writer->encoder->collector;
    if (info->known & REEL_KNOWN_START || !(info->columns & REEL_COLUMN_TIMES))
        reel_writer_begin(writer, NULL);
    else
        REEL_TRY(reel_recording_grow(&writer->recording, error));
    return reel_writer_report(writer, error);
}

/* Takes over `sink`. Unless it rotates, that is NULL if it failed to open and filled `error`. */
static reel_writer *open_writer(const char *path, reel_sink *sink,
                                const reel_writer_options *options, reel_error *error) {
    if (!sink && !reel_rotates(options))
        return NULL;
    reel_writer *writer = calloc(1, sizeof *writer);
    if (!writer) {
        reel_sink_close(sink);
        (void)reel_fail_memory(error);
        return NULL;
    }
    writer->sink = sink;
    writer->owner = reel_process_id();
    writer->collector = (reel_collector){.size = sizeof(reel_collector),
                                         .self = writer,
                                         .needs = REEL_ALL_COLUMNS,
                                         .begin = collector_begin,
                                         .samples = collector_samples,
                                         .retire = collector_retire,
                                         .finish = collector_finish};
    reel_error unwanted;
    if (start(writer, path, options, error ? error : &unwanted) == REEL_OK)
        return writer;
    destroy(writer);
    return NULL;
}

reel_writer *reel_writer_open(const char *path, const reel_writer_options *options,
                              reel_error *error) {
    reel_writer_options own;
    if (read_options(&own, options, true, error) != REEL_OK)
        return NULL;
    reel_old_file old_file =
        own.flags & REEL_WRITE_APPEND ? REEL_OLD_FILE_EXTENDED : REEL_OLD_FILE_REPLACED;
    return open_writer(path, reel_rotates(&own) ? NULL : reel_sink_open(path, old_file, error),
                       &own, error);
}

reel_writer *reel_writer_open_fd(int fd, const reel_writer_options *options, reel_error *error) {
    reel_writer_options own;
    return read_options(&own, options, false, error) == REEL_OK
               ? open_writer(NULL, reel_sink_open_fd(fd, "output", error), &own, error)
               : NULL;
}

reel_writer *reel_writer_open_callback(reel_write_fn write, void *user,
                                       const reel_writer_options *options, reel_error *error) {
    reel_writer_options own;
    return read_options(&own, options, false, error) == REEL_OK
               ? open_writer(NULL, reel_sink_open_callback(write, user, error), &own, error)
               : NULL;
}
