#include "writer/archive/index.h"

enum {
    MAX_SPANS = 1 << 15
};

static void join(archive_span *span, const archive_span *next) {
    span->bytes += next->bytes;
    span->samples += next->samples;
    span->earliest = next->earliest < span->earliest ? next->earliest : span->earliest;
    span->latest = next->latest > span->latest ? next->latest : span->latest;
    if (next->first_capture < span->first_capture)
        span->first_capture = next->first_capture;
    if (next->last_capture > span->last_capture)
        span->last_capture = next->last_capture;
}

/* A reader can jump only to a span that starts a segment, so those are the last to be joined. */
static void shrink(archive_index *index) {
    archive_span *spans = index->items;
    size_t segments = 0;
    for (size_t i = 0; i < index->count; i++)
        segments += spans[i].starts_segment;
    size_t stride = segments > MAX_SPANS / 2 ? 2 : 1;
    size_t kept = 0;
    for (size_t i = 0, seen = 0; i < index->count; i++) {
        if (spans[i].starts_segment && seen++ % stride == 0)
            spans[kept++] = spans[i];
        else
            join(&spans[kept - 1], &spans[i]);
    }
    index->count = kept;
}

bool reel_archive_index_add(archive_index *index, const archive_span *chunk) {
    if (index->count == MAX_SPANS)
        shrink(index);
    return REEL_PUSH(*index, *chunk);
}

void reel_archive_put_index(reel_buffer *out, const archive_index *index) {
    reel_buffer body = {0};
    int64_t previous = 0;
    for (size_t i = 0; i < index->count; i++) {
        const archive_span *span = &index->items[i];
        reel_put_varint(&body, span->bytes * 2 + span->starts_segment);
        reel_put_varint(&body, span->samples);
        reel_put_signed(&body, span->earliest - previous);
        reel_put_varint(&body, (uint64_t)(span->latest - span->earliest));
        previous = span->earliest;
    }
    reel_archive_put_field(out, ARCHIVE_INDEX, &body);
    free(body.data);
}

void reel_archive_put_capture_index(reel_buffer *out, const archive_index *index) {
    reel_buffer body = {0};
    for (size_t i = 0; i < index->count; i++) {
        reel_put_varint(&body, index->items[i].first_capture);
        reel_put_varint(&body, index->items[i].last_capture - index->items[i].first_capture);
    }
    reel_archive_put_field(out, ARCHIVE_CAPTURE_INDEX, &body);
    free(body.data);
}
