/* The importers through the reader: retiring, the two ways through a perf chain, and damage. */
#include "tests/support/testing.h"

#include <inttypes.h>
#include <stackreel/reader.h>
#include <stdlib.h>

#include "format/base/text.h"

typedef struct {
    reel_buffer text;
    uint32_t metric_count;
    size_t retirements;
} dump;

static reel_status dump_begin(void *self, const reel_info *info, reel_error *error) {
    (void)error;
    ((dump *)self)->metric_count = info->metric_count;
    return REEL_OK;
}

static reel_status dump_samples(void *self, const reel_tables *tables, const reel_batch *batch,
                                reel_error *error) {
    (void)error;
    dump *all = self;
    for (size_t row = 0; row < batch->count; row++) {
        const reel_thread *thread = reel_thread_at(tables, batch->threads[row]);
        reel_put_format(&all->text, "%" PRId64 " %s %" PRIu64 " %" PRId64, batch->times[row],
                        reel_string_at(tables, thread->name).data, thread->tid,
                        reel_label_at(tables, batch->labels[row])->number);
        for (uint32_t metric = 0; metric < all->metric_count; metric++)
            reel_put_format(&all->text, " %" PRId64, batch->values[metric][row]);
        reel_site site;
        for (uint32_t stack = batch->stacks[row]; reel_walk(tables, &stack, &site);)
            reel_put_format(&all->text, ";%s %s %" PRIx64, site.name.data, site.module.data,
                            site.address);
        reel_put_char(&all->text, '\n');
    }
    return REEL_OK;
}

static reel_status dump_retire(void *self, const reel_tables *tables, reel_error *error) {
    (void)tables, (void)error;
    ((dump *)self)->retirements++;
    return REEL_OK;
}

static reel_status read_all(const reel_buffer *bytes, uint64_t table_bytes, dump *all,
                            reel_error *error) {
    reel_reader_options options = {.size = sizeof options, .table_bytes = table_bytes};
    reel_reader *reader = reel_reader_open_memory(bytes->data, bytes->length, &options, error);
    reel_collector collector = {.size = sizeof collector,
                                .self = all,
                                .begin = dump_begin,
                                .samples = dump_samples,
                                .retire = dump_retire};
    reel_status status = reader ? reel_replay(reader, &collector, error) : error->code;
    reel_reader_close(reader);
    return status;
}

static void assert_same(dump *a, dump *b) {
    assert_true(a->text.length > 0);
    assert_int_equal(a->text.length, b->text.length);
    assert_int_equal(reel_compare(reel_buffer_text(&a->text), reel_buffer_text(&b->text)), 0);
    free(a->text.data);
    free(b->text.data);
}

enum {
    MOST_FRAMES = 24
};

/* Changes the inner frames of a stack, as a running program does. */
static size_t wander(uint64_t *seed, unsigned *frames, size_t depth) {
    size_t next = 1 + (size_t)random_below(seed, MOST_FRAMES);
    for (size_t at = (size_t)random_below(seed, depth + 1); at < next; at++)
        frames[at] = (unsigned)random_below(seed, 12);
    return next;
}

/* Some lines are the end of others, and some name two frames or depend on the command. */
static reel_buffer perf_text(size_t samples, const char *indent) {
    static const char *const symbols[] = {"f", "1 f", "La/b;.c->Ld/e;.f", "[unknown]"};
    reel_buffer text = {0};
    uint64_t seed = 1;
    unsigned frames[MOST_FRAMES] = {0};
    for (size_t sample = 0, depth = 0; sample < samples; sample++) {
        depth = wander(&seed, frames, depth);
        uint64_t tid = random_below(&seed, 5);
        reel_put_format(&text, "%s %" PRIu64 " [%03zu] %zu.5: %zu cycles:\n", tid ? "app" : "java",
                        tid, sample % 3, sample, sample + 1);
        for (size_t at = depth; at-- > 0;)
            reel_put_format(&text, "%s%x %s (/bin/app)\n", indent, 1 + frames[at] / 4,
                            symbols[frames[at] % 4]);
        reel_put_char(&text, '\n');
    }
    return text;
}

