/* The smallest collector: counts the samples that pass through a function. */
#include <stackreel/reader.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    const char *name;
    long long samples;
} counter;

static reel_status count(void *self, const reel_tables *tables, const reel_batch *batch,
                         reel_error *error) {
    counter *wanted = self;
    (void)error;
    for (size_t row = 0; row < batch->count; row++) {
        reel_site site;
        bool found = false;
        for (uint32_t stack = batch->stacks[row]; !found && reel_walk(tables, &stack, &site);)
            found = strcmp(site.name.data, wanted->name) == 0;
        wanted->samples += found ? batch->counts[row] : 0;
    }
    return REEL_OK;
}

int main(int argc, char **argv) {
    counter wanted = {argc == 3 ? argv[2] : NULL, 0};
    reel_collector collector = {.size = sizeof collector, .self = &wanted, .samples = count};
    reel_error error = {.message = "usage: count PROFILE FUNCTION"};
    reel_reader *reader = wanted.name ? reel_reader_open(argv[1], NULL, &error) : NULL;
    bool done = reader && reel_replay(reader, &collector, &error) == REEL_OK;
    reel_reader_close(reader);
    if (done)
        printf("%lld\n", wanted.samples);
    else
        (void)fprintf(stderr, "%s\n", error.message);
    return !done;
}
