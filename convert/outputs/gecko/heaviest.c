#include "convert/outputs/gecko/heaviest.h"

enum {
    MOST_VISIBLE = 15 /* as when the profiler chooses */
};

typedef struct {
    size_t index;
    int64_t weight;
} weighed_thread;

static void add_weights(void *context, const reel_stretch *stretch) {
    int64_t *sum = context;
    for (size_t i = 0; i < stretch->count; i++)
        *sum += llabs(stretch->moments[i].weight);
    *sum += llabs(stretch->moments[stretch->count - 1].weight) * (int64_t)stretch->repeats;
}

reel_status reel_put_heaviest_threads(reel_timeline *timeline, reel_buffer *out,
                                      reel_error *error) {
    weighed_thread heaviest[MOST_VISIBLE + 1];
    size_t count = 0;
    for (size_t index = 0; index < timeline->threads.count; index++) {
        int64_t weight = 0;
        REEL_TRY(reel_play_thread(timeline, timeline->threads.items[index], add_weights, &weight,
                                  error));
        size_t place = count;
        for (; place && heaviest[place - 1].weight < weight; place--)
            heaviest[place] = heaviest[place - 1];
        heaviest[place] = (weighed_thread){index, weight};
        count += count < MOST_VISIBLE;
    }
    if (!count)
        return REEL_OK;
    reel_put_format(out, ",\"initialSelectedThreads\":[%zu],\"initialVisibleThreads\":[",
                    heaviest[0].index);
    for (size_t i = 0; i < count; i++)
        reel_put_format(out, "%s%zu", i ? "," : "", heaviest[i].index);
    reel_put_char(out, ']');
    return REEL_OK;
}