static reel_buffer collapsed_text(size_t lines) {
    static const char *const names[] = {"f", "ff", "a.py:f:1", "f (a.py:2)"};
    reel_buffer text = {0};
    uint64_t seed = 2;
    unsigned frames[MOST_FRAMES] = {0};
    for (size_t line = 0, depth = 0; line < lines; line++) {
        depth = wander(&seed, frames, depth);
        reel_put_format(&text, "tid:%zu", line / 7 % 3);
        for (size_t at = 0; at < depth; at++)
            reel_put_format(&text, ";%s", names[frames[at] % 4]);
        reel_put_format(&text, " %zu.25\n", line);
    }
    return text;
}

/* Stacks of three unsymbolised locations, whose ids have a gap. */
static reel_buffer pprof_bytes(size_t samples) {
    static const char tables[] = "\x0a\x04\x08\x01\x10\x02\x32\x00\x32\x01n\x32\x01u"
                                 "\x22\x04\x08\x01\x18\x10\x22\x04\x08\x02\x18\x20"
                                 "\x22\x04\x08\x09\x18\x30";
    reel_buffer bytes = {0};
    uint64_t seed = 3;
    reel_put(&bytes, tables, sizeof tables - 1);
    for (size_t sample = 0; sample < samples; sample++) {
        reel_put_text(&bytes, "\x12\x0c\x10\x05\x0a\x08");
        for (size_t at = 0; at < 8; at++)
            reel_put_char(&bytes, "\x01\x02\x09"[random_below(&seed, 3)]);
    }
    return bytes;
}

static reel_buffer svg_text(void) {
    reel_buffer text = {0};
    reel_put_text(&text, "<svg>");
    for (unsigned row = 0; row < 4; row++)
        for (unsigned box = 0, width = 64U >> row; box < 1U << row; box++)
            reel_put_format(&text,
                            "<g><title>f%u (%u samples, 1%%)</title><rect x=\"%u\" y=\"%u\" "
                            "width=\"%u\" fg:x=\"%u\" fg:w=\"%u\"/></g>",
                            box, width, box * width, row, width, box * width, width);
    reel_put_text(&text, "</svg>");
    return text;
}

static void retiring_changes_nothing(void **state) {
    (void)state;
    reel_buffer inputs[] = {perf_text(10000, "\t"), perf_text(10000, "    "), collapsed_text(10000),
                            pprof_bytes(10000)};
    for (size_t i = 0; i < REEL_COUNT(inputs); i++) {
        dump kept = {0};
        dump retired = {0};
        assert_ok(read_all(&inputs[i], 0, &kept, &error));
        assert_ok(read_all(&inputs[i], 1, &retired, &error));
        assert_true(retired.retirements > kept.retirements);
        assert_same(&kept, &retired);
        free(inputs[i].data);
    }
}

/* Only lines that start with a tab are read as a block. */
static void whole_chains_equal_single_lines(void **state) {
    (void)state;
    reel_buffer tabs = perf_text(3000, "\t");
    reel_buffer spaces = perf_text(3000, "    ");
    dump whole = {0};
    dump single = {0};
    assert_ok(read_all(&tabs, 0, &whole, &error));
    assert_ok(read_all(&spaces, 0, &single, &error));
    assert_same(&whole, &single);
    free(tabs.data);
    free(spaces.data);
}

static void damage_is_read_or_explained(void **state) {
    (void)state;
    reel_buffer inputs[] = {perf_text(6, "\t"), collapsed_text(6), pprof_bytes(6), svg_text()};
    uint64_t seed = 4;
    for (size_t i = 0; i < REEL_COUNT(inputs); i++) {
        size_t refused = 0;
        for (size_t round = 0; round < 500; round++) {
            reel_buffer copy = {.length = 1 + (size_t)random_below(&seed, inputs[i].length)};
            copy.length = round % 2 ? copy.length : inputs[i].length;
            copy.data = malloc(copy.length); /* exactly, so that a sanitiser sees overruns */
            assert_non_null(copy.data);
            memcpy(copy.data, inputs[i].data, copy.length);
            copy.data[random_below(&seed, copy.length)] = (char)random_below(&seed, 256);
            dump all = {0};
            reel_error error = {0};
            reel_status status = read_all(&copy, 1, &all, &error);
            assert_true(status == REEL_OK || (error.code == status && *error.message));
            assert_int_not_equal(status, REEL_ERROR_MEMORY);
            refused += status != REEL_OK;
            free(all.text.data);
            free(copy.data);
        }
        assert_true(refused > 0);
        free(inputs[i].data);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(retiring_changes_nothing),
                                       cmocka_unit_test(whole_chains_equal_single_lines),
                                       cmocka_unit_test(damage_is_read_or_explained)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
