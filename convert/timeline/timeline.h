/* Outputs that list each thread's samples in order. Such a format sets `create` to
 * reel_timeline_create and `data` to its reel_timeline_report. */
#ifndef REEL_TIMELINE_H
#define REEL_TIMELINE_H

#include <stackreel/convert.h>

#include "convert/timeline/playback.h"
#include "convert/tree/detail.h"

typedef struct {
    const reel_output_context *context;
    const reel_info *info; /* once finished */
    reel_tables tables;
    reel_reducer reducer;
    reel_store store; /* a track for each thread id; some may be empty */
    reel_ids threads; /* those with samples, in an order that does not depend on the input's */
    uint32_t metric;  /* that the weights are of */
} reel_timeline;

typedef struct {
    reel_detail detail;
    /* Optional: the metric to keep, where the format cannot hold every one. By default it is
     * the chosen one, or the time that it stands for where captures differ in rate. */
    uint32_t (*choose_metric)(const reel_output_context *context, const reel_info *info);
    reel_status (*render)(reel_timeline *timeline, reel_buffer *out, reel_error *error);
} reel_timeline_report;

const reel_collector *reel_timeline_create(const reel_output_context *context, reel_error *error);

/* The capture that all of a thread's samples are of, or else the whole. */
const reel_info *reel_capture_of_thread(const reel_timeline *timeline, uint32_t thread);

/* Hands a thread's samples to `take`, in order of time. */
reel_status reel_play_thread(reel_timeline *timeline, uint32_t thread, reel_stretch_fn take,
                             void *context, reel_error *error);

/* The thread's name for people, as a JSON string. */
void reel_put_thread_json(reel_timeline *timeline, uint32_t thread, reel_buffer *out);

#endif
