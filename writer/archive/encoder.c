#include "writer/archive/encoder.h"

#include "format/archive/info.h"
#include "format/base/text.h"
#include "format/model/remap.h"
#include "format/system/clock.h"
#include "writer/archive/chunk/chunk.h"

enum {
    CHUNK_ROWS = 1 << 17,
    MAX_LEVEL_CHUNK_ROWS = 1 << 19,
    DEFAULT_SEGMENT_ROWS = 1 << 22,
    /* A segment also ends when its tables are this large, which bounds the memory on both sides, */
    SEGMENT_BYTES = 8 << 20,
    /* or after SEGMENT_NS, which keeps seeking quick, once it has rows to pay for its tables. */
    LEAST_SEGMENT_ROWS = 1 << 15,
    FLUSH_NS = 500000000
};

#define SEGMENT_NS INT64_C(90000000000)

typedef struct {
    reel_collector collector;
    reel_writer_options options;
    reel_sink *sink;
    reel_metadata metadata;
    reel_metadata added;     /* holds the caller's properties */
    reel_buffer info_fields; /* the same in every segment, which tells joined archives apart */
    reel_buffer payload;
    reel_remap remap;
    archive_chunk_writer chunks;
    archive_index index;
    uint64_t origin;       /* the sink's position at the archive's start */
    uint64_t indexed;      /* bytes of the archive that the index covers */
    uint64_t samples;      /* written so far */
    uint64_t chain;        /* the checksum that seeds the next chunk's */
    uint64_t segment_rows; /* in the segment's chunks so far */
    size_t first_row_bytes;
    size_t measured; /* entries in the tables when their size was last found small enough */
    int64_t segment_start, segment_latest;
    int64_t flushed_at; /* by the machine's clock */
    bool segment_is_written;
    bool is_sound; /* it has begun, and has neither failed nor finished */
} encoder;

/* It is read for every sample of a live writer, where the coarse clock is much the cheaper. */
static uint64_t position(const encoder *self) {
    return reel_sink_position(self->sink) - self->origin;
}

static reel_status write_record(encoder *self, uint8_t kind, reel_error *error) {
    if (self->payload.failed)
        return reel_fail_memory(error);
    if (self->payload.length > ARCHIVE_MAX_BYTES)
        return reel_fail(error, REEL_ERROR_LIMIT, "a record passes the limit of %d bytes",
                         ARCHIVE_MAX_BYTES);
    self->chain =
        reel_archive_put_record(&self->sink->buffer, kind, reel_buffer_text(&self->payload),
                                kind == ARCHIVE_CHUNK ? self->chain : 0);
    self->payload.length = 0;
    return reel_sink_check(self->sink, error);
}

static void put_place(encoder *self) {
    reel_put_varint(&self->payload, position(self));
    reel_put_varint(&self->payload, self->samples);
}

static reel_status write_segment(encoder *self, reel_error *error) {
    put_place(self);
    reel_put_string(&self->payload, reel_buffer_text(&self->info_fields));
    self->payload.failed |= self->info_fields.failed;
    self->segment_is_written = true;
    return write_record(self, ARCHIVE_SEGMENT, error);
}

static reel_status write_chunk(encoder *self, reel_error *error) {
    size_t rows = self->chunks.rows.count;
    archive_span span;
    if (!rows)
        return REEL_OK;
    if (!self->segment_is_written)
        REEL_TRY(write_segment(self, error));
    REEL_TRY(reel_archive_put_chunk(&self->chunks, &self->metadata.info, self->options.level,
                                    &self->payload, &span, error));
    REEL_TRY(write_record(self, ARCHIVE_CHUNK, error));
    span.starts_segment = !self->segment_rows;
    span.bytes = position(self) - self->indexed;
    self->indexed += span.bytes;
    self->samples += span.samples;
    self->segment_rows += rows;
    self->measured = 0;
    return reel_archive_index_add(&self->index, &span) ? REEL_OK : reel_fail_memory(error);
}

static reel_status flush(encoder *self, reel_error *error) {
    self->flushed_at = reel_coarse_monotonic_ns();
    REEL_TRY(write_chunk(self, error));
    if (!self->sink->buffer.length)
        return reel_sink_check(self->sink, error);
    return self->options.flags & REEL_WRITE_FSYNC ? reel_sink_sync(self->sink, error)
                                                  : reel_sink_flush(self->sink, error);
}

