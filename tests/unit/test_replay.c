/* The reader's and the job's C interface. */
#include <stackreel/convert.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "tests/support/testing.h"

#define DEMO TEST_DATA "/demo.bin"

enum {
    DEMO_SAMPLES = 27737
};

/* Notes the calls that it gets, a letter each, with runs of one letter written once. */
typedef struct {
    char calls[64];
    int64_t samples;
} recorder;

static reel_status note(void *self, char letter) {
    char *calls = ((recorder *)self)->calls;
    size_t length = strlen(calls);
    if (!length || calls[length - 1] != letter)
        calls[length] = letter;
    return REEL_OK;
}

static reel_status on_begin(void *self, const reel_info *info, reel_error *error) {
    (void)error;
    assert_string_equal(info->format, "tachyon");
    return note(self, 'b');
}

static reel_status on_samples(void *self, const reel_tables *tables, const reel_batch *batch,
                              reel_error *error) {
    (void)error;
    for (size_t row = 0; row < batch->count; row++) {
        uint32_t depth = 0;
        reel_site site;
        for (uint32_t stack = batch->stacks[row]; reel_walk(tables, &stack, &site);)
            depth++;
        assert_int_equal(depth, reel_stack_at(tables, batch->stacks[row])->depth);
        ((recorder *)self)->samples += batch->counts[row];
    }
    assert_int_equal(
        reel_string_at(tables, UINT32_MAX).length + reel_frame_at(tables, UINT32_MAX)->function +
            reel_function_at(tables, UINT32_MAX)->name + reel_thread_at(tables, UINT32_MAX)->tid +
            reel_label_at(tables, UINT32_MAX)->key,
        0);
    return note(self, 's');
}

static reel_status on_retire(void *self, const reel_tables *tables, reel_error *error) {
    (void)tables, (void)error;
    return note(self, 'r');
}

static reel_status on_finish(void *self, const reel_info *info, reel_error *error) {
    (void)info, (void)error;
    return note(self, 'f');
}

static reel_collector recording(recorder *self) {
    return (reel_collector){.size = sizeof(reel_collector),
                            .self = self,
                            .begin = on_begin,
                            .samples = on_samples,
                            .retire = on_retire,
                            .finish = on_finish};
}

static reel_status replay(const reel_collector *collector, const reel_reader_options *options) {
    reel_reader *reader = reel_reader_open(DEMO, options, NULL);
    assert_non_null(reader);
    reel_status status = reel_replay(reader, collector, NULL);
    assert_int_not_equal(reel_replay(reader, collector, NULL), REEL_OK);
    reel_reader_close(reader);
    return status;
}

static void a_tee_calls_each_collector_in_order(void **state) {
    (void)state;
    recorder full = {0};
    recorder old = {0};
    reel_collector first = recording(&full);
    reel_collector second = recording(&old);
    second.size = offsetof(reel_collector, retire); /* as if it were built before those fields */
    const reel_collector *tee = reel_tee((const reel_collector *[]){&first, &second, NULL}, NULL);
    assert_int_equal(replay(tee, NULL), REEL_OK);
    reel_collector_destroy(tee);
    assert_string_equal(full.calls, "bsrf");
    assert_string_equal(old.calls, "bs");
    assert_int_equal(full.samples, DEMO_SAMPLES);
    assert_int_equal(old.samples, DEMO_SAMPLES);
    assert_null(
        reel_tee((const reel_collector *[]){&(reel_collector){.size = sizeof first}, NULL}, NULL));
}

static bool stop_half_way(void *user, const reel_progress *progress) {
    *(reel_progress *)user = *progress;
    return progress->samples < DEMO_SAMPLES / 2;
}

static void progress_can_cancel(void **state) {
    (void)state;
    recorder seen = {0};
    reel_progress last = {0};
    reel_collector collector = recording(&seen);
    reel_reader_options options = {
        .size = sizeof options, .progress = stop_half_way, .user = &last};
    assert_int_equal(replay(&collector, &options), REEL_ERROR_CANCELLED);
    assert_string_equal(seen.calls, "bs");
    assert_in_range(last.bytes, 1, last.total_bytes - 1);
}

static bool stop_at_once(void *user, const reel_progress *progress) {
    (void)user;
    return progress->samples == 0;
}

static reel_status add_up(void *self, const reel_tables *tables, const reel_batch *batch,
                          reel_error *error) {
    (void)tables, (void)error;
    for (size_t row = 0; row < batch->count; row++)
        *(int64_t *)self += batch->counts[row];
    return REEL_OK;
}

