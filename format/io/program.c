#include "format/io/program.h"

#include <errno.h>

#include "format/io/sink.h"
#include "format/system/child.h"
#include "format/system/reading.h"

enum {
    READ_BYTES = 1 << 16,
    WAIT_MILLISECONDS = 100
};

static reel_status run(reel_child *child, const char *const *words, reel_sink *complaints,
                       reel_error *error) {
    REEL_TRY(reel_spool_create_file(complaints, error));
    int failure = reel_child_start(child, words, complaints->fd);
    if (failure == ENOENT)
        return reel_fail(error, REEL_ERROR_UNSUPPORTED, "%s is not installed", *words);
    return failure ? reel_fail_errno(error, failure, "cannot run %s", *words) : REEL_OK;
}

static reel_status read_all(reel_child *child, const char *name, reel_buffer *out,
                            uint64_t max_memory, reel_error *error) {
    for (reel_received got = REEL_RECEIVED_NOTHING; got != REEL_RECEIVED_END;) {
        REEL_TRY(reel_check_memory(out->length, max_memory, error));
        if (!reel_buffer_room(out, READ_BYTES))
            return reel_fail_memory(error);
        got = reel_receive(child->output, out, WAIT_MILLISECONDS);
        if (got == REEL_RECEIVED_ERROR)
            return reel_fail_errno(error, errno, "cannot read from %s", name);
    }
    return reel_child_wait(child) ? REEL_OK
                                  : reel_fail(error, REEL_ERROR_UNSUPPORTED, "%s failed", name);
}

reel_status reel_run_program(const char *const *words, reel_buffer *out, uint64_t max_memory,
                             reel_error *error) {
    reel_sink *complaints = reel_sink_open_spool(error);
    if (!complaints)
        return error->code;
    reel_child child = {.output = -1};
    reel_status status = run(&child, words, complaints, error);
    if (status == REEL_OK)
        status = read_all(&child, *words, out, max_memory, error);
    reel_child_stop(&child);
    reel_sink_close(complaints);
    return status;
}
