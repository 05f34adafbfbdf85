/* The public writer, as a profiler uses it. */
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "format/base/limits.h"
#include "format/base/text.h"
#include "tests/support/archives.h"
#include "tests/support/dump.h"
#include "tests/support/testing.h"

static const reel_site sites[] = {{.name = {"leaf", 4}, .file = {"a.py", 4}, .line = 7},
                                  {.name = {"main", 4}}};

static reel_writer *open_into(reel_buffer *bytes, reel_writer_options options) {
    options.size = sizeof options;
    reel_writer *writer = reel_writer_open_callback(write_to_buffer, bytes, &options, NULL);
    assert_non_null(writer);
    return writer;
}

static reel_status add_named(reel_writer *writer, int64_t time_ns, reel_error *error) {
    reel_sample sample = {.size = sizeof sample, .time_ns = time_ns};
    return reel_writer_add_named(writer, &sample, sites, 2, 0, 9, error);
}

/* Frees the bytes. */
static int64_t count_samples(reel_buffer bytes, bool is_finished) {
    reel_reader *reader = reel_reader_open_memory(bytes.data, bytes.length, NULL, NULL);
    assert_non_null(reader);
    const reel_tables *tables = NULL;
    const reel_batch *batch = NULL;
    int64_t samples = 0;
    do {
        assert_ok(reel_reader_next(reader, 0, &tables, &batch, &error));
        for (size_t row = 0; batch && row < batch->count; row++)
            samples += batch->counts[row];
    } while (batch);
    assert_int_equal(!(reel_reader_flags(reader) & REEL_READER_INCOMPLETE), is_finished);
    reel_reader_close(reader);
    free(bytes.data);
    return samples;
}

/* Each differs from the first in one way. */
static const reel_site variants[] = {{.name = {"f", 1}},
                                     {.name = {"g", 1}},
                                     {.name = {"f", 1}, .file = {"f", 1}},
                                     {.name = {"f", 1}, .module = {"f", 1}},
                                     {.name = {"f", 1}, .line = 1},
                                     {.name = {"f", 1}, .address = 1},
                                     {.name = {"f", 1}, .kind = REEL_KIND_JIT}};

static uint32_t add_frame(reel_writer *writer, const reel_site *site) {
    reel_function function = {.name = reel_writer_string(writer, site->name)};
    function.file = reel_writer_string(writer, site->file);
    function.module = reel_writer_string(writer, site->module);
    return reel_writer_frame(writer,
                             &(reel_frame){.function = reel_writer_function(writer, &function),
                                           .address = site->address,
                                           .line = site->line,
                                           .end_line = site->line,
                                           .kind = site->kind,
                                           .flags = site->line ? REEL_FRAME_HAS_LINE : 0});
}

static void names_and_ids_give_the_same_bytes(void **state) {
    (void)state;
    reel_buffer named = {0};
    reel_buffer numbered = {0};
    reel_writer *by_name = open_into(&named, (reel_writer_options){.flags = REEL_WRITE_OFFLINE});
    reel_writer *by_id = open_into(&numbered, (reel_writer_options){.flags = REEL_WRITE_OFFLINE});
    uint32_t thread =
        reel_writer_thread(by_id, &(reel_thread){.tid = 9, .flags = REEL_THREAD_HAS_TID});
    uint64_t random = 0;
    for (int64_t time = 0; time < 1000; time++) {
        reel_sample sample = {.size = sizeof sample, .time_ns = time};
        reel_site stack[3];
        size_t depth = (size_t)random_below(&random, REEL_COUNT(stack) + 1);
        for (size_t i = depth; i-- > 0;) {
            stack[i] = variants[random_below(&random, REEL_COUNT(variants))];
            sample.stack = reel_writer_stack(by_id, sample.stack, add_frame(by_id, &stack[i]));
        }
        assert_ok(reel_writer_add_named(by_name, &sample, stack, depth, 0, 9, &error));
        sample.thread = thread;
        assert_ok(reel_writer_add(by_id, &sample, &error));
    }
    assert_ok(reel_writer_close(by_name, NULL, &error));
    assert_ok(reel_writer_close(by_id, NULL, &error));
    assert_same_text(&numbered, &named);
    free(named.data);
    assert_int_equal(count_samples(numbered, true), 1000);
}

