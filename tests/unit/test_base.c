/* Numbers, text and tables: the pieces that everything else stands on. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "format/base/text.h"
#include "format/io/cursor.h"
#include "format/model/tables.h"
#include "tests/support/testing.h"

static void varints_round_trip_and_fail_when_cut(void **state) {
    (void)state;
    uint64_t seed = 1;
    reel_buffer bytes = {0};
    for (int round = 0; round < 2000; round++) {
        int64_t value = (int64_t)random_below(&seed, UINT64_MAX) >> random_below(&seed, 64);
        bytes.length = 0;
        reel_put_signed(&bytes, value);
        reel_cursor whole = reel_cursor_over(bytes.data, bytes.length);
        reel_cursor cut = reel_cursor_over(bytes.data, bytes.length - 1);
        assert_true(reel_take_signed(&whole) == value && !whole.failed &&
                    !reel_cursor_left(&whole));
        assert_true(reel_take_signed(&cut) == 0 && cut.failed);
    }
    free(bytes.data);
}

static void numbers_are_written_exactly(void **state) {
    (void)state;
    reel_buffer text = {0};
    const struct {
        int64_t value;
        uint32_t decimals;
    } cases[] = {{0, 6},   {1500, 3}, {-25, 2},   {7, 9},
                 {100, 2}, {99, 0},   {10000, 0}, {INT64_MIN, 0}};
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        reel_put_decimal(&text, cases[i].value, cases[i].decimals);
        reel_put_char(&text, ' ');
    }
    const double doubles[] = {0.12345, -2.5e20, NAN};
    for (size_t i = 0; i < REEL_COUNT(doubles); i++) {
        reel_put_double(&text, doubles[i], 3);
        reel_put_char(&text, ' ');
    }
    reel_put_char(&text, '\0');
    assert_string_equal(
        text.data,
        "0 1.5 -0.25 0.000000007 1 99 10000 -9223372036854775808 0.123 -250000000000000000000 0 ");
    free(text.data);
}

static void numbers_of_every_length_match_printf(void **state) {
    (void)state;
    uint64_t seed = 3;
    reel_buffer text = {0};
    for (uint64_t power = 1, digits = 0; digits < 20; power *= 10, digits++) {
        const uint64_t values[] = {power - 1, power, power + 1, random_below(&seed, power), ~power};
        for (size_t i = 0; i < REEL_COUNT(values); i++) {
            char expected[24];
            (void)snprintf(expected, sizeof expected, "%" PRIu64, values[i]);
            text.length = 0;
            reel_put_unsigned(&text, values[i]);
            reel_put_char(&text, '\0');
            assert_string_equal(text.data, expected);
        }
    }
    free(text.data);
}

static int by_key(const void *keys, uint32_t a, uint32_t b) {
    return REEL_ORDER(((const uint64_t *)keys)[a], ((const uint64_t *)keys)[b]);
}

static void both_sorts_are_stable(void **state) {
    (void)state;
    enum {
        COUNT = 1000
    };
    uint64_t seed = 4;
    for (int round = 0; round < 20; round++) {
        uint64_t keys[COUNT];
        uint32_t merged[COUNT];
        uint32_t counted[COUNT];
        uint64_t bits = random_below(&seed, UINT64_MAX) >> random_below(&seed, 64);
        for (uint32_t id = 0; id < COUNT; id++) {
            keys[id] = (random_below(&seed, UINT64_MAX) & bits) << round;
            merged[id] = counted[id] = id;
        }
        assert_true(reel_sort_ids(merged, COUNT, by_key, keys) &&
                    reel_sort_by_key(counted, COUNT, keys));
        assert_memory_equal(merged, counted, sizeof merged);
        for (size_t i = 1; i < COUNT; i++)
            assert_true(by_key(keys, merged[i - 1], merged[i]) < (merged[i - 1] < merged[i]));
    }
}

static void durations_need_a_unit_and_must_fit(void **state) {
    (void)state;
    const struct {
        const char *text;
        int64_t nanoseconds; /* -1 if it is refused */
    } cases[] = {{"0", 0},       {"250us", 250000}, {".5s", 500000000}, {"1.5m", 90000000000},
                 {"1.6ns", 2},   {"5", -1},         {"s", -1},          {"-1s", -1},
                 {"1.2.3s", -1}, {"9999999h", -1}};
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        int64_t parsed = 0;
        assert_true((reel_parse_duration(cases[i].text, &parsed, NULL) == REEL_OK ? parsed : -1) ==
                    cases[i].nanoseconds);
    }
}

