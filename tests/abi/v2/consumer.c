/* A program of the second release: captures, descriptors, totals, Arrow, and appending. */
#include <fcntl.h>
#include <stackreel/arrow.h>
#include <stackreel/totals.h>
#include <stackreel/writer.h>
#include <stdio.h>

static reel_status append_capture(const char *host, int64_t samples, reel_error *error) {
    reel_info info = {.size = sizeof info,
                      .name = host,
                      .properties = (reel_pair[]){{"host", host}, {NULL, NULL}}};
    reel_writer_options options = {
        .size = sizeof options, .info = &info, .flags = REEL_WRITE_APPEND};
    reel_writer *writer = reel_writer_open("v2.reel", &options, error);
    if (!writer)
        return error->code;
    reel_site sites[] = {{.name = {"leaf", 4}}, {.name = {"root", 4}}};
    reel_sample sample = {.size = sizeof sample, .values = &samples};
    if (reel_writer_add_named(writer, &sample, sites, 2, 5, 6, error) == REEL_OK)
        return reel_writer_close(writer, NULL, error);
    reel_writer_abandon(writer);
    return error->code;
}

static reel_status print_batch(void *self, const reel_tables *tables, const reel_batch *batch,
                               reel_error *error) {
    (void)self;
    const reel_stack *stacks = reel_table_entries(tables, REEL_TABLE_STACKS);
    for (size_t row = 0; row < batch->count; row++) {
        if (batch->stacks[row] >= reel_table_size(tables, REEL_TABLE_STACKS))
            return reel_set_error(error, REEL_ERROR_COLLECTOR, "an unknown stack");
        printf("capture %d is %s: %d at depth %d\n", (int)batch->capture, batch->capture_info->name,
               (int)batch->capture_values[0][row], (int)stacks[batch->stacks[row]].depth);
    }
    return REEL_OK;
}

static reel_status replay_descriptor(reel_error *error) {
    reel_collector printer = {.size = sizeof printer, .samples = print_batch};
    reel_reader_options options = {.size = sizeof options, .flags = REEL_READ_ALL_CAPTURES};
    reel_reader *reader = reel_reader_open_fd(open("v2.reel", O_RDONLY), &options, error);
    reel_status status = reader ? reel_replay(reader, &printer, error) : error->code;
    reel_reader_close(reader);
    return status;
}

static reel_status render(void *user, const reel_totals *totals, reel_sink *out,
                          reel_error *error) {
    (void)user, (void)out, (void)error;
    printf("%s has %d in %d capture\n", totals->functions[0].name.data,
           (int)totals->functions[0].self, (int)totals->info->capture_count);
    return REEL_OK;
}

static reel_status ask(reel_error *error) {
    reel_totals_report report = {.size = sizeof report, .render = render};
    reel_format format = {
        .size = sizeof format, .name = "own", .create = reel_totals_create, .data = &report};
    reel_job job = {.size = sizeof job,
                    .inputs = (const char *[]){"v2.reel", NULL},
                    .filters = (reel_pair[]){{"where", "host=b"}, {NULL, NULL}}};
    struct ArrowArrayStream stream;
    struct ArrowArray rows;
    if (reel_arrow_open(&job, NULL, &stream, error) != REEL_OK)
        return error->code;
    if (stream.get_next(&stream, &rows) == 0 && rows.release) {
        printf("%d row\n", (int)rows.length);
        rows.release(&rows);
    }
    stream.release(&stream);
    job.outputs = (reel_output[]){{"v2.txt", "own"}, {NULL, NULL}};
    job.formats = (const reel_format *[]){&format, NULL};
    return reel_run(&job, NULL, error);
}

int main(void) {
    reel_error error;
    if (append_capture("a", 1, &error) == REEL_OK && append_capture("b", 1, &error) == REEL_OK &&
        replay_descriptor(&error) == REEL_OK && ask(&error) == REEL_OK)
        return 0;
    (void)fprintf(stderr, "%s\n", error.message);
    return 1;
}
