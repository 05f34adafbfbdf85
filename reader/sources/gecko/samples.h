/* Reads a thread's table of samples, row by row. */
#ifndef REEL_GECKO_SAMPLES_H
#define REEL_GECKO_SAMPLES_H

#include "reader/sources/gecko/file.h"

typedef struct {
    const gecko_thread *thread;
    uint64_t taken, count;
    bool has_deltas, has_weights, has_cpu;
    reel_column_reader stacks, times, weights, cpu_times;

    /* The sample at hand. */
    int64_t stack;   /* a row of the stack table, or REEL_JSON_NULL */
    int64_t time_ns; /* on its process's clock */
    int64_t cpu_ns;  /* since the sample before, or REEL_JSON_NULL */
    reel_json_number weight;
} gecko_samples;

/* `cpu_decimals` scale the CPU times to nanoseconds. */
reel_status reel_gecko_start_samples(gecko_samples *samples, gecko_file *file,
                                     const gecko_thread *thread, uint32_t cpu_decimals,
                                     reel_error *error);
/* While taken < count. */
reel_status reel_gecko_take_sample(gecko_samples *samples, reel_error *error);

#endif
