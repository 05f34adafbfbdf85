/* Intact archives: what goes in comes out, whatever is asked for and however it is cut up. */
#include <glob.h>
#include <stdio.h>

#include "format/base/text.h"
#include "format/model/rows.h"
#include "format/model/tables.h"
#include "tests/support/archives.h"
#include "tests/support/dump.h"
#include "tests/support/testing.h"

static void assert_dumps_as(const reel_buffer *archive, uint32_t columns, reel_buffer expected) {
    reel_buffer text = {0};
    uint32_t flags = 0;
    assert_ok(dump_bytes(archive, NULL, columns, &text, &flags, &error));
    assert_false(flags & REEL_READER_INCOMPLETE);
    assert_same_text(&text, &expected);
    free(text.data);
    free(expected.data);
}

static void random_profiles_round_trip(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 400; seed++) {
        uint64_t random = seed;
        size_t rows = (size_t)random_below(&random, seed % 40 == 1 ? 12000 : 500);
        reel_writer_options options = {.level = (uint32_t)(seed % 3)};
        options.chunk_rows = (uint32_t)random_below(&random, seed % 4 ? rows + 2 : 8);
        options.segment_rows = (uint32_t)random_below(&random, 2 * rows + 1);
        reel_buffer archive = random_archive(seed, rows, options);
        assert_dumps_as(&archive, 0, random_dump(seed, rows, 0));
        uint32_t folded = random_below(&random, REEL_ALL_COLUMNS) & ~(uint32_t)REEL_COLUMN_TIMES;
        folded |= REEL_COLUMN_STACKS;
        assert_dumps_as(&archive, folded, random_dump(seed, rows, folded));
        free(archive.data);
    }
}

