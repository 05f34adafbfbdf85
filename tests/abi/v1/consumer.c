/* A program of the first release: writes a profile, reads it back, and runs a job on it. */
#include <stackreel/convert.h>
#include <stackreel/writer.h>
#include <stdio.h>

static reel_status write_profile(const char *path, reel_error *error) {
    reel_info info = {.size = sizeof info, .producer = "v1", .interval_ns = 1000};
    reel_writer_options options = {.size = sizeof options, .info = &info, .level = REEL_LEVEL_FAST};
    reel_writer *writer = reel_writer_open(path, &options, error);
    if (!writer)
        return error->code;
    reel_site sites[] = {{.name = {"leaf", 4}, .line = 7}, {.name = {"root", 4}}};
    for (int64_t time = 0; time < 3; time++) {
        reel_sample sample = {.size = sizeof sample, .time_ns = time * 1000};
        (void)reel_writer_add_named(writer, &sample, sites, 2, 5, 6, error);
    }
    return reel_writer_close(writer, NULL, error);
}

static reel_status print_rows(void *self, const reel_tables *tables, const reel_batch *batch,
                              reel_error *error) {
    (void)self, (void)error;
    for (size_t row = 0; row < batch->count; row++) {
        uint32_t stack = batch->stacks[row];
        reel_site site;
        if (reel_walk(tables, &stack, &site))
            printf("%s:%d tid %d at %d\n", site.name.data, (int)site.line,
                   (int)reel_thread_at(tables, batch->threads[row])->tid, (int)batch->times[row]);
    }
    return REEL_OK;
}

int main(void) {
    reel_error error;
    reel_collector printer = {.size = sizeof printer, .samples = print_rows};
    reel_reader_options options = {.size = sizeof options, .flags = REEL_READ_STRICT};
    reel_outcome outcome = {.size = sizeof outcome};
    reel_job job = {.size = sizeof job,
                    .inputs = (const char *[]){"v1.reel", NULL},
                    .reader = &options,
                    .filters = (reel_pair[]){{"from", "2us"}, {NULL, NULL}},
                    .outputs = (reel_output[]){{"v1.txt", "total"}, {NULL, NULL}},
                    .collectors = (const reel_collector *[]){&printer, NULL},
                    .plugins = (const char *[]){"plugin.so", NULL}};
    if (write_profile("v1.reel", &error) != REEL_OK ||
        reel_run(&job, &outcome, &error) != REEL_OK) {
        (void)fprintf(stderr, "%s\n", error.message);
        return 1;
    }
    printf("kept %d of %d\n", (int)outcome.kept_samples, (int)outcome.samples);
    return 0;
}
