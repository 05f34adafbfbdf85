/* A thread's table of samples. */
#ifndef REEL_GECKO_SAMPLES_H
#define REEL_GECKO_SAMPLES_H

#include "convert/outputs/gecko/markers.h"

/* Zero it and set the fields before `steps`. Free it whether or not it starts. */
typedef struct {
    reel_buffer *out;
    reel_markers *markers; /* which get the samples too */
    bool is_timed, has_weights;
    const char *weight_type;
    double weight_scale;
    reel_sink *steps, *weights;
    struct reel_gecko_numbers *numbers;
    uint64_t count; /* of the thread at hand */
    int64_t last_ns;
} reel_gecko_samples;

reel_status reel_gecko_samples_start(reel_gecko_samples *samples, reel_error *error);
reel_status reel_put_gecko_samples(reel_gecko_samples *samples, uint32_t thread, reel_error *error);
void reel_gecko_samples_free(reel_gecko_samples *samples);

#endif