static void golden_files_read_as_they_always_have(void **state) {
    (void)state;
    glob_t found;
    assert_int_equal(glob(TEST_DATA "/golden/valid/*.reel", 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *path = found.gl_pathv[i];
        char expected[4096];
        (void)snprintf(expected, sizeof expected, "%.*s.txt", (int)(strlen(path) - 5), path);
        reel_buffer archive = read_file(path);
        assert_dumps_as(&archive, 0, read_file(expected));
        free(archive.data);
    }
    globfree(&found);
}

typedef struct {
    int64_t from_ns, to_ns;
    int64_t samples, inside, skipped, chunks;
    uint64_t digest; /* of the rows inside, in any order */
    int64_t earliest, latest;
} tally;

static reel_status count_rows(void *self, const reel_tables *tables, const reel_batch *batch,
                              reel_error *error) {
    tally *seen = self;
    (void)error;
    for (size_t row = 0; row < batch->count; row++) {
        int64_t time = batch->times[row];
        seen->samples += batch->counts[row];
        seen->earliest = time < seen->earliest ? time : seen->earliest;
        seen->latest = time > seen->latest ? time : seen->latest;
        if (time < seen->from_ns || time >= seen->to_ns)
            continue;
        reel_site site = {0};
        uint32_t stack = batch->stacks[row];
        (void)reel_walk(tables, &stack, &site);
        seen->inside += batch->counts[row];
        seen->digest += reel_mix((uint64_t)time, site.address + site.name.length);
    }
    return REEL_OK;
}

static tally count_between(const reel_buffer *archive, int64_t from_ns, int64_t to_ns, bool skips) {
    tally seen = {from_ns, to_ns, .earliest = INT64_MAX, .latest = INT64_MIN};
    reel_reader *reader = reel_reader_open_memory(archive->data, archive->length, NULL, NULL);
    assert_non_null(reader);
    if (skips)
        reel_reader_prefer_times(reader, from_ns, to_ns);
    reel_collector counter = {.size = sizeof counter, .self = &seen, .samples = count_rows};
    assert_ok(reel_replay(reader, &counter, &error));
    assert_false(reel_reader_flags(reader) & REEL_READER_INCOMPLETE);
    uint64_t value = 0;
    const char *name = NULL;
    for (size_t i = 0; (name = reel_reader_statistic(reader, i, &value)); i++) {
        seen.skipped += strcmp(name, "skipped_samples") == 0 ? (int64_t)value : 0;
        seen.chunks += strcmp(name, "chunks") == 0 ? (int64_t)value : 0;
    }
    reel_reader_close(reader);
    return seen;
}

static void a_time_range_loses_none_of_its_samples(void **state) {
    (void)state;
    int64_t skipped = 0;
    for (uint64_t seed = 0; seed < 200; seed++) {
        uint64_t random = seed;
        reel_writer_options options = {.chunk_rows = 1 + (uint32_t)random_below(&random, 30)};
        options.segment_rows = 1 + (uint32_t)random_below(&random, 200);
        reel_buffer archive = random_archive(seed, 600, options);
        if (seed % 4 == 0) {
            reel_buffer second = random_archive(seed, 300, options);
            reel_put(&archive, second.data, second.length);
            free(second.data);
        }
        tally all = count_between(&archive, 0, 0, false);
        uint64_t span = (uint64_t)(all.latest - all.earliest) + 1;
        int64_t from = all.earliest + (int64_t)random_below(&random, span);
        int64_t to = from + (int64_t)random_below(&random, span / 4 + 2);
        tally whole = count_between(&archive, from, to, false);
        tally part = count_between(&archive, from, to, true);
        assert_int_equal(part.inside, whole.inside);
        assert_int_equal(part.digest, whole.digest);
        assert_int_equal(part.samples + part.skipped, whole.samples);
        skipped += part.skipped;
        free(archive.data);
    }
    assert_true(skipped > 0);
}

/* One row every `step_ns`, each of which stands for `count` samples. */
static reel_buffer steady_archive(size_t rows, int64_t step_ns, int64_t count,
                                  reel_writer_options options) {
    reel_buffer archive = {0};
    options.size = sizeof options;
    options.flags = REEL_WRITE_OFFLINE;
    reel_writer *writer = reel_writer_open_callback(write_to_buffer, &archive, &options, NULL);
    assert_non_null(writer);
    reel_sample sample = {.size = sizeof sample, .values = &count};
    for (size_t row = 0; row < rows; row++, sample.time_ns += step_ns)
        assert_int_equal(reel_writer_add(writer, &sample, NULL), REEL_OK);
    assert_ok(reel_writer_close(writer, NULL, &error));
    return archive;
}

static void the_index_jumps_even_when_it_has_been_shrunk(void **state) {
    (void)state;
    for (uint32_t segment_rows = 1; segment_rows <= 10; segment_rows += 9) {
        reel_writer_options options = {.chunk_rows = 1, .segment_rows = segment_rows};
        reel_buffer archive = steady_archive(40000, 10, 1, options);
        tally part = count_between(&archive, 70000, 70050, true);
        assert_int_equal(part.inside, 5);
        assert_int_equal(part.samples + part.skipped, 40000);
        assert_in_range(part.chunks, 5, 20);
        free(archive.data);
    }
}

static reel_status add_counts(void *self, const reel_tables *tables, const reel_batch *batch,
                              reel_error *error) {
    (void)tables, (void)error;
    for (size_t row = 0; row < batch->count; row++)
        *(int64_t *)self += batch->counts[row];
    return REEL_OK;
}

static void counts_past_32_bits_are_exact(void **state) {
    (void)state;
    const int64_t count = (INT64_C(1) << 31) + 7;
    reel_buffer archive = steady_archive(1000, 10, count, (reel_writer_options){.chunk_rows = 300});
    assert_int_equal(count_between(&archive, 0, 0, false).samples, 1000 * count);
    assert_int_equal(count_between(&archive, 9000, 10000, true).skipped, 900 * count);
    int64_t folded = 0;
    reel_reader *reader = reel_reader_open_memory(archive.data, archive.length, NULL, NULL);
    reel_collector counter = {sizeof counter, &folded, REEL_COLUMN_STACKS, .samples = add_counts};
    assert_ok(reel_replay(reader, &counter, &error));
    assert_int_equal(folded, 1000 * count);
    reel_reader_close(reader);
    free(archive.data);
}

static void times_are_rounded_to_the_nearest(void **state) {
    (void)state;
    reel_writer_options options = {.time_resolution_ns = 100};
    for (int64_t sign = -1; sign <= 1; sign += 2) {
        reel_buffer archive = steady_archive(10, sign * 25, 1, options);
        assert_int_equal(count_between(&archive, 0, 1, false).inside, 2);
        assert_int_equal(count_between(&archive, sign * 100, sign * 100 + 1, false).inside, 4);
        assert_int_equal(count_between(&archive, sign * 200, sign * 200 + 1, false).inside, 4);
        free(archive.data);
    }
}

static void the_widest_times_survive(void **state) {
    (void)state;
    reel_buffer archive = {0};
    reel_writer *writer = reel_writer_open_callback(write_to_buffer, &archive, NULL, NULL);
    for (int64_t i = 0; i < 4; i++) {
        reel_sample sample = {sizeof sample, .time_ns = (i % 2 ? 1 : -1) * REEL_MAX_MAGNITUDE};
        assert_ok(reel_writer_add(writer, &sample, &error));
    }
    assert_ok(reel_writer_close(writer, NULL, &error));
    tally seen = count_between(&archive, 0, INT64_MAX, true);
    assert_int_equal(seen.earliest, -REEL_MAX_MAGNITUDE);
    assert_int_equal(seen.latest, REEL_MAX_MAGNITUDE);
    assert_int_equal(seen.inside, 2);
    free(archive.data);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_profiles_round_trip),
        cmocka_unit_test(golden_files_read_as_they_always_have),
        cmocka_unit_test(a_time_range_loses_none_of_its_samples),
        cmocka_unit_test(the_index_jumps_even_when_it_has_been_shrunk),
        cmocka_unit_test(counts_past_32_bits_are_exact),
        cmocka_unit_test(times_are_rounded_to_the_nearest),
        cmocka_unit_test(the_widest_times_survive)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