static void ill_formed_utf8_is_replaced_as_python_does(void **state) {
    (void)state;
    const struct {
        const char *bytes;
        size_t width;
        uint32_t point;
    } cases[] = {{"\xe2\x82\xac", 3, 0x20ac},
                 {"\xf0\x9f\x98\x80", 4, 0x1f600},
                 {"\xe2\x82", 2, REEL_INVALID_POINT},
                 {"\xc0\x80", 1, REEL_INVALID_POINT},
                 {"\xed\xa0\x80", 1, REEL_INVALID_POINT},
                 {"\xf4\x90\x80\x80", 1, REEL_INVALID_POINT}};
    for (size_t i = 0; i < REEL_COUNT(cases); i++) {
        uint32_t point = 0;
        assert_int_equal(reel_decode_utf8(cases[i].bytes, strlen(cases[i].bytes), &point),
                         cases[i].width);
        assert_int_equal(point, cases[i].point);
    }
}

static void equal_stacks_get_equal_ids(void **state) {
    (void)state;
    enum {
        NODES = 3000,
        FRAMES = 6
    };
    static uint32_t known[NODES + 1][FRAMES];
    reel_tables tables = {0};
    uint64_t seed = 2;
    assert_ok(reel_tables_reset(&tables, &error));
    while (tables.stacks.count < NODES) {
        uint32_t parent = (uint32_t)random_below(&seed, tables.stacks.count / 8 + 1);
        uint32_t frame = (uint32_t)random_below(&seed, FRAMES);
        parent = random_below(&seed, 4) ? parent : (uint32_t)tables.stacks.count - 1;
        uint32_t expected =
            known[parent][frame] ? known[parent][frame] : (uint32_t)tables.stacks.count;
        known[parent][frame] = reel_add_stack(&tables, parent, frame);
        assert_int_equal(known[parent][frame], expected);
    }
    reel_tables_free(&tables);
}

static size_t longest_probe_run(const reel_index *index) {
    size_t longest = 0;
    for (size_t at = 0, run = 0; at <= index->mask; at++) {
        run = index->slots[at].id_plus_one ? run + 1 : 0;
        longest = run > longest ? run : longest;
    }
    return longest;
}

static void patterned_ids_do_not_pile_up(void **state) {
    (void)state;
    for (unsigned shift = 0; shift <= 48; shift += 16) {
        reel_tables tables = {0};
        assert_ok(reel_tables_reset(&tables, &error));
        for (uint64_t i = 1; i < 1 << 16; i++) {
            (void)reel_add_thread(&tables, &(reel_thread){.tid = i << shift});
            (void)reel_add_stack(&tables, 0, (uint32_t)(i << shift % 32));
        }
        assert_in_range(longest_probe_run(&tables.threads.index), 1, 400);
        assert_in_range(longest_probe_run(&tables.stacks.index), 1, 400);
        reel_tables_free(&tables);
    }
}

static void expect_limit(reel_tables *tables, const char *word) {
    reel_error reason;
    assert_int_equal(reel_tables_check(tables, &reason), REEL_ERROR_LIMIT);
    assert_non_null(strstr(reason.message, word));
    assert_ok(reel_tables_reset(tables, &error));
}

static void each_limit_is_named(void **state) {
    (void)state;
    static char name[REEL_MAX_NAME_BYTES + 1];
    reel_tables tables = {0};
    assert_ok(reel_tables_reset(&tables, &error));
    for (uint32_t depth = 0; depth < REEL_MAX_DEPTH; depth++)
        assert_int_equal(reel_add_stack(&tables, depth, 0), depth + 1);
    assert_int_equal(reel_add_stack(&tables, REEL_MAX_DEPTH, 0), 0);
    expect_limit(&tables, "depth");
    assert_int_equal(reel_add_string(&tables, (reel_string){name, sizeof name}), 0);
    expect_limit(&tables, "name");
    for (uint64_t tid = 1; tid <= REEL_MAX_THREADS + 1; tid++)
        (void)reel_add_thread(&tables, &(reel_thread){.tid = tid});
    expect_limit(&tables, "threads");
    reel_tables_free(&tables);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(varints_round_trip_and_fail_when_cut),
                                       cmocka_unit_test(numbers_are_written_exactly),
                                       cmocka_unit_test(numbers_of_every_length_match_printf),
                                       cmocka_unit_test(both_sorts_are_stable),
                                       cmocka_unit_test(durations_need_a_unit_and_must_fit),
                                       cmocka_unit_test(ill_formed_utf8_is_replaced_as_python_does),
                                       cmocka_unit_test(equal_stacks_get_equal_ids),
                                       cmocka_unit_test(patterned_ids_do_not_pile_up),
                                       cmocka_unit_test(each_limit_is_named)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