static reel_status next_segment(encoder *self, const reel_tables *from, reel_error *error) {
    REEL_TRY(write_chunk(self, error));
    self->segment_rows = self->measured = 0;
    self->segment_is_written = false;
    reel_remap_forget(&self->remap);
    REEL_TRY(reel_remap_attach(&self->remap, from, error));
    return reel_archive_start_segment(&self->chunks, error);
}

static size_t count_entries(const reel_tables *tables) {
    return tables->stacks.count + tables->threads.count + tables->labels.count;
}

/* It is asked before every row for which it could be true, so that the bytes do not depend on how
 * the rows came in batches. */
static inline bool segment_is_full(encoder *self, int64_t time) {
    const reel_tables *tables = &self->chunks.tables;
    uint64_t rows = self->segment_rows + self->chunks.rows.count;
    if (rows >= self->options.segment_rows ||
        (rows >= LEAST_SEGMENT_ROWS && time - self->segment_start >= SEGMENT_NS))
        return true;
    size_t entries = count_entries(tables);
    if (entries == self->measured)
        return false;
    self->measured = entries;
    size_t bytes =
        reel_tables_bytes(tables) + reel_archive_stack_writer_bytes(&self->chunks.stacks);
    if (rows <= 1) /* one huge stack must not make a segment of every row */
        self->first_row_bytes = bytes > SEGMENT_BYTES / 2 ? bytes : 0;
    return bytes >= SEGMENT_BYTES + self->first_row_bytes;
}

/* To the nearest multiple of the resolution from the start, short of the limit on times. */
static int64_t round_time(const encoder *self, int64_t time) {
    int64_t resolution = self->options.time_resolution_ns;
    int64_t rest = (time - self->metadata.info.start_ns) % resolution;
    int64_t inward = time - rest;
    int64_t outward = inward + (rest < 0 ? -resolution : resolution);
    return 2 * llabs(rest) >= resolution && llabs(outward) <= REEL_MAX_MAGNITUDE ? outward : inward;
}

static inline int64_t time_of(const encoder *self, const reel_batch *batch, size_t row) {
    if (!(self->metadata.info.columns & REEL_COLUMN_TIMES))
        return 0;
    return self->options.time_resolution_ns ? round_time(self, batch->times[row])
                                            : batch->times[row];
}

/* Adds up to `most` rows from `first` on, for as long as their ids are known and their times cannot
 * end the segment. The first must be such a row, or have been let in. Returns how many it added. */
static size_t add_known_rows(encoder *self, const reel_batch *given, size_t first, size_t most) {
    const uint32_t columns = self->metadata.info.columns;
    const reel_batch batch = *given;
    const reel_remap remap = self->remap;
    const reel_rows *rows = &self->chunks.rows;
    const int64_t start = self->segment_start;
    int64_t latest = self->segment_latest;
    size_t row = rows->count;
    size_t end = first;
    for (; end < first + most; end++, row++) {
        int64_t time = time_of(self, &batch, end);
        uint32_t stack = remap.stacks.items[batch.stacks[end]];
        uint32_t thread =
            columns & REEL_COLUMN_THREADS ? remap.threads.items[batch.threads[end]] : 1;
        uint32_t labels = columns & REEL_COLUMN_LABELS ? remap.labels.items[batch.labels[end]] : 1;
        if (REEL_UNLIKELY(!stack || !thread || !labels || time - start >= SEGMENT_NS) &&
            end > first)
            break;
        latest = time > latest ? time : latest;
        rows->times[row] = time;
        rows->stacks[row] = stack - 1;
        rows->threads[row] = thread - 1;
        rows->labels[row] = labels - 1;
    }
    size_t count = end - first;
    for (uint32_t metric = 0; metric < self->metadata.info.metric_count; metric++)
        memcpy(rows->values[metric] + rows->count, batch.values[metric] + first,
               count * sizeof(int64_t));
    if (columns & REEL_COLUMN_STATES)
        memcpy(rows->states + rows->count, batch.states + first, count);
    self->segment_latest = latest;
    self->chunks.rows.count = row;
    return count;
}

