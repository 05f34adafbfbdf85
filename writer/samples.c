/* The entries and the samples that a caller adds to a writer. */
#include "writer/feed.h"
#include "writer/names.h"

enum {
    TABLE_BYTES = 4 << 20 /* past this, recycling ends the ids */
};

static uint32_t refuse(reel_writer *writer, reel_status code, const char *cause) {
    if (reel_writer_flush(writer, NULL) == REEL_OK)
        (void)reel_fail(&writer->failure, code, "%s", cause);
    return 0;
}

static uint32_t refuse_entry(reel_writer *writer) {
    return refuse(writer, REEL_ERROR_ARGUMENT,
                  "an entry holds an id that this writer did not give, or that has ended");
}

static bool is_string(const reel_writer *writer, uint32_t id) {
    return id < writer->tables.strings.count;
}

static reel_tables *tables_for_caller(reel_writer *writer) {
    writer->caller_holds_ids = true;
    return &writer->tables;
}

uint32_t reel_writer_string(reel_writer *writer, reel_string text) {
    return writer->failure.code ? 0 : reel_add_string(tables_for_caller(writer), text);
}

uint32_t reel_writer_function(reel_writer *writer, const reel_function *function) {
    if (!is_string(writer, function->name) || !is_string(writer, function->file) ||
        !is_string(writer, function->module) || !is_string(writer, function->symbol))
        return refuse_entry(writer);
    return reel_add_function(tables_for_caller(writer), function);
}

uint32_t reel_writer_frame(reel_writer *writer, const reel_frame *frame) {
    if (frame->function >= writer->tables.functions.count || !is_string(writer, frame->spelling))
        return refuse_entry(writer);
    return reel_add_frame(tables_for_caller(writer), frame);
}

uint32_t reel_writer_stack(reel_writer *writer, uint32_t parent, uint32_t frame) {
    if (parent >= writer->tables.stacks.count || frame >= writer->tables.frames.count)
        return refuse_entry(writer);
    return reel_add_stack(tables_for_caller(writer), parent, frame);
}

uint32_t reel_writer_thread(reel_writer *writer, const reel_thread *thread) {
    if (!is_string(writer, thread->name) || !is_string(writer, thread->spelling))
        return refuse_entry(writer);
    return reel_add_thread(tables_for_caller(writer), thread);
}

uint32_t reel_writer_label(reel_writer *writer, const reel_label *label) {
    if (label->rest >= writer->tables.labels.count || !is_string(writer, label->key) ||
        !is_string(writer, label->text) || !is_string(writer, label->unit))
        return refuse_entry(writer);
    size_t count = 1;
    for (uint32_t rest = label->rest; rest; rest = writer->tables.labels.items[rest].rest)
        count++;
    return count > REEL_MAX_LABELS
               ? refuse(writer, REEL_ERROR_LIMIT, "a set passes the limit of 1024 labels")
               : reel_add_label(tables_for_caller(writer), label);
}

bool reel_writer_recycle(reel_writer *writer) {
    if (reel_tables_bytes(&writer->tables) < TABLE_BYTES ||
        reel_writer_report(writer, NULL) != REEL_OK)
        return false;
    reel_writer_feed_rows(writer);
    reel_writer_retire(writer, &writer->tables);
    if (!writer->failure.code)
        writer->failure.code = reel_tables_reset(&writer->tables, &writer->failure);
    writer->path.count = 0;
    writer->caller_holds_ids = false;
    return true;
}

/* Why the sample cannot be stored, or NULL. */
static inline const char *find_fault(const reel_writer *writer, const reel_sample *sample) {
    const reel_tables *tables = &writer->tables;
    const reel_info *info = &writer->metadata.info;
    if (sample->stack >= tables->stacks.count || sample->thread >= tables->threads.count ||
        sample->labels >= tables->labels.count)
        return "an id that this writer did not give, or that has ended";
    uint32_t carried =
        (sample->thread ? REEL_COLUMN_THREADS : 0U) | (sample->state ? REEL_COLUMN_STATES : 0U) |
        (sample->time_ns ? REEL_COLUMN_TIMES : 0U) | (sample->labels ? REEL_COLUMN_LABELS : 0U);
    if (carried & ~info->columns)
        return "a thread, state, time or labels, which the metadata's `columns` do not list";
    if (sample->state > UINT8_MAX)
        return "an unknown state";
    if (sample->time_ns > REEL_MAX_MAGNITUDE || sample->time_ns < -REEL_MAX_MAGNITUDE)
        return "a time past the limit of 2^62 nanoseconds";
    return NULL;
}

/* Puts the values in the next row. False, with no sum changed, if one would pass the limit. */
static inline bool put_values(reel_writer *writer, const int64_t *values) {
    uint64_t sums[REEL_MAX_METRICS];
    uint32_t metrics = writer->metadata.info.metric_count;
    if (!values && metrics == 1 && writer->magnitudes[0] < REEL_MAX_MAGNITUDE) {
        writer->rows.values[0][writer->rows.count] = 1;
        writer->magnitudes[0]++;
        return true;
    }
    for (uint32_t i = 0; i < metrics; i++) {
        int64_t value = values ? values[i] : i == 0;
        writer->rows.values[i][writer->rows.count] = value;
        sums[i] = writer->magnitudes[i] + (value < 0 ? -(uint64_t)value : (uint64_t)value);
        if (sums[i] > REEL_MAX_MAGNITUDE)
            return false;
    }
    for (uint32_t i = 0; i < metrics; i++)
        writer->magnitudes[i] = sums[i];
    return true;
}

reel_status reel_writer_add(reel_writer *writer, const reel_sample *sample, reel_error *error) {
    reel_sample resized;
    if (REEL_UNLIKELY(sample->size != sizeof resized)) {
        REEL_TRY(reel_copy_sized(&resized, sizeof resized, sample, error));
        sample = &resized;
    }
    REEL_TRY(reel_writer_report(writer, error));
    const char *fault = find_fault(writer, sample);
    if (REEL_UNLIKELY(fault || !put_values(writer, sample->values)))
        return reel_fail(error, REEL_ERROR_ARGUMENT, "the sample has %s",
                         fault ? fault : "a value that takes its metric's sum past 2^62");
    reel_rows *rows = &writer->rows;
    size_t row = rows->count++;
    rows->stacks[row] = sample->stack;
    rows->threads[row] = sample->thread;
    rows->labels[row] = sample->labels;
    rows->times[row] = sample->time_ns;
    rows->states[row] = (uint8_t)sample->state;
    if (rows->count < REEL_BATCH_ROWS && !reel_flush_is_due(writer->encoder))
        return REEL_OK;
    reel_writer_feed_rows(writer);
    return reel_writer_report(writer, error);
}

reel_status reel_writer_add_named(reel_writer *writer, const reel_sample *sample,
                                  const reel_site *sites, size_t depth, uint32_t pid, uint64_t tid,
                                  reel_error *error) {
    reel_tables *tables = &writer->tables;
    reel_sample named;
    REEL_TRY(reel_copy_sized(&named, sizeof named, sample, error));
    if (!writer->caller_holds_ids)
        (void)reel_writer_recycle(writer);
    REEL_TRY(reel_writer_report(writer, error));
    named.stack = reel_add_sites(tables, &writer->path, sites, depth);
    if (pid || tid) {
        uint32_t flags = (pid ? REEL_THREAD_HAS_PID : 0U) | (tid ? REEL_THREAD_HAS_TID : 0U);
        named.thread =
            reel_add_thread(tables, &(reel_thread){.pid = pid, .tid = tid, .flags = flags});
    }
    return reel_writer_add(writer, &named, error);
}
