/* Several captures through the C interface, and from every kind of input. */
#include <errno.h>
#include <fcntl.h>
#include <stackreel/reader.h>
#include <stackreel/writer.h>
#include <stdlib.h>
#include <unistd.h>

#include "format/io/buffer.h"
#include "tests/support/testing.h"

#define MIXED TEST_DATA "/golden/captures/segments.reel"

enum {
    CAPTURES = 7
};

/* Each capture's name and samples as its batches gave them, with the sum of its own last metric. */
typedef struct {
    int64_t samples[CAPTURES], last_values[CAPTURES];
    reel_buffer text;
} census;

static reel_status count(void *self, const reel_tables *tables, const reel_batch *batch,
                         reel_error *error) {
    (void)tables, (void)error;
    census *seen = self;
    assert_true(batch->capture < CAPTURES);
    for (size_t row = 0; row < batch->count; row++) {
        seen->samples[batch->capture] += batch->counts[row];
        seen->last_values[batch->capture] +=
            batch->capture_values[batch->capture_info->metric_count - 1][row];
    }
    return REEL_OK;
}

static reel_status list(void *self, const reel_info *info, reel_error *error) {
    (void)error;
    census *seen = self;
    for (uint32_t i = 0; i < info->capture_count; i++) {
        assert_int_equal(info->captures[i]->samples, seen->samples[i]);
        reel_put_format(&seen->text, "%s %d %d\n", strrchr(info->captures[i]->name, '/') + 1,
                        (int)seen->samples[i], (int)seen->last_values[i]);
    }
    return REEL_OK;
}

/* Closes the reader. */
static void expect_captures(reel_reader *reader, const char *expected) {
    census seen = {0};
    reel_collector collector = {
        .size = sizeof collector, .self = &seen, .samples = count, .finish = list};
    assert_non_null(reader);
    assert_ok(reel_replay(reader, &collector, &error));
    assert_string_equal(seen.text.data, expected);
    free(seen.text.data);
    reel_reader_close(reader);
}

static const char all[] = "1.bin 15 15\n2.perf 10 100000000\n3.pb 15 150000000\n4.pb 5 640\n"
                          "5.folded 4 35\n6.bin 0 0\n2.perf 1 77\n";

static reel_reader_options with_flags(uint64_t flags) {
    return (reel_reader_options){.size = sizeof(reel_reader_options),
                                 .flags = REEL_READ_ALL_CAPTURES | flags};
}

static void a_report_takes_those_with_its_metric(void **state) {
    (void)state;
    reel_reader_options options = {.size = sizeof options, .metric = "space"};
    expect_captures(reel_reader_open(MIXED, &options, NULL), "4.pb 5 640\n");
    options.metric = "cycles";
    expect_captures(reel_reader_open(MIXED, &options, NULL), "2.perf 1 77\n");
}

static void some_can_be_picked_by_number(void **state) {
    (void)state;
    reel_reader_options options = with_flags(0);
    options.first_capture = options.capture_count = 2;
    expect_captures(reel_reader_open(MIXED, &options, NULL), "3.pb 15 150000000\n4.pb 5 640\n");
}

static void a_file_reads_alike_unmapped_and_by_descriptor(void **state) {
    (void)state;
    for (uint64_t flags = 0; flags <= REEL_READ_UNMAPPED; flags += REEL_READ_UNMAPPED) {
        reel_reader_options options = with_flags(flags);
        int fd = open(MIXED, O_RDONLY | O_CLOEXEC);
        expect_captures(reel_reader_open(MIXED, &options, NULL), all);
        expect_captures(reel_reader_open_fd(fd, &options, NULL), all);
        assert_int_equal(close(fd), 0);
    }
}

typedef struct {
    const char *rest;
    int calls, last_result;
} trickle;

static int read_a_byte(void *user, void *bytes, size_t *length) {
    trickle *from = user;
    if (from->calls++ % 5 == 3)
        return EINTR;
    *length = *from->rest != '\0';
    memcpy(bytes, from->rest, *length);
    from->rest += *length;
    return *length ? 0 : from->last_result;
}

static void a_callback_gives_bytes_or_its_failure(void **state) {
    (void)state;
    for (int result = 0; result <= EIO; result += EIO) {
        census seen = {0};
        reel_error error = {0};
        reel_collector counter = {.size = sizeof counter, .self = &seen, .samples = count};
        trickle from = {.rest = "main;a 2\nmain;b 3\n", .last_result = result};
        reel_reader *reader = reel_reader_open_callback(read_a_byte, &from, NULL, &error);
        reel_status status = reader ? reel_replay(reader, &counter, &error) : error.code;
        assert_int_equal(status, result ? REEL_ERROR_IO : REEL_OK);
        assert_int_equal(error.system_errno, result);
        assert_true(result || seen.samples[0] == 5);
        reel_reader_close(reader);
    }
}

static void a_writer_copies_them_all_and_tags_each(void **state) {
    (void)state;
    reel_buffer copy = {0};
    reel_reader_options reading = with_flags(0);
    reel_reader *reader = reel_reader_open(MIXED, &reading, NULL);
    reel_writer_options writing = {.size = sizeof writing, .info = reel_reader_info(reader)};
    reel_writer *writer = reel_writer_open_callback(write_to_buffer, &copy, &writing, NULL);
    reel_info tag = {.size = sizeof tag, .properties = (reel_pair[]){{"zone", "eu"}, {0}}};
    assert_ok(reel_replay(reader, reel_writer_collector(writer), &error));
    assert_ok(reel_writer_close(writer, &tag, &error));
    reel_reader_close(reader);
    reader = reel_reader_open_memory(copy.data, copy.length, &reading, NULL);
    const reel_info *heap = reel_reader_info(reader)->captures[3];
    assert_string_equal(reel_pair_value(heap->properties, "zone"), "eu");
    assert_string_equal(reel_pair_value(heap->properties, "host"), "b");
    expect_captures(reader, all);
    free(copy.data);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_report_takes_those_with_its_metric),
        cmocka_unit_test(some_can_be_picked_by_number),
        cmocka_unit_test(a_file_reads_alike_unmapped_and_by_descriptor),
        cmocka_unit_test(a_callback_gives_bytes_or_its_failure),
        cmocka_unit_test(a_writer_copies_them_all_and_tags_each)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