static reel_status add_rows(encoder *self, const reel_tables *tables, const reel_batch *batch,
                            reel_error *error) {
    const uint32_t columns = self->metadata.info.columns;
    reel_remap *remap = &self->remap;
    const reel_rows *rows = &self->chunks.rows;
    REEL_TRY(reel_remap_attach(remap, tables, error));
    for (size_t row = 0; row < batch->count && !self->chunks.tables.failure;) {
        int64_t time = time_of(self, batch, row);
        if (REEL_UNLIKELY(segment_is_full(self, time)))
            REEL_TRY(next_segment(self, tables, error));
        if (REEL_UNLIKELY(!rows->count && !self->segment_rows)) {
            /* The first row may be a late one, which says little of when the segment starts. */
            self->segment_start = time > self->segment_latest ? time : self->segment_latest;
            self->segment_latest = time;
        }
        (void)reel_remap_stack(remap, batch->stacks[row]);
        if (columns & REEL_COLUMN_THREADS)
            (void)reel_remap_thread(remap, batch->threads[row]);
        if (columns & REEL_COLUMN_LABELS)
            (void)reel_remap_labels(remap, batch->labels[row]);
        uint64_t in_segment = self->options.segment_rows - self->segment_rows;
        size_t room = (in_segment < self->options.chunk_rows ? (size_t)in_segment
                                                             : self->options.chunk_rows) -
                      rows->count;
        size_t most =
            count_entries(&self->chunks.tables) != self->measured ? 1 : batch->count - row;
        row += add_known_rows(self, batch, row, most < room ? most : room);
        if (REEL_UNLIKELY(rows->count == self->options.chunk_rows))
            REEL_TRY(write_chunk(self, error));
    }
    return reel_tables_check(&self->chunks.tables, error);
}

/* Copies the metadata as it is to be written. */
static reel_status describe(const encoder *self, reel_metadata *metadata, const reel_info *info,
                            reel_error *error) {
    REEL_TRY(reel_metadata_copy(metadata, info, error));
    for (const reel_pair *pair = self->added.info.properties; pair->key; pair++)
        reel_metadata_set(metadata, reel_text(pair->key), reel_text(pair->value));
    if (metadata->info.columns & REEL_COLUMN_TIMES &&
        metadata->info.time_resolution_ns < self->options.time_resolution_ns)
        metadata->info.time_resolution_ns = self->options.time_resolution_ns;
    if (!reel_archive_times_fit(&metadata->info))
        return reel_fail(error, REEL_ERROR_LIMIT,
                         "the start or the interval is outside the limits on times");
    return reel_metadata_check(metadata, error);
}

static reel_status encoder_begin(void *context, const reel_info *info, reel_error *error) {
    encoder *self = context;
    REEL_TRY(describe(self, &self->metadata, info, error));
    uint32_t metrics = self->metadata.info.metric_count;
    uint32_t rows = self->options.level == REEL_LEVEL_MAX ? MAX_LEVEL_CHUNK_ROWS : CHUNK_ROWS;
    if (!self->options.chunk_rows) /* many metrics make the rows wide */
        self->options.chunk_rows = rows / (1 + metrics / 4);
    REEL_TRY(reel_rows_init(&self->chunks.rows, metrics, self->options.chunk_rows, error));
    REEL_TRY(reel_archive_start_segment(&self->chunks, error));
    reel_archive_put_info(&self->info_fields, &self->metadata.info);
    self->origin = reel_sink_position(self->sink);
    self->flushed_at = reel_coarse_monotonic_ns();
    REEL_TRY(write_segment(self, error));
    self->is_sound = true;
    return REEL_OK;
}

static reel_status note(encoder *self, reel_status status) {
    self->is_sound = self->is_sound && status == REEL_OK;
    return status;
}

bool reel_archive_flush_is_due(const reel_collector *collector) {
    const encoder *self = collector->self;
    return !(self->options.flags & REEL_WRITE_OFFLINE) &&
           reel_coarse_monotonic_ns() - self->flushed_at >= FLUSH_NS;
}

reel_status reel_archive_flush(const reel_collector *collector, reel_error *error) {
    return note(collector->self, flush(collector->self, error));
}

