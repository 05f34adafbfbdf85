/* Where output goes: a file that appears whole or not at all, a descriptor, or a callback. */
#ifndef REEL_SINK_H
#define REEL_SINK_H

#include "format/io/buffer.h"

/* See behind.h. By pointer, so that a program which only writes archives needs no threads. */
typedef struct {
    /* Takes the buffer's first bytes and leaves the rest. False if it cannot. */
    bool (*hand_over)(reel_sink *sink, size_t length);
    /* Waits until all that was handed over is written. */
    void (*stop)(reel_sink *sink);
} reel_sink_helper;

struct reel_sink {
    reel_buffer buffer; /* append here; first, so that draining finds the sink */
    char *name;         /* for messages */
    uint64_t written;   /* bytes passed on so far */
    int failure;        /* errno of the first failed write */
    int fd;
    bool owns_fd;
    reel_write_fn write;
    void *user;
    char *destination; /* the file's path once it is published; NULL if it needs none */
    char *temporary;   /* its name until then, where the system cannot leave it nameless */
    bool is_published, was_synced;
    const reel_sink_helper *helper; /* optional */
    struct reel_behind *behind;     /* while it is at work */
};

/* The file stays out of sight until it is published. Symbolic links are followed; a device or
 * FIFO is written in place; "-" is standard output. */
reel_sink *reel_sink_open(const char *path, reel_error *error);
/* The descriptor stays the caller's. */
reel_sink *reel_sink_open_fd(int fd, const char *name, reel_error *error);
reel_sink *reel_sink_open_callback(reel_write_fn write, void *user, reel_error *error);
/* For data that must wait and could outgrow memory. Its first write makes a nameless file in
 * $TMPDIR. */
reel_sink *reel_sink_open_spool(reel_error *error);
/* Makes the file of a new spool at once, for one that another process is to write. */
reel_status reel_spool_create_file(reel_sink *spool, reel_error *error);

/* Reports a failure that has already happened, without writing. */
reel_status reel_sink_check(const reel_sink *sink, reel_error *error);
reel_status reel_sink_flush(reel_sink *sink, reel_error *error);
/* Flushes, and waits for the disk where there is one. */
reel_status reel_sink_sync(reel_sink *sink, reel_error *error);
/* Flushes and gives the file its name. Writing may go on, and the file then grows in place. */
reel_status reel_sink_publish(reel_sink *sink, reel_error *error);

static inline uint64_t reel_sink_position(const reel_sink *sink) {
    return sink->written + sink->buffer.length;
}

/* Appends a range of a spool's bytes to `out`. */
reel_status reel_spool_copy(reel_sink *spool, uint64_t offset, uint64_t length, reel_buffer *out,
                            reel_error *error);

/* Moves all of a spool's bytes to `out`, and leaves it empty for more. */
reel_status reel_spool_move(reel_sink *spool, reel_buffer *out, reel_error *error);

/* Drops whatever was not flushed, and the file too if it was not published. NULL is ignored. */
void reel_sink_close(reel_sink *sink);

#endif
