/* Writing a profile, first by names and then by ids. */
#include <stackreel/writer.h>
#include <stdio.h>

static reel_status by_names(reel_writer *writer, int64_t time_ns, reel_error *error) {
    reel_site innermost_first[] = {{.name = {"parse", 5}, .line = 12}, {.name = {"main", 4}}};
    reel_sample sample = {.size = sizeof sample, .time_ns = time_ns};
    return reel_writer_add_named(writer, &sample, innermost_first, 2, 70, 71, error);
}

typedef struct {
    uint32_t stack, thread;
} id_cache;

static reel_status by_ids(reel_writer *writer, id_cache *ids, int64_t time_ns, reel_error *error) {
    if (reel_writer_recycle(writer) || !ids->stack) {
        reel_function function = {.name = reel_writer_string(writer, (reel_string){"main", 4})};
        reel_frame frame = {.function = reel_writer_function(writer, &function)};
        ids->stack = reel_writer_stack(writer, 0, reel_writer_frame(writer, &frame));
        ids->thread =
            reel_writer_thread(writer, &(reel_thread){.tid = 72, .flags = REEL_THREAD_HAS_TID});
    }
    reel_sample sample = {
        .size = sizeof sample, .time_ns = time_ns, .stack = ids->stack, .thread = ids->thread};
    return reel_writer_add(writer, &sample, error);
}

int main(void) {
    reel_error error;
    id_cache ids = {0};
    reel_writer *writer = reel_writer_open("run.reel", NULL, &error);
    bool fine = writer && by_names(writer, 1000, &error) == REEL_OK &&
                by_ids(writer, &ids, 2000, &error) == REEL_OK;
    if (reel_writer_close(writer, NULL, &error) == REEL_OK && fine)
        return 0;
    (void)fprintf(stderr, "%s\n", error.message);
    return 1;
}
