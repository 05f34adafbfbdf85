#include "convert/core/gzip.h"

#include <stdlib.h>

#ifdef REEL_WITH_ZLIB
#define ZLIB_CONST
#include <zlib.h>
#endif

enum {
    PIECE_BYTES = 65535
};

struct reel_gzip {
    reel_sink *plain, *out;
#ifdef REEL_WITH_ZLIB
    z_stream stream;
#else
    uint32_t crc, length;
#endif
};

#ifdef REEL_WITH_ZLIB
static bool start(reel_gzip *gzip) {
    return deflateInit2(&gzip->stream, 3, Z_DEFLATED, 16 + MAX_WBITS, 8, Z_DEFAULT_STRATEGY) ==
           Z_OK;
}

static void compress_piece(reel_gzip *gzip, const uint8_t *bytes, size_t length, bool last) {
    reel_buffer *out = &gzip->out->buffer;
    gzip->stream.next_in = bytes;
    gzip->stream.avail_in = (uInt)length;
    do {
        gzip->stream.next_out = (Bytef *)reel_buffer_room(out, PIECE_BYTES);
        gzip->stream.avail_out = PIECE_BYTES;
        if (!gzip->stream.next_out)
            return;
        (void)deflate(&gzip->stream, last ? Z_FINISH : Z_NO_FLUSH);
        out->length += PIECE_BYTES - gzip->stream.avail_out;
    } while (!gzip->stream.avail_out);
}

static void stop(reel_gzip *gzip) {
    (void)deflateEnd(&gzip->stream);
}
#else
static bool start(reel_gzip *gzip) {
    reel_put(&gzip->out->buffer, "\x1f\x8b\x08\0\0\0\0\0\0\x03", 10);
    gzip->crc = UINT32_MAX;
    return true;
}

static void compress_piece(reel_gzip *gzip, const uint8_t *bytes, size_t length, bool last) {
    reel_buffer *out = &gzip->out->buffer;
    for (size_t i = 0; i < length; i++) {
        gzip->crc ^= bytes[i];
        for (int bit = 0; bit < 8; bit++)
            gzip->crc = gzip->crc >> 1 ^ (gzip->crc & 1 ? 0xedb88320U : 0);
    }
    gzip->length += (uint32_t)length;
    reel_put_byte(out, last);
    reel_put_fixed(out, length, 2);
    reel_put_fixed(out, ~length, 2);
    reel_put(out, bytes, length);
    if (last)
        reel_put_fixed(out, (uint64_t)gzip->length << 32 | ~gzip->crc, 8);
}

static void stop(reel_gzip *gzip) {
    (void)gzip;
}
#endif

static int write_plain(void *user, const void *bytes, size_t length) {
    reel_gzip *gzip = user;
    for (size_t at = 0; at < length; at += PIECE_BYTES)
        compress_piece(gzip, (const uint8_t *)bytes + at,
                       length - at < PIECE_BYTES ? length - at : PIECE_BYTES, false);
    return gzip->out->failure;
}

reel_gzip *reel_gzip_open(reel_sink *out, reel_error *error) {
    reel_gzip *gzip = calloc(1, sizeof *gzip);
    if (gzip) {
        gzip->out = out;
        gzip->plain = reel_sink_open_callback(write_plain, gzip, error);
        if (gzip->plain && start(gzip))
            return gzip;
    }
    reel_gzip_close(gzip);
    (void)reel_fail_memory(error);
    return NULL;
}

reel_sink *reel_gzip_sink(reel_gzip *gzip) {
    return gzip->plain;
}

reel_status reel_gzip_finish(reel_gzip *gzip, reel_error *error) {
    reel_status status = reel_sink_flush(gzip->plain, error);
    compress_piece(gzip, (const uint8_t *)"", 0, true);
    REEL_TRY(reel_sink_check(gzip->out, error)); /* first, because it knows the file's name */
    return status;
}

void reel_gzip_close(reel_gzip *gzip) {
    if (!gzip)
        return;
    reel_sink_close(gzip->plain); /* first, because its thread may be compressing */
    stop(gzip);
    free(gzip);
}
