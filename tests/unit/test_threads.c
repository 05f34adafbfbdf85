/* Separate readers and writers at once. CI runs this under ThreadSanitizer too. */
#include <pthread.h>
#include <stackreel/convert.h>
#include <stackreel/writer.h>
#include <stdlib.h>
#include <unistd.h>

#include "format/io/behind.h"
#include "tests/support/drive.h"
#include "tests/support/testing.h"

enum {
    WORKERS = 4,
    SAMPLES = 100000,
    NAMES = 200
};

typedef struct {
    const reel_buffer *capture;
    reel_buffer archive;
    reel_error error;
} task;

/* Random enough to be large, so that reading it takes a second thread. */
static reel_buffer make_capture(void) {
    reel_buffer capture = {0};
    reel_writer_options options = {.size = sizeof options, .format = REEL_WRITE_TACHYON};
    reel_writer *writer = reel_writer_open_callback(write_to_buffer, &capture, &options, NULL);
    uint64_t seed = 1;
    for (int64_t i = 0; i < SAMPLES; i++) {
        char name = (char)random_below(&seed, NAMES);
        reel_sample sample = {.size = sizeof sample,
                              .time_ns = (i * 100 + (int64_t)random_below(&seed, 100)) * 1000};
        assert_ok(reel_writer_add_named(writer, &sample, &(reel_site){.name = {&name, 1}}, 1, 0, 1,
                                        &error));
    }
    assert_ok(reel_writer_close(writer, NULL, &error));
    assert_true(capture.length > 1 << 17);
    return capture;
}

static reel_status transcode(task *work, uint64_t threads) {
    reel_reader_options reading = {.size = sizeof reading, .threads = threads};
    reel_reader *reader =
        reel_reader_open_memory(work->capture->data, work->capture->length, &reading, &work->error);
    if (!reader)
        return work->error.code;
    reel_writer_options writing = {
        .size = sizeof writing, .info = reel_reader_info(reader), .flags = REEL_WRITE_OFFLINE};
    reel_writer *writer =
        reel_writer_open_callback(write_to_buffer, &work->archive, &writing, &work->error);
    reel_status status = writer ? reel_replay(reader, reel_writer_collector(writer), &work->error)
                                : work->error.code;
    reel_status closed = reel_writer_close(writer, NULL, &work->error);
    reel_reader_close(reader);
    return status != REEL_OK ? status : closed;
}

static void *work_on(void *context) {
    task *work = context;
    reel_output outputs[] = {
        {"/dev/null", "flamegraph"}, {"/dev/null", "gecko"}, {"/dev/null", "top"}, {0}};
    reel_job job = {.size = sizeof job,
                    .inputs = (const char *[]){TEST_DATA "/demo.bin", NULL},
                    .filters = (reel_pair[]){{"hide", "wait"}, {0}},
                    .outputs = outputs};
    return transcode(work, 2) == REEL_OK && reel_run(&job, NULL, &work->error) == REEL_OK ? NULL
                                                                                          : work;
}

static void workers_get_what_one_thread_gets(void **state) {
    (void)state;
    reel_buffer capture = make_capture();
    task alone = {.capture = &capture};
    assert_int_equal(transcode(&alone, 1), REEL_OK);
    task tasks[WORKERS];
    pthread_t threads[WORKERS];
    for (size_t i = 0; i < WORKERS; i++) {
        tasks[i] = (task){.capture = &capture};
        assert_int_equal(pthread_create(&threads[i], NULL, work_on, &tasks[i]), 0);
    }
    for (size_t i = 0; i < WORKERS; i++) {
        void *failed = NULL;
        assert_int_equal(pthread_join(threads[i], &failed), 0);
        assert_null(failed);
        assert_int_equal(tasks[i].archive.length, alone.archive.length);
        assert_memory_equal(tasks[i].archive.data, alone.archive.data, alone.archive.length);
        free(tasks[i].archive.data);
    }
    free(alone.archive.data);
    free(capture.data);
}