static void metrics_labels_and_late_facts_are_kept(void **state) {
    (void)state;
    const reel_metric metrics[] = {{"samples", "count", 0, 0}, {"freed", "bytes", 0, 0}};
    reel_info info = {sizeof info,
                      .columns = REEL_COLUMN_LABELS | REEL_COLUMN_STATES,
                      .interval_ns = 250,
                      .metrics = metrics,
                      .metric_count = 2,
                      .metric = 1,
                      .properties = (const reel_pair[]){{"a", "1"}, {"b", "2"}, {0}}};
    reel_buffer bytes = {0};
    reel_writer *writer =
        open_into(&bytes, (reel_writer_options){.info = &info, .flags = REEL_WRITE_OFFLINE});
    reel_label label = {.key = reel_writer_string(writer, reel_text("size")), .number = 64};
    reel_sample sample = {sizeof sample, .values = (const int64_t[]){3, -192},
                          .labels = reel_writer_label(writer, &label), .state = REEL_STATE_CPU};
    assert_ok(reel_writer_add(writer, &sample, &error));
    info = (reel_info){sizeof info, .known = REEL_KNOWN_DURATION, .duration_seconds = 1.5,
                       .properties = (const reel_pair[]){{"b", "3"}, {0}}};
    assert_ok(reel_writer_close(writer, &info, &error));
    reel_buffer text = {0};
    assert_ok(dump_bytes(&bytes, NULL, 0, &text, NULL, &error));
    reel_put_char(&text, '\0');
    assert_string_equal(text.data, "facts 21 2 0 0 1 0 0 250 0 1.5 0 0 0 0 \"\"\n"
                                   "metric \"samples\" \"count\" 0 0\n"
                                   "metric \"freed\" \"bytes\" 0 0\n"
                                   "property \"a\" \"1\"\n"
                                   "property \"b\" \"3\"\n"
                                   "thread 0 0 0 0 0 \"\" \"\" | sums 3 -192\n"
                                   " 0 3 -192 | state 2 | label 64 \"size\" \"\" \"\"\n");
    free(text.data);
    free(bytes.data);
}

static void a_wrong_sample_is_refused_and_the_rest_are_kept(void **state) {
    (void)state;
    const size_t size = sizeof(reel_sample);
    const reel_sample wrong[] = {{0},
                                 {size, .stack = 99},
                                 {size, .thread = 99},
                                 {size, .labels = 1},
                                 {size, .state = REEL_STATE_GIL},
                                 {size, .time_ns = INT64_MIN},
                                 {size, .values = (const int64_t[]){INT64_MIN}},
                                 {size, .values = (const int64_t[]){REEL_MAX_MAGNITUDE}}};
    reel_buffer bytes = {0};
    reel_writer *writer = open_into(&bytes, (reel_writer_options){0});
    for (size_t i = 0; i < REEL_COUNT(wrong); i++) {
        assert_ok(add_named(writer, 1, &error));
        assert_int_equal(reel_writer_add(writer, &wrong[i], NULL), REEL_ERROR_ARGUMENT);
    }
    assert_ok(reel_writer_close(writer, NULL, &error));
    assert_int_equal(count_samples(bytes, true), REEL_COUNT(wrong));
}

static void a_wrong_entry_fails_the_writer_and_costs_no_sample(void **state) {
    (void)state;
    static const char long_name[REEL_MAX_NAME_BYTES + 1];
    for (int is_long = 0; is_long < 2; is_long++) {
        reel_buffer bytes = {0};
        reel_status status = is_long ? REEL_ERROR_LIMIT : REEL_ERROR_ARGUMENT;
        reel_writer *writer = open_into(&bytes, (reel_writer_options){0});
        assert_ok(add_named(writer, 1, &error));
        assert_int_equal(
            is_long ? reel_writer_string(writer, (reel_string){long_name, sizeof long_name})
                    : reel_writer_stack(writer, 99, 0),
            0);
        assert_int_equal(add_named(writer, 2, NULL), status);
        assert_int_equal(reel_writer_close(writer, NULL, NULL), status);
        assert_int_equal(count_samples(bytes, false), 1);
    }
}

static void wrong_options_are_refused(void **state) {
    (void)state;
    const size_t size = sizeof(reel_writer_options);
    const reel_writer_options wrong[] = {
        {size, .level = 3},
        {size, .format = 3},
        {size, .flags = 4},
        {size, .time_resolution_ns = -1},
        {size, .chunk_rows = UINT32_MAX},
        {size, .info = &(reel_info){sizeof(reel_info), .interval_ns = -1}}};
    for (size_t i = 0; i < REEL_COUNT(wrong); i++) {
        reel_buffer bytes = {0};
        reel_error error = {0};
        assert_null(reel_writer_open_callback(write_to_buffer, &bytes, &wrong[i], &error));
        assert_true(error.code != REEL_OK && !bytes.length);
    }
}

