#include "reader/input/input.h"

#include <errno.h>
#include <stdlib.h>

#include "format/archive/recovery.h"
#include "format/base/index.h"
#include "format/io/sink.h"
#include "format/system/reading.h"
#include "format/system/writing.h"

enum {
    READ_BYTES = 1 << 17,
    SMALL_FILE_BYTES = 1 << 16,
    KEPT_BYTES = 1 << 18, /* before the window, where a line that was just taken still lies */
    STAMP_BYTES = 4096,
    LEAST_REQUEST_BYTES = 4096,
    STALL_MILLISECONDS = 100
};

reel_input *reel_input_open_memory(const void *bytes, size_t length, reel_error *error) {
    reel_input *input = malloc(sizeof *input);
    if (!input) {
        (void)reel_fail_memory(error);
        return NULL;
    }
    *input = (reel_input){.data = length ? bytes : "", .length = length, .ended = true, .fd = -1};
    return input;
}

reel_input *reel_input_open_range(const reel_input *whole, size_t start, size_t length,
                                  reel_error *error) {
    reel_input *input = reel_input_open_memory(whole->data + start, length, error);
    if (input) {
        input->offset = input->first_offset = whole->offset + start;
        input->restored = whole->restored;
        input->resident = whole->resident && length ? input->data : NULL;
    }
    return input;
}

static bool map(reel_input *input, int fd, uint64_t length) {
    void *mapping = reel_map_file(fd, length);
    if (!mapping)
        return false;
    input->data = input->resident = input->mapping = mapping;
    input->length = input->mapping_length = (size_t)length;
    return true;
}

/* Undoing a mapping interrupts every thread, which costs more than copying a small file. */
static bool load(reel_input *input, int fd, uint64_t length) {
    if (!length || length > SMALL_FILE_BYTES)
        return map(input, fd, length);
    char *bytes = malloc((size_t)length);
    if (!bytes || reel_read_start(fd, bytes, (size_t)length) != length) {
        free(bytes);
        return false;
    }
    input->data = (const uint8_t *)bytes;
    input->length = (size_t)length;
    input->buffer =
        (reel_buffer){.data = bytes, .length = input->length, .capacity = input->length};
    return true;
}

/* Loads a copy of the file, if it is an archive in which some bytes could be restored. */
static reel_status load_repaired(reel_input *input, int fd, uint64_t length, reel_error *error) {
    void *file = length ? reel_map_file(fd, length) : NULL;
    if (!file)
        return REEL_OK;
    reel_status status =
        reel_archive_repair(file, (size_t)length, &input->buffer, &input->restored, error);
    reel_unmap_file(file, (size_t)length);
    if (status == REEL_OK && input->restored) {
        input->data = (const uint8_t *)input->buffer.data;
        input->length = input->buffer.length;
    } else {
        free(input->buffer.data);
        input->buffer = (reel_buffer){0};
    }
    return status;
}

reel_input *reel_input_open_fd(int fd, uint64_t reader_flags, reel_error *error) {
    reel_input *input = reel_input_open_memory(NULL, 0, error);
    uint64_t length = 0;
    bool is_file = reel_is_regular_descriptor(fd, &length);
    if (input && reader_flags & REEL_READ_SALVAGE &&
        load_repaired(input, fd, length, error) != REEL_OK) {
        reel_input_close(input);
        input = NULL;
    }
    if (!input || input->restored ||
        (!(reader_flags & REEL_READ_UNMAPPED) && load(input, fd, length))) {
        reel_close_descriptor(fd);
        return input;
    }
    input->fd = fd;
    input->ended = false;
    input->is_stream = !is_file;
    input->file_size = is_file ? length : 0;
    return input;
}

reel_input *reel_input_open(const char *path, uint64_t reader_flags, reel_error *error) {
    int fd = reel_open_for_reading(path);
    if (fd < 0) {
        (void)reel_fail_errno(error, errno, "cannot open");
        return NULL;
    }
    reel_input *input = reel_input_open_fd(fd, reader_flags, error);
    if (input && !input->is_stream && strcmp(path, "-") != 0)
        input->path = path;
    return input;
}

reel_input *reel_input_open_callback(reel_read_fn read, void *user, reel_error *error) {
    reel_input *input = reel_input_open_memory(NULL, 0, error);
    if (input) {
        input->read = read;
        input->user = user;
        input->ended = false;
        input->is_stream = true;
    }
    return input;
}

reel_input *reel_input_open_stored(const reel_file_store *store, const char *path, uint64_t length,
                                   reel_error *error) {
    reel_input *input = reel_input_open_memory(NULL, 0, error);
    if (input && length) {
        input->store = store;
        input->stored_path = path;
        input->file_size = length;
        input->ended = false;
    }
    return input;
}