static void cancelling_loses_nothing_that_left_a_pipe(void **state) {
    (void)state;
    int ends[2];
    char path[32];
    assert_int_equal(pipe(ends), 0);
    assert_int_equal(write(ends[1], "a;b 2\na;c 3\n", 12), 12);
    (void)snprintf(path, sizeof path, "/dev/fd/%d", ends[0]);
    int64_t samples = 0;
    reel_reader *reader = reel_reader_open(
        path, &(reel_reader_options){.size = sizeof(reel_reader_options), .progress = stop_at_once},
        NULL);
    assert_non_null(reader);
    assert_int_equal(
        reel_replay(
            reader,
            &(reel_collector){.size = sizeof(reel_collector), .self = &samples, .samples = add_up},
            NULL),
        REEL_ERROR_CANCELLED);
    assert_int_equal(samples, 5);
    reel_reader_close(reader);
    assert_int_equal(close(ends[0]) | close(ends[1]), 0);
}

static void structs_of_other_versions_are_judged_by_their_size(void **state) {
    (void)state;
    struct {
        reel_reader_options known;
        uint64_t later;
    } newer = {{.size = sizeof newer}, 0};
    reel_reader *reader = reel_reader_open(DEMO, &newer.known, NULL);
    assert_non_null(reader);
    reel_reader_close(reader);
    reel_error error;
    newer.later = 1;
    assert_null(reel_reader_open(DEMO, &newer.known, &error));
    assert_int_equal(error.code, REEL_ERROR_NEWER);
    assert_null(reel_reader_open(
        DEMO, &(reel_reader_options){.size = sizeof newer.known, .flags = 1U << 30}, &error));
    assert_int_equal(error.code, REEL_ERROR_NEWER);
    assert_null(reel_reader_open(DEMO, &(reel_reader_options){0}, &error));
    assert_int_equal(error.code, REEL_ERROR_ARGUMENT);
}

static reel_buffer output_of(const reel_format *format, const reel_pair *filters,
                             uint64_t table_bytes) {
    char path[] = "/tmp/stackreel-replay-XXXXXX";
    assert_int_equal(close(mkstemp(path)), 0);
    reel_job job = {
        .size = sizeof job,
        .inputs = (const char *[]){DEMO, TEST_DATA "/tachyon/names.bin", NULL},
        .baseline = format->flags & REEL_FORMAT_COMPARES ? (const char *[]){DEMO, NULL} : NULL,
        .reader =
            &(reel_reader_options){.size = sizeof(reel_reader_options), .table_bytes = table_bytes},
        .filters = filters,
        .outputs = (reel_output[]){{path, format->name}, {0}}};
    assert_ok(reel_run(&job, NULL, &error));
    reel_buffer bytes = read_file(path);
    assert_int_equal(unlink(path), 0);
    return bytes;
}

static void retiring_after_every_batch_changes_no_output(void **state) {
    (void)state;
    const reel_pair filters[][4] = {{{0}},
                                    {{"hide", "wait"}, {"ignore", "join"}, {"reverse", ""}, {0}}};
    const reel_format *format = NULL;
    for (size_t i = 0; (format = reel_output_format(i / 2)); i++) {
        reel_buffer usual = output_of(format, filters[i % 2], 0);
        reel_buffer retiring = output_of(format, filters[i % 2], 1);
        if (usual.length != retiring.length || memcmp(usual.data, retiring.data, usual.length) != 0)
            fail_msg("%s differs", format->name);
        free(usual.data);
        free(retiring.data);
    }
}

static void one_call_converts_with_another_interval(void **state) {
    (void)state;
    char path[] = "/tmp/stackreel-replay-XXXXXX";
    assert_int_equal(close(mkstemp(path)), 0);
    assert_ok(reel_convert(
        DEMO, path, "tachyon",
        &(reel_reader_options){.size = sizeof(reel_reader_options), .interval_ns = 5000000},
        &error));
    reel_reader *reader = reel_reader_open(path, NULL, NULL);
    assert_non_null(reader);
    assert_float_equal(reel_metric_seconds(reel_reader_info(reader), 0), 0.005, 1e-9);
    reel_reader_close(reader);
    assert_int_equal(unlink(path), 0);
    reel_error error;
    assert_int_equal(reel_convert(path, "/dev/null", "csv", NULL, &error), REEL_ERROR_IO);
    assert_non_null(strstr(error.message, path));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tee_calls_each_collector_in_order),
        cmocka_unit_test(progress_can_cancel),
        cmocka_unit_test(cancelling_loses_nothing_that_left_a_pipe),
        cmocka_unit_test(structs_of_other_versions_are_judged_by_their_size),
        cmocka_unit_test(retiring_after_every_batch_changes_no_output),
        cmocka_unit_test(one_call_converts_with_another_interval)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
