/* A window that slides over an input's bytes, be they mapped, piped or decoded from another
 * input. Memory follows the window, not the input's length. */
#ifndef REEL_INPUT_H
#define REEL_INPUT_H

#include <stackreel/reader.h>

#include "format/io/buffer.h"

typedef struct reel_input reel_input;

/* Makes one input's bytes out of another's. */
typedef struct {
    /* Consumes from input->inner's window and appends to `out`, which has room. It may do neither
     * only for want of input. Once `inner` has ended, it sets input->ended or fails. */
    reel_status (*decode)(reel_input *input, reel_buffer *out, reel_error *error);
    void (*destroy)(void *state);
    /* In place of `decode`, for one that has the bytes in memory of its own: moves the window. */
    reel_status (*lengthen)(reel_input *input, reel_error *error);
} reel_decoder;

struct reel_input {
    const uint8_t *data; /* the window: bytes read and not yet consumed */
    size_t length;
    uint64_t offset;    /* of data[0] in this input */
    bool ended;         /* nothing follows the window */
    bool stalled;       /* the last reel_input_more gave up waiting */
    bool is_stream;     /* the bytes come from a pipe */
    uint64_t file_size; /* of a regular file that is read without a mapping; else 0 */

    uint64_t restored; /* bytes that differ from a damaged archive's, thanks to its recovery data */
    uint64_t first_offset; /* of the bytes that are still in memory before the window */

    const char *path; /* borrowed; set only where the window is a named file's own bytes */

    /* Asked before each read of a pipe; false cancels. Optional. */
    bool (*keep_waiting)(void *context);
    void *context;
    bool ends_on_stop; /* for the reader: the source then counts as ended */

    reel_input *inner; /* owned */
    const reel_decoder *decoder;
    void *state;

    reel_error damage; /* once the decoder has found some, it is not asked again */

    int fd;
    reel_read_fn read; /* in place of `fd` */
    void *user;
    const reel_file_store *store; /* in place of `fd`, for the file `stored_path` */
    const char *stored_path;
    /* Set by its reader: a store may fetch this far at once. Past it, requests start small after a
     * seek, and double. */
    uint64_t reads_until;
    uint64_t request_bytes;
    reel_buffer buffer;
    void *mapping; /* owned */
    size_t mapping_length;
    const uint8_t *resident; /* mapped pages before this were given back; NULL if not mapped */
};

/* All of these return NULL on failure. The first two follow REEL_READ_UNMAPPED and
 * REEL_READ_SALVAGE. "-" is standard input. */
reel_input *reel_input_open(const char *path, uint64_t reader_flags, reel_error *error);
/* Takes over `fd`, even on failure. */
reel_input *reel_input_open_fd(int fd, uint64_t reader_flags, reel_error *error);
/* `path` is borrowed. */
reel_input *reel_input_open_stored(const reel_file_store *store, const char *path, uint64_t length,
                                   reel_error *error);
reel_input *reel_input_open_callback(reel_read_fn read, void *user, reel_error *error);
reel_input *reel_input_open_memory(const void *bytes, size_t length, reel_error *error);
/* A part of the window of an input that has ended. It must be closed first. */
reel_input *reel_input_open_range(const reel_input *whole, size_t start, size_t length,
                                  reel_error *error);
void reel_input_close(reel_input *input);

/* Replaces `*input` with its decoded form. Takes over `state`, even on failure. */
reel_status reel_input_decode(reel_input **input, const reel_decoder *decoder, void *state,
                              reel_error *error);

/* For decoders. The first appends to `out` what would have lengthened the window. The second moves
 * the window to the start of input->buffer, with room after it. */
reel_status reel_input_decode_into(reel_input *input, reel_buffer *out, reel_error *error);
reel_status reel_input_make_room(reel_input *input, size_t length, reel_error *error);

/* These four may move the window's bytes. */
/* Lengthens the window, unless the input ends or a pipe stays silent for a tenth of a second. */
reel_status reel_input_more(reel_input *input, reel_error *error);
/* Waits until the window has `wanted` bytes or the input ends. */
reel_status reel_input_fill(reel_input *input, size_t wanted, reel_error *error);
/* The same, but damage only ends the wait. It is reported when the reading gets there. */
reel_status reel_input_look_ahead(reel_input *input, size_t wanted, reel_error *error);
/* Puts all the rest in the window, through a temporary file if it is not mapped. A decoded input
 * that passes `max_decoded` bytes is refused, as a decompression bomb. */
reel_status reel_input_whole(reel_input *input, uint64_t max_decoded, reel_error *error);

/* Whether the two functions after this one work: all its bytes are in memory, or in a file. */
static inline bool reel_input_can_seek(const reel_input *input) {
    return input->file_size || input->ended;
}

static inline uint64_t reel_input_size(const reel_input *input) {
    return input->file_size ? input->file_size : input->offset + input->length;
}

/* Moves the window to an offset up to the size. What a pipe or a decoder gave and is gone, such as
 * a byte order mark, is passed over. */
reel_status reel_input_seek(reel_input *input, uint64_t offset, reel_error *error);

/* Tells a file from one that has taken its place, and not from itself after it has grown. */
typedef struct {
    uint64_t length, hash; /* the hash is of both ends of that many bytes */
} reel_input_stamp;

/* For a file that has just been opened: the stamp of up to `length` of its first bytes. */
reel_input_stamp reel_stamp_input(const reel_input *input, uint64_t length);

/* The bytes of an input that has ended, from an offset on, for as long as it is open. NULL unless
 * they are all still at hand, or when memory runs out. */
reel_input *reel_input_view(const reel_input *input, uint64_t offset);
/* The same as a copy, unless they are mapped or more than `most`. */
reel_input *reel_input_copy(const reel_input *input, uint64_t offset, uint64_t most);

/* Gives back the mapped pages that lie before the window. */
void reel_input_release(reel_input *input);

static inline void reel_input_consume(reel_input *input, size_t length) {
    input->data += length;
    input->length -= length;
    input->offset += length;
    if (input->resident && input->data - input->resident > 1 << 21)
        reel_input_release(input);
}

static inline reel_string reel_input_text(const reel_input *input) {
    return (reel_string){(const char *)input->data, input->length};
}

/* The file or pipe underneath any decoders. */
static inline const reel_input *reel_input_raw(const reel_input *input) {
    while (input->inner)
        input = input->inner;
    return input;
}

#endif
