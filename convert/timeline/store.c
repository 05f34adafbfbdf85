#include "convert/timeline/store.h"

enum {
    MAX_WAITING_MOMENTS = 1 << 18,
    LARGEST_KEPT_BUFFER = 1 << 12
};

static int by_time(const void *moments, uint32_t a, uint32_t b) {
    return REEL_ORDER(((const reel_moment *)moments)[a].time,
                      ((const reel_moment *)moments)[b].time);
}

/* Needed only after a clock step, or when threads were merged. */
static bool sort_waiting(reel_track *track) {
    REEL_ARRAY(reel_moment) moments = {0};
    reel_ids order = {0};
    reel_cursor cursor = reel_cursor_over(track->waiting.data, track->waiting.length);
    bool fine = true;
    for (reel_moment moment = {.time = track->first_waiting}; fine && reel_cursor_left(&cursor);) {
        reel_take_moment(&cursor, &moment);
        fine = REEL_PUSH(order, (uint32_t)moments.count) && REEL_PUSH(moments, moment);
    }
    fine = fine && reel_sort_ids(order.items, order.count, by_time, moments.items);
    track->waiting.length = 0;
    for (size_t i = 0; fine && i < order.count; i++) {
        const reel_moment *moment = &moments.items[order.items[i]];
        if (i == 0)
            track->first_waiting = track->last_waiting = moment->time;
        reel_put_moment(&track->waiting, moment, track->last_waiting);
        track->last_waiting = moment->time;
    }
    free(moments.items);
    free(order.items);
    track->unsorted = false;
    return fine && !track->waiting.failed;
}

static bool spill_track(reel_store *store, reel_track *track) {
    if (track->waiting.failed || (track->unsorted && !sort_waiting(track)))
        return false;
    if (!track->waiting.length)
        return true;
    if (!track->blocks.count || track->first_waiting < track->earliest)
        track->earliest = track->first_waiting;
    if (!track->blocks.count || track->last_waiting > track->latest)
        track->latest = track->last_waiting;
    reel_block block = {reel_sink_position(store->spool), track->first_waiting,
                        (uint32_t)track->waiting.length};
    reel_put(&store->spool->buffer, track->waiting.data, track->waiting.length);
    track->waiting.length = 0;
    /* Or else each of many threads could hold on to a large one. */
    if (track->waiting.capacity > LARGEST_KEPT_BUFFER && store->tracks.count > 8) {
        free(track->waiting.data);
        track->waiting = (reel_buffer){0};
    }
    return REEL_PUSH(track->blocks, block);
}

reel_status reel_store_spill(reel_store *store, bool all, reel_error *error) {
    if (!all && store->waiting < MAX_WAITING_MOMENTS)
        return REEL_OK;
    store->waiting = 0;
    for (size_t i = 0; i < store->tracks.count; i++)
        if (!spill_track(store, &store->tracks.items[i]))
            return reel_fail_memory(error);
    return reel_sink_check(store->spool, error);
}

void reel_store_free(reel_store *store) {
    for (size_t i = 0; i < store->tracks.count; i++) {
        free(store->tracks.items[i].blocks.items);
        free(store->tracks.items[i].waiting.data);
    }
    free(store->tracks.items);
    reel_sink_close(store->spool);
}

static int by_first_time(const void *a, const void *b) {
    const reel_block *first = a;
    const reel_block *second = b;
    int order = REEL_ORDER(first->first_time, second->first_time);
    return order ? order : REEL_ORDER(first->offset, second->offset);
}

static bool is_earlier(const reel_open_block *a, const reel_open_block *b) {
    return a->next.time != b->next.time ? a->next.time < b->next.time : a->offset < b->offset;
}

static void swap(reel_open_block *a, reel_open_block *b) {
    reel_open_block held = *a;
    *a = *b;
    *b = held;
}

static void sink_top(reel_track_reader *reader) {
    reel_open_block *heap = reader->heap.items;
    for (size_t at = 0, child = 1; child < reader->heap.count; at = child, child = 2 * at + 1) {
        child += child + 1 < reader->heap.count && is_earlier(&heap[child + 1], &heap[child]);
        if (!is_earlier(&heap[child], &heap[at]))
            break;
        swap(&heap[child], &heap[at]);
    }
}

static reel_status open_block(reel_track_reader *reader, reel_error *error) {
    const reel_block *block = &reader->track->blocks.items[reader->opened++];
    if (!REEL_PUSH(reader->heap,
                   (reel_open_block){.next.time = block->first_time, .offset = block->offset}))
        return reel_fail_memory(error);
    reel_open_block *heap = reader->heap.items;
    size_t at = reader->heap.count - 1;
    REEL_TRY(
        reel_spool_copy(reader->store->spool, block->offset, block->bytes, &heap[at].bytes, error));
    if (heap[at].bytes.failed)
        return reel_fail_memory(error);
    heap[at].cursor = reel_cursor_over(heap[at].bytes.data, block->bytes);
    reel_take_moment(&heap[at].cursor, &heap[at].next);
    for (; at && is_earlier(&heap[at], &heap[(at - 1) / 2]); at = (at - 1) / 2)
        swap(&heap[at], &heap[(at - 1) / 2]);
    return REEL_OK;
}

/* Takes from the earliest block for as long as no other can come first. */
static size_t take_run(reel_track_reader *reader, reel_moment *moments, size_t room,
                       int64_t next_block_time) {
    reel_open_block *top = reader->heap.items;
    reel_cursor cursor = top->cursor;
    reel_moment next = top->next;
    size_t count = 0;
    room = reader->heap.count > 1 ? 1 : room;
    do {
        moments[count++] = next;
        if (!reel_cursor_left(&cursor)) {
            free(top->bytes.data);
            *top = reader->heap.items[--reader->heap.count];
            return count;
        }
        reel_take_moment(&cursor, &next);
    } while (count < room && next.time < next_block_time);
    top->cursor = cursor;
    top->next = next;
    return count;
}

reel_status reel_read_track(reel_track_reader *reader, reel_moment *moments, size_t *count,
                            reel_error *error) {
    reel_track *track = reader->track;
    size_t room = *count;
    if (!reader->opened && track->blocks.count > 1)
        qsort(track->blocks.items, track->blocks.count, sizeof(reel_block), by_first_time);
    for (*count = 0; *count < room;) {
        bool has_more = reader->opened < track->blocks.count;
        int64_t next_block_time =
            has_more ? track->blocks.items[reader->opened].first_time : INT64_MAX;
        if (has_more && (!reader->heap.count || next_block_time <= reader->heap.items->next.time)) {
            REEL_TRY(open_block(reader, error));
        } else if (reader->heap.count) {
            *count += take_run(reader, moments + *count, room - *count, next_block_time);
            sink_top(reader);
        } else {
            break;
        }
    }
    return REEL_OK;
}

void reel_track_reader_free(reel_track_reader *reader) {
    for (size_t i = 0; i < reader->heap.count; i++)
        free(reader->heap.items[i].bytes.data);
    free(reader->heap.items);
}
