/* The stacks are written at once, while the other columns wait. */
#include "convert/outputs/gecko/samples.h"

#include "convert/outputs/gecko/schema.h"
#include "convert/text/json.h"

enum {
    REMEMBERED_BITS = 12,
    LONGEST_STEP_BYTES = 21,
    NUMBER_BYTES = 48 /* for a comma, any number, and what writing it spills over */
};

/* The same few time steps and stacks come again and again, so their text is kept. */
typedef struct {
    char text[11]; /* with its comma */
    uint8_t length;
    uint32_t value_plus_one;
} remembered_number;

struct reel_gecko_numbers {
    remembered_number stacks[1 << REMEMBERED_BITS], steps[1 << REMEMBERED_BITS];
};

__attribute__((noinline)) static char *write_new(char *at, remembered_number *number, int64_t value,
                                                 uint32_t decimals) {
    reel_buffer digits = {.data = at, .length = 1, .capacity = NUMBER_BYTES};
    *at = ',';
    reel_put_decimal(&digits, value, decimals);
    if (value < UINT32_MAX && digits.length <= sizeof number->text) {
        memcpy(number->text, at, sizeof number->text);
        number->length = (uint8_t)digits.length;
        number->value_plus_one = (uint32_t)value + 1;
    }
    return at + digits.length;
}

/* For a value >= 0. */
static inline char *write_number(char *at, remembered_number *known, int64_t value,
                                 uint32_t decimals) {
    remembered_number *number = &known[(uint32_t)value * 0x9e3779b1U >> (32 - REMEMBERED_BITS)];
    if (REEL_UNLIKELY(number->value_plus_one != (uint64_t)value + 1))
        return write_new(at, number, value, decimals);
    memcpy(at, number, sizeof *number);
    return at + number->length;
}

/* No stack is longer than a remembered number. */
static void put_stacks(reel_gecko_samples *samples, const reel_stretch *stretch, size_t first) {
    reel_buffer *out = samples->out;
    char *at = reel_buffer_room(
        out, (stretch->count + stretch->repeats) * sizeof(remembered_number) + NUMBER_BYTES);
    if (!at)
        return;
    remembered_number *known = samples->numbers->stacks;
    const reel_moment *last = &stretch->moments[stretch->count - 1];
    for (const reel_moment *moment = stretch->moments + first; moment <= last; moment++)
        at = write_number(at, known, moment->stack - 1, 0);
    if (stretch->repeats) {
        char text[NUMBER_BYTES] = "";
        size_t length = (size_t)(write_number(text, known, last->stack - 1, 0) - text);
        for (size_t left = stretch->repeats; left; left--, at += length)
            memcpy(at, text, sizeof(remembered_number));
    }
    out->length = (size_t)(at - out->data);
}

static void put_steps(reel_gecko_samples *samples, const reel_stretch *stretch, size_t first) {
    reel_buffer *out = &samples->steps->buffer;
    size_t count = stretch->count;
    size_t repeats = stretch->repeats;
    char *at = reel_buffer_room(out, (count + repeats) * LONGEST_STEP_BYTES + NUMBER_BYTES);
    if (!at)
        return;
    remembered_number *known = samples->numbers->steps;
    if (!samples->is_timed) {
        for (size_t i = first; i < count + repeats; i++)
            at = write_number(at, known, samples->markers->period_ns, 6);
    } else {
        int64_t last_ns = samples->last_ns;
        for (size_t i = first; i < count; last_ns = stretch->moments[i++].time)
            at = write_number(at, known, stretch->moments[i].time - last_ns, 6);
        for (size_t i = 0; i < repeats; i++)
            at = write_number(at, known, reel_repeat_step(stretch, i), 6);
    }
    out->length = (size_t)(at - out->data);
}

static void put_weights(const reel_gecko_samples *samples, const reel_stretch *stretch) {
    reel_buffer *out = &samples->weights->buffer;
    for (size_t i = 0; i < stretch->count + stretch->repeats; i++) {
        int64_t weight = stretch->moments[i < stretch->count ? i : stretch->count - 1].weight;
        reel_put_text(out, samples->count + i ? "," : "");
        if (samples->weight_scale == 1)
            reel_put_integer(out, weight);
        else
            reel_put_double(out, (double)weight * samples->weight_scale, 9);
    }
}

static void take_stretch(void *context, const reel_stretch *stretch) {
    reel_gecko_samples *samples = context;
    size_t first = !samples->count; /* the very first has no comma, and a time for its step */
    if (first) {
        samples->last_ns = stretch->moments->time;
        reel_put_unsigned(samples->out, stretch->moments->stack - 1);
        reel_put_gecko_time(&samples->steps->buffer, samples->last_ns - samples->markers->zero_ns);
    }
    put_stacks(samples, stretch, first);
    put_steps(samples, stretch, first);
    if (samples->has_weights)
        put_weights(samples, stretch);
    if (samples->is_timed)
        reel_markers_add(samples->markers, stretch);
    samples->last_ns = stretch->last_time;
    samples->count += stretch->count + stretch->repeats;
}

reel_status reel_gecko_samples_start(reel_gecko_samples *samples, reel_error *error) {
    if (!(samples->steps = reel_sink_open_spool(error)) ||
        !(samples->weights = reel_sink_open_spool(error)))
        return error->code;
    samples->numbers = calloc(1, sizeof *samples->numbers);
    return samples->numbers ? REEL_OK : reel_fail_memory(error);
}

reel_status reel_put_gecko_samples(reel_gecko_samples *samples, uint32_t thread,
                                   reel_error *error) {
    reel_timeline *timeline = samples->markers->timeline;
    reel_buffer *out = samples->out;
    samples->count = 0;
    reel_put_text(out, "{\"stack\":[");
    REEL_TRY(reel_play_thread(timeline, thread, take_stretch, samples, error));
    reel_put_text(out, "],\"timeDeltas\":[");
    REEL_TRY(reel_spool_move(samples->steps, out, error));
    reel_put_text(out, samples->has_weights ? "],\"weight\":[" : "],\"weight\":null");
    REEL_TRY(reel_spool_move(samples->weights, out, error));
    reel_put_text(out, samples->has_weights ? "]" : "");
    reel_json_text(out, "weightType", samples->weight_type);
    reel_json_integer(out, "length", (int64_t)samples->count, true);
    reel_put_char(out, '}');
    return REEL_OK;
}

void reel_gecko_samples_free(reel_gecko_samples *samples) {
    reel_sink_close(samples->steps);
    reel_sink_close(samples->weights);
    free(samples->numbers);
}