static reel_status encoder_samples(void *context, const reel_tables *tables,
                                   const reel_batch *batch, reel_error *error) {
    encoder *self = context;
    REEL_TRY(note(self, add_rows(self, tables, batch, error)));
    return reel_archive_flush_is_due(&self->collector) ? note(self, flush(self, error)) : REEL_OK;
}

static reel_status encoder_retire(void *context, const reel_tables *tables, reel_error *error) {
    (void)tables, (void)error;
    reel_remap_forget(&((encoder *)context)->remap);
    return REEL_OK;
}

static reel_status write_end(encoder *self, const reel_info *final, reel_error *error) {
    const reel_info *first = &self->metadata.info;
    reel_info info = *final;
    info.columns = first->columns;
    info.metrics = first->metrics;
    info.metric_count = first->metric_count;
    info.metric = info.metric < info.metric_count ? info.metric : first->metric;
    REEL_TRY(write_chunk(self, error));
    put_place(self);
    reel_archive_put_info(&self->payload, &info);
    if (info.columns & REEL_COLUMN_TIMES)
        reel_archive_put_index(&self->payload, &self->index);
    reel_put_fixed(&self->payload, self->payload.length + ARCHIVE_END_LENGTH_BYTES,
                   ARCHIVE_END_LENGTH_BYTES);
    REEL_TRY(write_record(self, ARCHIVE_END, error));
    return flush(self, error);
}

static reel_status encoder_finish(void *context, const reel_info *info, reel_error *error) {
    encoder *self = context;
    if (!self->is_sound)
        return reel_fail(error, REEL_ERROR_ARGUMENT, "the archive is not open");
    reel_metadata final = {0};
    reel_status status = describe(self, &final, info, error);
    if (status == REEL_OK) {
        self->is_sound = false;
        status = write_end(self, &final.info, error);
    }
    reel_metadata_free(&final);
    return status;
}

static void encoder_destroy(void *context) {
    encoder *self = context;
    if (self->is_sound && !(self->options.flags & REEL_WRITE_OFFLINE))
        (void)flush(self, NULL);
    reel_metadata_free(&self->metadata);
    reel_metadata_free(&self->added);
    free(self->info_fields.data);
    free(self->payload.data);
    reel_remap_free(&self->remap);
    reel_archive_chunk_writer_free(&self->chunks);
    free(self->index.items);
    free(self);
}

static reel_status check_options(const reel_writer_options *options, reel_error *error) {
    if (options->level > REEL_LEVEL_MAX)
        return reel_fail(error, REEL_ERROR_ARGUMENT, "there is no level %u", options->level);
    if (options->time_resolution_ns < 0 || options->time_resolution_ns > REEL_MAX_MAGNITUDE)
        return reel_fail(error, REEL_ERROR_ARGUMENT, "the time resolution is out of range");
    if (options->chunk_rows > ARCHIVE_MAX_ROWS)
        return reel_fail(error, REEL_ERROR_ARGUMENT, "a chunk holds at most %d rows",
                         ARCHIVE_MAX_ROWS);
    return REEL_OK;
}

const reel_collector *reel_archive_encoder(reel_sink *sink, const reel_writer_options *options,
                                           const reel_pair *properties, reel_error *error) {
    if (check_options(options, error) != REEL_OK)
        return NULL;
    encoder *self = malloc(sizeof *self);
    if (!self) {
        (void)reel_fail_memory(error);
        return NULL;
    }
    *self = (encoder){.collector = {.size = sizeof(reel_collector),
                                    .self = self,
                                    .needs = REEL_ALL_COLUMNS,
                                    .begin = encoder_begin,
                                    .samples = encoder_samples,
                                    .retire = encoder_retire,
                                    .finish = encoder_finish,
                                    .destroy = encoder_destroy},
                      .options = *options,
                      .sink = sink,
                      .remap.to = &self->chunks.tables,
                      .segment_latest = INT64_MIN};
    if (!options->segment_rows)
        self->options.segment_rows = DEFAULT_SEGMENT_ROWS;
    reel_info added = {.size = sizeof added, .properties = properties};
    if (reel_metadata_copy(&self->added, &added, error) == REEL_OK)
        return &self->collector;
    encoder_destroy(self);
    return NULL;
}