reel_status reel_input_seek(reel_input *input, uint64_t offset, reel_error *error) {
    if (input->file_size) {
        input->length = 0;
        input->offset = offset;
        input->ended = false;
        input->request_bytes = 0;
        return input->store || reel_seek_descriptor(input->fd, offset)
                   ? REEL_OK
                   : reel_fail_errno(error, errno, "cannot read");
    }
    uint64_t size = reel_input_size(input);
    if (offset > size)
        return reel_fail(error, REEL_ERROR_DAMAGED, "the file was cut while it was being read");
    offset = offset > input->first_offset ? offset : input->first_offset;
    input->data = input->data - input->offset + offset;
    input->length = (size_t)(size - offset);
    input->offset = offset;
    input->resident = input->resident ? input->data : NULL;
    return REEL_OK;
}

reel_input_stamp reel_stamp_input(const reel_input *input, uint64_t length) {
    char read[STAMP_BYTES];
    uint64_t size = reel_input_size(input);
    reel_input_stamp stamp = {size < length ? size : length, 0};
    size_t count = stamp.length < sizeof read ? (size_t)stamp.length : sizeof read;
    const uint64_t offsets[] = {0, stamp.length - count};
    /* A store sees to it that its files stay the same. */
    for (size_t i = 0; i < REEL_COUNT(offsets) && !input->store; i++) {
        if (!input->file_size)
            stamp.hash = reel_hash_bytes(input->data + offsets[i], count, stamp.hash);
        else if (reel_read_at(input->fd, read, count, offsets[i]))
            stamp.hash = reel_hash_bytes(read, count, stamp.hash);
    }
    return stamp;
}

reel_input *reel_input_view(const reel_input *input, uint64_t offset) {
    size_t length = (size_t)(reel_input_size(input) - offset);
    if (!input->ended || input->file_size || input->damage.code != REEL_OK || !length ||
        offset < input->first_offset || (input->decoder && input->decoder->lengthen))
        return NULL;
    reel_input *view = reel_input_open_memory(input->data + input->length - length, length, NULL);
    if (view) {
        view->offset = view->first_offset = offset;
        view->path = input->path;
    }
    return view;
}

reel_input *reel_input_copy(const reel_input *input, uint64_t offset, uint64_t most) {
    reel_input *copy = input->mapping ? NULL : reel_input_view(input, offset);
    char *bytes = copy && copy->length <= most ? malloc(copy->length) : NULL;
    if (!bytes) {
        free(copy);
        return NULL;
    }
    copy->data = memcpy(bytes, copy->data, copy->length);
    copy->buffer = (reel_buffer){.data = bytes, .length = copy->length, .capacity = copy->length};
    return copy;
}

void reel_input_close(reel_input *input) {
    while (input) {
        reel_input *inner = input->inner;
        if (input->decoder)
            input->decoder->destroy(input->state);
        if (input->mapping)
            reel_unmap_file(input->mapping, input->mapping_length);
        reel_close_descriptor(input->fd);
        free(input->buffer.data);
        free(input);
        input = inner;
    }
}

reel_status reel_input_decode(reel_input **input, const reel_decoder *decoder, void *state,
                              reel_error *error) {
    reel_input *outer = reel_input_open_memory(NULL, 0, error);
    if (!outer) {
        decoder->destroy(state);
        return REEL_ERROR_MEMORY;
    }
    outer->ended = false;
    outer->is_stream = (*input)->is_stream;
    outer->inner = *input;
    outer->decoder = decoder;
    outer->state = state;
    *input = outer;
    return REEL_OK;
}

void reel_input_release(reel_input *input) {
    input->resident = reel_release_pages(input->resident, input->data - KEPT_BYTES);
}

static reel_received receive_from_callback(const reel_input *input, reel_buffer *out) {
    size_t room = out->capacity - out->length;
    size_t length = room;
    int failure = input->read(input->user, out->data + out->length, &length);
    errno = failure ? failure : EINVAL;
    if (failure == EAGAIN || failure == EINTR)
        return REEL_RECEIVED_NOTHING;
    if (failure || length > room)
        return REEL_RECEIVED_ERROR;
    out->length += length;
    return length ? REEL_RECEIVED_BYTES : REEL_RECEIVED_END;
}

static reel_status read_stored(reel_input *input, reel_buffer *out, reel_error *error) {
    uint64_t offset = input->offset + out->length;
    uint64_t until = input->reads_until;
    if (until <= offset) {
        until = offset + LEAST_REQUEST_BYTES + input->request_bytes;
        input->request_bytes = input->request_bytes < input->file_size
                                   ? 2 * input->request_bytes + LEAST_REQUEST_BYTES
                                   : input->request_bytes;
    }
    until = until < input->file_size ? until : input->file_size;
    input->ended = offset >= until;
    if (input->ended)
        return REEL_OK;
    size_t length = out->capacity - out->length;
    length = until - offset < length ? (size_t)(until - offset) : length;
    reel_error cause = {0};
    reel_status status = input->store->read(input->store->self, input->stored_path, offset,
                                            out->data + out->length, length, until, &cause);
    if (status != REEL_OK) {
        /* Damage could be salvaged, and a failed request must never pass for it. */
        status = reel_fail(error, status == REEL_ERROR_CANCELLED ? status : REEL_ERROR_IO, "%s",
                           cause.message);
        if (error)
            error->system_errno = cause.system_errno;
        return status;
    }
    out->length += length;
    input->ended = offset + length == input->file_size;
    return REEL_OK;
}

