/* Sinks for data that must wait. */
#include <errno.h>

#include "format/io/sink.h"
#include "format/system/writing.h"

enum {
    PIECE_BYTES = 1 << 16
};

/* Returns 0 or an errno value. */
static int create_spool_file(reel_sink *spool) {
    spool->fd = reel_open_scratch_file();
    return spool->fd < 0 ? errno : 0;
}

static int write_spool(void *user, const void *bytes, size_t length) {
    reel_sink *spool = user;
    int failure = spool->fd < 0 ? create_spool_file(spool) : 0;
    return failure ? failure : reel_sink_write_fd(spool, bytes, length);
}

reel_sink *reel_sink_open_spool(reel_error *error) {
    reel_sink *sink = reel_sink_open_fd(-1, "a temporary file (TMPDIR moves it)", error);
    if (sink) {
        sink->owns_fd = true;
        sink->write = write_spool;
    }
    return sink;
}

reel_status reel_spool_create_file(reel_sink *spool, reel_error *error) {
    spool->failure = create_spool_file(spool);
    return reel_sink_check(spool, error);
}

reel_status reel_spool_copy(reel_sink *spool, uint64_t offset, uint64_t length, reel_buffer *out,
                            reel_error *error) {
    REEL_TRY(reel_sink_check(spool, error));
    if (offset >= spool->written) { /* it has not left memory yet */
        reel_put(out, spool->buffer.data + (offset - spool->written), (size_t)length);
        return REEL_OK;
    }
    REEL_TRY(reel_sink_flush(spool, error));
    while (length) {
        size_t piece = length < PIECE_BYTES ? (size_t)length : PIECE_BYTES;
        char *room = reel_buffer_room(out, piece);
        if (!room)
            break; /* `out` remembers why */
        if (!reel_read_at(spool->fd, room, piece, offset))
            return reel_fail_errno(error, errno, "%s: cannot read", spool->name);
        out->length += piece;
        offset += piece;
        length -= piece;
    }
    return REEL_OK;
}

reel_status reel_spool_move(reel_sink *spool, reel_buffer *out, reel_error *error) {
    REEL_TRY(reel_spool_copy(spool, 0, reel_sink_position(spool), out, error));
    if (spool->written && !reel_seek(spool->fd, 0))
        return reel_fail_errno(error, errno, "%s: cannot rewind", spool->name);
    spool->written = spool->buffer.length = 0;
    return REEL_OK;
}
