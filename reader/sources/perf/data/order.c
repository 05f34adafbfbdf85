#include "reader/sources/perf/data/order.h"

#include <stdio.h>

#include "format/system/path.h"
#include "reader/sources/perf/data/directory.h"

enum {
    /* Without rounds, the older half is given whenever this much is waiting. */
    MAX_QUEUED_BYTES = 96 << 20,
    OVERHEAD_BYTES = 2 * sizeof(perf_waiting) + 24,
    TURN_BYTES = 1 << 16,
    MAX_PARTS = 1 << 14
};

reel_status reel_perf_order_start(perf_order *order, const perf_header *header, reel_error *error) {
    reel_source *source = header->source;
    reel_input *input = source->input;
    order->header = header;
    for (uint64_t end = header->data_end;; end = UINT64_MAX) {
        perf_part part = {.stream = reel_perf_stream_over(input, end, header->is_big_endian)};
        char path[REEL_MAX_PATH_BYTES];
        if (!REEL_PUSH(order->parts, part)) {
            reel_input_close(order->parts.count ? input : NULL);
            return reel_fail_memory(error);
        }
        if (!reel_perf_part_path(path, source->input->path, order->parts.count - 1))
            return REEL_OK;
        if (order->parts.count > MAX_PARTS)
            return reel_fail(error, REEL_ERROR_LIMIT, "its files pass the limit of %d", MAX_PARTS);
        if (!(input = reel_input_open(path, source->options->flags, error)))
            return reel_prefix_error(error, reel_failure_of(error), path);
        input->path = NULL;
    }
}

static void drop_first(perf_order *order, size_t count) {
    perf_waiting *queue = order->queue.items;
    for (size_t i = 0; i < count; i++) {
        order->queued_bytes -= (size_t)queue[i].length + OVERHEAD_BYTES;
        if (queue[i].is_copy)
            free((void *)queue[i].body);
    }
    order->queue.count -= count;
    if (count)
        memmove(queue, queue + count, order->queue.count * sizeof *queue);
    order->given = order->ready = 0;
}

void reel_perf_order_free(perf_order *order) {
    drop_first(order, order->queue.count);
    for (size_t i = 0; i < order->parts.count; i++) {
        reel_perf_stream_free(&order->parts.items[i].stream);
        reel_input_close(i ? order->parts.items[i].stream.input : NULL);
    }
    free(order->parts.items);
    free(order->queue.items);
    free(order->spare.items);
    free(order->times.items);
    free(order->sorted.items);
}

/* Gives back the pages of mapped files that no waiting record is in. */
static void release(perf_order *order) {
    perf_part *parts = order->parts.items;
    for (size_t i = 0; i < order->parts.count; i++)
        parts[i].kept = parts[i].stream.offset;
    for (size_t i = 0; i < order->queue.count; i++) {
        const perf_waiting *waiting = &order->queue.items[i];
        if (!waiting->is_copy && waiting->offset < parts[waiting->part].kept)
            parts[waiting->part].kept = waiting->offset;
    }
    for (size_t i = 0; i < order->parts.count; i++) {
        reel_input *input = parts[i].stream.input;
        if (parts[i].stream.is_in_memory && parts[i].kept - input->offset <= input->length)
            reel_input_consume(input, (size_t)(parts[i].kept - input->offset));
    }
}

static bool sort(perf_order *order) {
    size_t count = order->queue.count;
    size_t in_order = 1;
    while (in_order < count &&
           order->queue.items[in_order - 1].time <= order->queue.items[in_order].time)
        in_order++;
    if (in_order >= count)
        return true;
    if (!REEL_RESERVE(order->times, count) || !REEL_RESERVE(order->sorted, count) ||
        !REEL_RESERVE(order->spare, count))
        return false;
    for (size_t i = 0; i < count; i++) {
        order->times.items[i] = order->queue.items[i].time;
        order->sorted.items[i] = (uint32_t)i;
    }
    if (!reel_sort_by_key(order->sorted.items, count, order->times.items))
        return false;
    for (size_t i = 0; i < count; i++)
        order->spare.items[i] = order->queue.items[order->sorted.items[i]];
    memcpy(order->queue.items, order->spare.items, count * sizeof(perf_waiting));
    return true;
}

/* Readies the oldest `most` records, as far as they are no later than `time`. */
static reel_status make_ready(perf_order *order, uint64_t time, size_t most, reel_error *error) {
    if (!most || !order->queue.count)
        return REEL_OK;
    if (!sort(order))
        return reel_fail_memory(error);
    while (order->ready < most && order->queue.items[order->ready].time <= time)
        order->ready++;
    return REEL_OK;
}

