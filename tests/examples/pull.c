/* A pull loop, with no callbacks: finds the deepest stack and the mean depth. */
#include <stackreel/reader.h>
#include <stdio.h>

static reel_status measure(reel_reader *reader, reel_error *error) {
    double samples = 0;
    double frames = 0;
    unsigned deepest = 0;
    const reel_tables *tables = NULL;
    const reel_batch *batch = NULL;
    reel_status status = REEL_OK;
    while ((status = reel_reader_next(reader, REEL_COLUMN_STACKS, &tables, &batch, error)) ==
               REEL_OK &&
           batch) {
        for (size_t row = 0; row < batch->count; row++) {
            unsigned depth = reel_stack_at(tables, batch->stacks[row])->depth;
            deepest = depth > deepest ? depth : deepest;
            samples += (double)batch->counts[row];
            frames += (double)batch->counts[row] * depth;
        }
    }
    if (status == REEL_OK)
        printf("%.0f samples, %.1f frames deep on average, %u at most\n", samples,
               samples > 0 ? frames / samples : 0, deepest);
    return status;
}

int main(int argc, char **argv) {
    reel_error error = {.message = "usage: pull PROFILE"};
    reel_reader *reader = argc == 2 ? reel_reader_open(argv[1], NULL, &error) : NULL;
    bool done = reader && measure(reader, &error) == REEL_OK;
    reel_reader_close(reader);
    if (!done)
        (void)fprintf(stderr, "%s\n", error.message);
    return !done;
}