static void the_second_thread_reports_damage_and_stops_early(void **state) {
    (void)state;
    reel_buffer capture = make_capture();
    reel_reader_options options = {.size = sizeof options, .threads = 2};
    reel_reader *reader = reel_reader_open_memory(capture.data, capture.length, &options, NULL);
    const reel_tables *tables = NULL;
    const reel_batch *batch = NULL;
    assert_ok(reel_reader_next(reader, 0, &tables, &batch, &error));
    reel_reader_close(reader);

    memset(capture.data + capture.length / 2, 0xff, 4096);
    task damaged = {.capture = &capture};
    assert_int_equal(transcode(&damaged, 2), REEL_ERROR_DAMAGED);
    free(damaged.archive.data);
    free(capture.data);
}

static void a_sink_that_writes_behind_keeps_the_order(void **state) {
    (void)state;
    enum {
        WORDS = 1 << 19
    };
    reel_buffer written = {0};
    reel_sink *sink = reel_sink_open_callback(write_to_buffer, &written, NULL);
    reel_workers *workers = reel_workers_create(2);
    reel_sink_write_behind(sink, workers);
    for (uint32_t word = 0; word < WORDS; word++) {
        reel_put(&sink->buffer, &word, sizeof word);
        if (word == WORDS / 3) {
            assert_non_null(sink->behind);
            assert_ok(reel_sink_flush(sink, &error));
        }
    }
    assert_ok(reel_sink_flush(sink, &error));
    reel_sink_close(sink);
    reel_workers_free(workers);
    assert_int_equal(written.length, WORDS * sizeof(uint32_t));
    for (uint32_t word = 0; word < WORDS; word++)
        assert_memory_equal(written.data + word * sizeof word, &word, sizeof word);
    free(written.data);
}

/* Converts several inputs, among them an archive of many segments and one with frames to name, and
 * gives the output's bytes. */
static reel_buffer merge_with_threads(const char *format, uint64_t threads) {
    static const char *const inputs[] = {TEST_DATA "/demo.bin",
                                         TEST_DATA "/golden/captures/segments.reel",
                                         TEST_DATA "/perf/server.txt",
                                         TEST_DATA "/demo.bin",
                                         DRIVE_INPUTS "perf-data/seed-dwarf",
                                         NULL};
    char path[] = "/tmp/stackreel-threads-XXXXXX";
    assert_int_equal(close(mkstemp(path)), 0);
    reel_reader_options options = {.size = sizeof options,
                                   .threads = threads,
                                   .settings =
                                       (reel_pair[]){{"debug-dir", DRIVE_INPUTS "elf"}, {0}}};
    reel_pair small_chunks[] = {{strcmp(format, "reel") == 0 ? "chunk-rows" : NULL, "900"}, {0}};
    reel_job job = {.size = sizeof job,
                    .inputs = inputs,
                    .reader = &options,
                    .outputs = (reel_output[]){{path, format}, {0}},
                    .settings = small_chunks};
    assert_ok(reel_run(&job, NULL, &error));
    reel_buffer bytes = read_file(path);
    assert_int_equal(unlink(path), 0);
    return bytes;
}

static void units_and_chunks_give_the_same_bytes_on_any_threads(void **state) {
    (void)state;
    static const char *const formats[] = {"top", "flamegraph", "reel"};
    for (size_t i = 0; i < REEL_COUNT(formats); i++) {
        reel_buffer alone = merge_with_threads(formats[i], 1);
        for (uint64_t threads = 2; threads <= 8; threads *= 4) {
            reel_buffer shared = merge_with_threads(formats[i], threads);
            assert_int_equal(shared.length, alone.length);
            assert_memory_equal(shared.data, alone.data, alone.length);
            free(shared.data);
        }
        free(alone.data);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(workers_get_what_one_thread_gets),
        cmocka_unit_test(units_and_chunks_give_the_same_bytes_on_any_threads),
        cmocka_unit_test(a_sink_that_writes_behind_keeps_the_order),
        cmocka_unit_test(the_second_thread_reports_damage_and_stops_early)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