typedef struct {
    reel_buffer bytes;
    size_t room;
} small_disk;

static int write_to_disk(void *user, const void *bytes, size_t length) {
    small_disk *disk = user;
    size_t left = disk->room - disk->bytes.length;
    reel_put(&disk->bytes, bytes, length < left ? length : left);
    return length > left ? ENOSPC : 0;
}

static void a_full_disk_is_reported_and_flushed_samples_stay(void **state) {
    (void)state;
    for (size_t room = 200; room < 900; room += 13) {
        small_disk disk = {.room = room};
        reel_error error = {0};
        reel_writer *writer = reel_writer_open_callback(write_to_disk, &disk, NULL, NULL);
        int64_t flushed = 0;
        while (add_named(writer, flushed, NULL) == REEL_OK &&
               reel_writer_flush(writer, NULL) == REEL_OK)
            flushed++;
        assert_int_equal(reel_writer_close(writer, NULL, &error), REEL_ERROR_IO);
        assert_int_equal(error.system_errno, ENOSPC);
        assert_int_equal(count_samples(disk.bytes, false), flushed);
    }
}

static void ids_end_only_when_they_are_recycled(void **state) {
    (void)state;
    reel_buffer bytes = {0};
    reel_writer *writer = open_into(&bytes, (reel_writer_options){.level = REEL_LEVEL_FAST});
    reel_sample sample = {.size = sizeof sample};
    int64_t samples = 0;
    for (int recycled = 0; recycled < 3; samples++) {
        recycled += reel_writer_recycle(writer);
        uint32_t frame = reel_writer_frame(writer, &(reel_frame){.address = (uint64_t)samples});
        sample.stack = reel_writer_stack(writer, 0, frame);
        assert_in_range(sample.stack, 1, 1 << 18);
        assert_int_equal(reel_writer_add(writer, &sample, NULL), REEL_OK);
    }
    assert_int_equal(sample.stack, 1);
    for (uint64_t address = 1; address < 1 << 17; address++, samples++) {
        reel_site site = {.address = address};
        assert_int_equal(reel_writer_add_named(writer, &sample, &site, 1, 0, 0, NULL), REEL_OK);
    }
    assert_true(reel_writer_recycle(writer));
    assert_ok(reel_writer_close(writer, NULL, &error));
    assert_int_equal(count_samples(bytes, true), samples);
}

static reel_buffer transcode(const reel_buffer *input, uint32_t format) {
    reel_buffer output = {0};
    reel_reader *reader = reel_reader_open_memory(input->data, input->length, NULL, NULL);
    assert_non_null(reader);
    reel_writer *writer = open_into(
        &output, (reel_writer_options){.info = reel_reader_info(reader), .format = format});
    assert_ok(reel_replay(reader, reel_writer_collector(writer), &error));
    assert_ok(reel_writer_close(writer, NULL, &error));
    reel_reader_close(reader);
    return output;
}

static void the_collector_transcodes_to_every_format(void **state) {
    (void)state;
    reel_buffer capture = read_file(TEST_DATA "/demo.bin");
    reel_buffer expected = {0};
    assert_ok(dump_bytes(&capture, NULL, 0, &expected, NULL, &error));
    size_t sizes[3];
    for (uint32_t format = 0; format < REEL_COUNT(sizes); format++) {
        reel_buffer output = transcode(&capture, format);
        reel_buffer text = {0};
        assert_ok(dump_bytes(&output, NULL, 0, &text, NULL, &error));
        assert_same_text(&text, &expected);
        sizes[format] = output.length;
        free(text.data);
        free(output.data);
    }
    assert_true(sizes[REEL_WRITE_ARCHIVE] < sizes[REEL_WRITE_TACHYON]);
    assert_true(sizes[REEL_WRITE_TACHYON] < sizes[REEL_WRITE_TACHYON_UNCOMPRESSED]);

    reel_buffer bytes = {0};
    reel_writer *stateless = open_into(&bytes, (reel_writer_options){0});
    reel_reader *reader = reel_reader_open_memory(capture.data, capture.length, NULL, NULL);
    assert_int_equal(reel_replay(reader, reel_writer_collector(stateless), NULL),
                     REEL_ERROR_ARGUMENT);
    reel_reader_close(reader);
    assert_ok(reel_writer_close(stateless, NULL, &error));
    assert_int_equal(count_samples(bytes, true), 0);
    free(expected.data);
    free(capture.data);
}