static bool is_needed(uint32_t type) {
    return type == RECORD_SAMPLE || type == RECORD_MMAP || type == RECORD_MMAP2 ||
           type == RECORD_COMM || type == RECORD_FORK || type == RECORD_KSYMBOL;
}

static reel_status enqueue(perf_order *order, const perf_record *record, bool lasts,
                           reel_error *error) {
    perf_waiting waiting = {.time = reel_perf_time_of(order->header, record),
                            .offset = record->offset,
                            .body = record->body.bytes.at,
                            .length = (uint16_t)perf_left(&record->body),
                            .misc = record->misc,
                            .part = (uint16_t)order->current,
                            .type = (uint8_t)record->type,
                            .is_copy = !lasts};
    if (!REEL_RESERVE(order->queue, order->queue.count + 1))
        return reel_fail_memory(error);
    if (!lasts) {
        void *copy = malloc((size_t)waiting.length + 1);
        if (!copy)
            return reel_fail_memory(error);
        waiting.body = memcpy(copy, waiting.body, waiting.length);
    }
    order->queue.items[order->queue.count++] = waiting;
    order->queued_bytes += (size_t)waiting.length + OVERHEAD_BYTES;
    order->turn_bytes += waiting.length;
    order->parts.items[order->current].time = waiting.time;
    order->latest_time = waiting.time > order->latest_time ? waiting.time : order->latest_time;
    return order->queued_bytes > MAX_QUEUED_BYTES
               ? make_ready(order, UINT64_MAX, order->queue.count / 2, error)
               : REEL_OK;
}

/* Turns to the part that is furthest behind. False if all have ended. */
static bool choose_part(perf_order *order) {
    const perf_part *parts = order->parts.items;
    order->turn_bytes = 0;
    for (size_t i = 0; i < order->parts.count; i++)
        if (!parts[i].stream.has_ended &&
            (parts[order->current].stream.has_ended || parts[i].time < parts[order->current].time))
            order->current = i;
    return !parts[order->current].stream.has_ended;
}

/* Reads until records are ready, or one needs no order, or a pipe is silent. */
static reel_status read_on(perf_order *order, perf_record *record, reel_error *error) {
    while (!order->ready) {
        perf_stream *stream = &order->parts.items[order->current].stream;
        if ((stream->has_ended || order->turn_bytes > TURN_BYTES) && !choose_part(order)) {
            order->has_ended = true;
            break;
        }
        stream = &order->parts.items[order->current].stream;
        bool lasts = false;
        REEL_TRY(reel_perf_stream_next(stream, record, &lasts, error));
        /* When perf falls silent after a round, its buffers held nothing older. */
        if (!record->type && !stream->has_ended)
            return make_ready(order, UINT64_MAX, order->is_after_round ? order->queue.count : 0,
                              error);
        order->is_after_round = record->type == RECORD_FINISHED_ROUND;
        if (is_needed(record->type)) {
            REEL_TRY(enqueue(order, record, lasts, error));
        } else if (order->is_after_round && order->parts.count == 1) {
            if (order->round_time != order->latest_time || !order->latest_time)
                REEL_TRY(make_ready(order, order->round_time, order->queue.count, error));
            order->round_time = order->latest_time;
        } else if (record->type) {
            return REEL_OK;
        }
    }
    record->type = 0;
    return REEL_OK;
}

reel_status reel_perf_order_next(perf_order *order, perf_record *record, reel_error *error) {
    record->type = 0;
    if (order->given == order->ready) {
        if (order->ready) {
            drop_first(order, order->ready);
            release(order);
        }
        if (!order->has_ended && read_on(order, record, &order->failure) != REEL_OK) {
            order->has_ended = true;
            record->type = 0;
        }
        if (order->has_ended && !order->ready)
            REEL_TRY(make_ready(order, UINT64_MAX, order->queue.count, error));
        if (!order->ready && order->failure.code != REEL_OK)
            *error = order->failure;
        if (!order->ready)
            return order->failure.code;
    }
    const perf_waiting *waiting = &order->queue.items[order->given++];
    perf_cursor body = {reel_cursor_over(waiting->body, waiting->length),
                        order->header->is_big_endian};
    *record = (perf_record){waiting->type, waiting->misc, body, waiting->offset};
    return REEL_OK;
}
