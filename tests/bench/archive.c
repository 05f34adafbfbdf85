/* The parts of bench_archive.py that need the library. Each command prints one number. */
#include <stackreel/reader.h>
#include <stackreel/writer.h>
#include <stdio.h>
#include <time.h>

#include "format/model/metadata.h"
#include "format/model/remap.h"

#define SECOND_NS INT64_C(1000000000)

enum {
    ROUNDS = 7,
    MAX_SITES = 4096
};

/* A whole capture, with its samples in the order in which they were taken. */
typedef struct {
    reel_metadata metadata;
    reel_tables tables;
    reel_remap remap;
    REEL_ARRAY(reel_sample) samples;
} capture;

static reel_error error;

static void require(bool succeeded) {
    if (succeeded)
        return;
    (void)fprintf(stderr, "failed: %s\n", error.message);
    exit(1);
}

static double now_ns(void) {
    struct timespec now;
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static int by_time(const void *a, const void *b) {
    return REEL_ORDER(((const reel_sample *)a)->time_ns, ((const reel_sample *)b)->time_ns);
}

static reel_status keep_samples(void *self, const reel_tables *tables, const reel_batch *batch,
                                reel_error *failure) {
    capture *loaded = self;
    REEL_TRY(reel_remap_attach(&loaded->remap, tables, failure));
    for (size_t row = 0; row < batch->count; row++) {
        reel_sample sample = {.size = sizeof sample,
                              .time_ns = batch->times[row],
                              .stack = reel_remap_stack(&loaded->remap, batch->stacks[row]),
                              .thread = reel_remap_thread(&loaded->remap, batch->threads[row]),
                              .state = batch->states[row]};
        require(REEL_PUSH(loaded->samples, sample));
    }
    return REEL_OK;
}

static const capture *load(const char *path) {
    static capture loaded = {.remap.to = &loaded.tables};
    reel_reader_options never_retiring = {sizeof never_retiring, .table_bytes = UINT32_MAX};
    reel_reader *reader = reel_reader_open(path, &never_retiring, &error);
    reel_collector keeper = {.size = sizeof keeper, .self = &loaded, .samples = keep_samples};
    require(reader && !reel_tables_reset(&loaded.tables, &error) &&
            !reel_replay(reader, &keeper, &error) &&
            !reel_metadata_copy(&loaded.metadata, reel_reader_info(reader), &error) &&
            loaded.samples.count);
    reel_reader_close(reader);
    qsort(loaded.samples.items, loaded.samples.count, sizeof(reel_sample), by_time);
    return &loaded;
}

/* Opens a writer in which the capture's ids hold, because its entries are added in their order. */
static reel_writer *open_with_ids(const capture *loaded, const char *path, uint32_t level,
                                  uint64_t flags) {
    const reel_tables *tables = &loaded->tables;
    reel_writer_options options = {sizeof options, &loaded->metadata.info, .level = level,
                                   .flags = flags};
    reel_writer *writer = reel_writer_open(path, &options, &error);
    require(writer);
    for (uint32_t id = 1; id < tables->strings.count; id++)
        require(reel_writer_string(writer, reel_string_at(tables, id)) == id);
    for (uint32_t id = 1; id < tables->functions.count; id++)
        require(reel_writer_function(writer, reel_function_at(tables, id)) == id);
    for (uint32_t id = 1; id < tables->frames.count; id++)
        require(reel_writer_frame(writer, reel_frame_at(tables, id)) == id);
    for (uint32_t id = 1; id < tables->threads.count; id++)
        require(reel_writer_thread(writer, reel_thread_at(tables, id)) == id);
    for (uint32_t id = 1; id < tables->stacks.count; id++) {
        const reel_stack *node = reel_node_at(tables, id);
        require(reel_writer_stack(writer, node->parent, node->frame) == id);
    }
    return writer;
}

/* Nanoseconds for a sample of a live writer, with its compression and closing. */
static double write_by_id(const capture *loaded) {
    reel_writer *writer = open_with_ids(loaded, "/dev/null", REEL_LEVEL_FAST, 0);
    double start = now_ns();
    for (size_t i = 0; i < loaded->samples.count; i++)
        require(!reel_writer_add(writer, &loaded->samples.items[i], &error));
    require(!reel_writer_close(writer, NULL, &error));
    return (now_ns() - start) / (double)loaded->samples.count;
}

/* The same by names. It includes walking each stack, as a profiler would. */
static double write_by_name(const capture *loaded) {
    static reel_site sites[MAX_SITES];
    reel_writer_options options = {sizeof options, &loaded->metadata.info,
                                   .level = REEL_LEVEL_FAST};
    reel_writer *writer = reel_writer_open("/dev/null", &options, &error);
    require(writer);
    double start = now_ns();
    for (size_t i = 0; i < loaded->samples.count; i++) {
        reel_sample sample = loaded->samples.items[i];
        size_t depth = 0;
        for (uint32_t stack = sample.stack;
             depth < MAX_SITES && reel_walk(&loaded->tables, &stack, &sites[depth]);)
            depth++;
        uint64_t tid = reel_thread_at(&loaded->tables, sample.thread)->tid;
        sample.thread = 0;
        require(!reel_writer_add_named(writer, &sample, sites, depth, 0, tid, &error));
    }
    require(!reel_writer_close(writer, NULL, &error));
    return (now_ns() - start) / (double)loaded->samples.count;
}

/* Repeats the capture until it spans `least_ns`, flushing every `flush_ns` of its own time. */
static double record_again(const capture *loaded, const char *path, int64_t least_ns,
                           int64_t flush_ns) {
    reel_writer *writer = open_with_ids(loaded, path, REEL_LEVEL_DEFAULT, REEL_WRITE_OFFLINE);
    const reel_sample *samples = loaded->samples.items;
    size_t count = loaded->samples.count;
    int64_t span = samples[count - 1].time_ns - samples[0].time_ns + 1000;
    int64_t flushed_at = samples[0].time_ns;
    uint64_t written = 0;
    for (int64_t shift = 0; shift < least_ns; shift += span, written += count) {
        for (size_t i = 0; i < count; i++) {
            reel_sample sample = samples[i];
            sample.time_ns += shift;
            if (sample.time_ns - flushed_at >= flush_ns) {
                require(!reel_writer_flush(writer, &error));
                flushed_at = sample.time_ns;
            }
            require(!reel_writer_add(writer, &sample, &error));
        }
    }
    require(!reel_writer_close(writer, NULL, &error));
    return (double)written;
}

/* No two samples have the same stack: each spells its number in base 32, at ever new addresses. */
static double churn(uint64_t samples, const char *path) {
    reel_writer *writer = reel_writer_open(path, NULL, &error);
    require(writer);
    for (uint64_t i = 0; i < samples; i++) {
        reel_sample sample = {.size = sizeof sample, .time_ns = (int64_t)i * 1000};
        (void)reel_writer_recycle(writer);
        for (int shift = 15; shift >= 0; shift -= 5) {
            reel_frame frame = {.address = shift == 15 ? i >> shift : i >> shift & 31,
                                .offset = (uint32_t)shift + 1};
            sample.stack =
                reel_writer_stack(writer, sample.stack, reel_writer_frame(writer, &frame));
        }
        require(!reel_writer_add(writer, &sample, &error));
    }
    require(!reel_writer_close(writer, NULL, &error));
    return (double)samples;
}

static reel_status add_counts(void *self, const reel_tables *tables, const reel_batch *batch,
                              reel_error *failure) {
    (void)tables, (void)failure;
    int64_t samples = 0;
    for (size_t row = 0; row < batch->count; row++)
        samples += batch->counts[row];
    *(int64_t *)self += samples;
    return REEL_OK;
}

/* Nanoseconds for a sample, from opening the file to closing it. */
static double count(const char *path) {
    int64_t samples = 0;
    reel_collector counter = {sizeof counter, &samples, REEL_COLUMN_STACKS, .samples = add_counts};
    double start = now_ns();
    reel_reader *reader = reel_reader_open(path, NULL, &error);
    require(reader && !reel_replay(reader, &counter, &error));
    reel_reader_close(reader);
    return (now_ns() - start) / (double)samples;
}

static double best_of_rounds(const char *command, const char *path) {
    const capture *loaded = strcmp(command, "count") == 0 ? NULL : load(path);
    double best = 1e18;
    for (int round = 0; round < ROUNDS; round++) {
        double ns = loaded ? write_by_id(loaded) : count(path);
        best = ns < best ? ns : best;
    }
    return best;
}

int main(int argc, char **argv) {
    const char *command = argc > 2 ? argv[1] : "";
    double result = 0;
    if (strcmp(command, "count") == 0 || strcmp(command, "ids") == 0)
        result = best_of_rounds(command, argv[2]);
    else if (strcmp(command, "names") == 0)
        result = write_by_name(load(argv[2]));
    else if (argc == 4 && strcmp(command, "flushed") == 0)
        result = record_again(load(argv[2]), argv[3], 1, SECOND_NS);
    else if (argc == 4 && strcmp(command, "hour") == 0)
        result = record_again(load(argv[2]), argv[3], 3600 * SECOND_NS, INT64_MAX);
    else if (argc == 4 && strcmp(command, "churn") == 0)
        result = churn(strtoull(argv[2], NULL, 10), argv[3]);
    else
        require(!reel_fail(&error, REEL_ERROR_ARGUMENT,
                           "usage: count|ids|names FILE, flushed|hour FILE OUT, churn N OUT"));
    return printf("%.2f\n", result) < 0;
}