static void a_killed_writer_loses_at_most_a_second(void **state) {
    (void)state;
    enum {
        PER_SECOND = 20,
        SAMPLES = 24
    };
    char path[] = "/tmp/stackreel-test-XXXXXX";
    assert_int_equal(close(mkstemp(path)), 0);
    pid_t child = fork();
    if (!child) {
        reel_writer_options options = {.size = sizeof options, .flags = REEL_WRITE_FSYNC};
        reel_writer *writer = reel_writer_open(path, &options, NULL);
        for (int i = 0; writer && i < SAMPLES && add_named(writer, i, NULL) == REEL_OK; i++)
            (void)nanosleep(&(struct timespec){.tv_nsec = 1000000000 / PER_SECOND}, NULL);
        (void)raise(SIGKILL);
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFSIGNALED(status));
    assert_in_range(count_samples(read_file(path), false), SAMPLES - PER_SECOND, SAMPLES);
    assert_int_equal(unlink(path), 0);
}

static void a_descriptor_stays_the_callers(void **state) {
    (void)state;
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    reel_writer *writer = reel_writer_open_fd(ends[1], NULL, NULL);
    assert_ok(add_named(writer, 1, &error));
    assert_ok(reel_writer_close(writer, NULL, &error));
    assert_int_equal(close(ends[1]), 0);
    reel_buffer bytes = {0};
    bytes.length = (size_t)read(ends[0], reel_buffer_room(&bytes, 4096), 4096);
    assert_int_equal(close(ends[0]), 0);
    assert_int_equal(count_samples(bytes, true), 1);
}

static void facts_need_no_known_bits_and_bad_ones_lose_nothing(void **state) {
    (void)state;
    const reel_info closings[] = {{.size = sizeof(reel_info), .duration_seconds = 10},
                                  {.duration_seconds = 10}};
    for (size_t is_bad = 0; is_bad < 2; is_bad++) {
        reel_buffer bytes = {0};
        reel_writer *writer = reel_writer_open_callback(write_to_buffer, &bytes, NULL, NULL);
        assert_ok(reel_writer_add(
            writer, &(reel_sample){.size = sizeof(reel_sample), .time_ns = 7000}, &error));
        assert_int_equal(reel_writer_close(writer, &closings[is_bad], NULL),
                         is_bad ? REEL_ERROR_ARGUMENT : REEL_OK);
        reel_reader *reader = reel_reader_open_memory(bytes.data, bytes.length, NULL, NULL);
        assert_non_null(reader);
        assert_int_equal(reel_reader_info(reader)->start_ns, 7000);
        assert_int_equal(reel_reader_info(reader)->known,
                         REEL_KNOWN_START | (is_bad ? 0 : REEL_KNOWN_DURATION));
        reel_reader_close(reader);
        free(bytes.data);
    }
}

static void the_first_metric_must_count_samples(void **state) {
    (void)state;
    reel_info info = {.size = sizeof info,
                      .metrics = &(reel_metric){.name = "cpu", .unit = "nanoseconds"},
                      .metric_count = 1};
    reel_error error;
    assert_null(reel_writer_open(
        "/dev/null", &(reel_writer_options){.size = sizeof(reel_writer_options), .info = &info},
        &error));
    assert_int_equal(error.code, REEL_ERROR_ARGUMENT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(facts_need_no_known_bits_and_bad_ones_lose_nothing),
        cmocka_unit_test(the_first_metric_must_count_samples),
        cmocka_unit_test(names_and_ids_give_the_same_bytes),
        cmocka_unit_test(metrics_labels_and_late_facts_are_kept),
        cmocka_unit_test(a_wrong_sample_is_refused_and_the_rest_are_kept),
        cmocka_unit_test(a_wrong_entry_fails_the_writer_and_costs_no_sample),
        cmocka_unit_test(wrong_options_are_refused),
        cmocka_unit_test(a_full_disk_is_reported_and_flushed_samples_stay),
        cmocka_unit_test(ids_end_only_when_they_are_recycled),
        cmocka_unit_test(the_collector_transcodes_to_every_format),
        cmocka_unit_test(a_killed_writer_loses_at_most_a_second),
        cmocka_unit_test(a_descriptor_stays_the_callers)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