static reel_status read_more(reel_input *input, reel_buffer *out, reel_error *error) {
    if (input->keep_waiting && !input->keep_waiting(input->context))
        return reel_fail(error, REEL_ERROR_CANCELLED, "cancelled");
    if (input->store)
        return read_stored(input, out, error);
    reel_received got =
        input->read ? receive_from_callback(input, out)
                    : reel_receive(input->fd, out, input->is_stream ? STALL_MILLISECONDS : 0);
    if (got == REEL_RECEIVED_ERROR)
        return reel_fail_errno(error, errno, "cannot read");
    input->ended = got == REEL_RECEIVED_END;
    input->stalled = got == REEL_RECEIVED_NOTHING;
    return REEL_OK;
}

static reel_status decode_step(reel_input *input, reel_buffer *out, reel_error *error) {
    reel_status status = input->damage.code;
    if (status == REEL_OK)
        status = input->decoder->decode(input, out, &input->damage);
    if (status != REEL_OK && error)
        *error = input->damage;
    return status;
}

reel_status reel_input_make_room(reel_input *input, size_t length, reel_error *error) {
    reel_buffer *buffer = &input->buffer;
    /* A window that lies in the buffer fits it, so growing here frees nothing that is in use. */
    if (input->length > buffer->capacity &&
        !reel_array_reserve(&buffer->data, &buffer->capacity, input->length, 1))
        return reel_fail_memory(error);
    if (input->length && input->data != (const uint8_t *)buffer->data)
        memmove(buffer->data, input->data, input->length);
    buffer->length = input->length;
    input->first_offset = input->offset;
    bool fits = !length || reel_buffer_room(buffer, length);
    if (buffer->data)
        input->data = (const uint8_t *)buffer->data;
    return fits ? REEL_OK : reel_fail_memory(error);
}

/* It recurses through reel_input_more once for each decoder, and those are few. */
// NOLINTBEGIN(misc-no-recursion)
reel_status reel_input_decode_into(reel_input *input, reel_buffer *out, reel_error *error) {
    for (size_t length = out->length; out->length == length && !input->ended && !input->stalled;) {
        uint64_t consumed = input->inner->offset;
        REEL_TRY(decode_step(input, out, error));
        if (out->length == length && input->inner->offset == consumed) {
            REEL_TRY(reel_input_more(input->inner, error));
            input->stalled = input->inner->stalled;
        }
    }
    return REEL_OK;
}

reel_status reel_input_more(reel_input *input, reel_error *error) {
    reel_buffer *buffer = &input->buffer;
    input->stalled = false;
    if (input->ended)
        return REEL_OK;
    if (input->decoder && input->decoder->lengthen)
        return input->decoder->lengthen(input, error);
    REEL_TRY(reel_input_make_room(input, READ_BYTES, error));
    reel_status status =
        (input->decoder ? reel_input_decode_into : read_more)(input, buffer, error);
    input->data = (const uint8_t *)buffer->data;
    input->length = buffer->length;
    return status;
}
// NOLINTEND(misc-no-recursion)

reel_status reel_input_fill(reel_input *input, size_t wanted, reel_error *error) {
    while (input->length < wanted && !input->ended)
        REEL_TRY(reel_input_more(input, error));
    return REEL_OK;
}

reel_status reel_input_look_ahead(reel_input *input, size_t wanted, reel_error *error) {
    reel_status status = reel_input_fill(input, wanted, error);
    return status == REEL_ERROR_DAMAGED && input->length ? REEL_OK : status;
}

static reel_status spool_rest(reel_input *input, reel_sink *spool, uint64_t max_decoded,
                              reel_error *error) {
    uint64_t start = input->offset;
    for (;;) {
        reel_put(&spool->buffer, input->data, input->length);
        input->offset += input->length;
        input->length = 0;
        REEL_TRY(reel_sink_check(spool, error));
        if (input->decoder)
            REEL_TRY(reel_check_memory(reel_sink_position(spool), max_decoded, error));
        if (input->ended)
            break;
        REEL_TRY(reel_input_more(input, error));
    }
    REEL_TRY(reel_sink_flush(spool, error));
    input->file_size = 0;
    input->first_offset = input->offset = start;
    if (spool->written && !map(input, spool->fd, spool->written))
        return reel_fail_errno(error, errno, "cannot map the input");
    return REEL_OK;
}

reel_status reel_input_whole(reel_input *input, uint64_t max_decoded, reel_error *error) {
    REEL_TRY(reel_input_fill(input, (size_t)8 * READ_BYTES, error));
    if (input->ended)
        return REEL_OK;
    reel_error reason = {0};
    reel_sink *spool = reel_sink_open_spool(&reason);
    reel_status status = spool ? spool_rest(input, spool, max_decoded, &reason) : reason.code;
    reel_sink_close(spool);
    if (error && status != REEL_OK)
        *error = reason;
    return status;
}
