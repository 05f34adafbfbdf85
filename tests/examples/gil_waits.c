/* A plug-in that lists the longest waits for the GIL:
 *
 *     stackreel convert profile.bin --plugin ./gil_waits.so -f gil-waits --option count=5
 */
#include <inttypes.h>
#include <stackreel/convert.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MOST_LISTED = 100
};

/* It holds copies and no ids, because ids end whenever the tables are retired. */
typedef struct {
    reel_thread thread;
    bool is_waiting;
    int64_t start_ns, end_ns;
    char function[120];
} gil_wait;

typedef struct {
    reel_collector collector;
    reel_sink *sink;
    gil_wait *threads; /* the latest wait of each */
    size_t thread_count;
    gil_wait longest[MOST_LISTED + 1];
    size_t listed, wanted;
} gil_waits;

static int64_t length_of(const gil_wait *wait) {
    return wait->end_ns - wait->start_ns;
}

static void end_wait(gil_waits *self, gil_wait *wait) {
    size_t place = self->listed;
    for (; place && length_of(&self->longest[place - 1]) < length_of(wait); place--)
        self->longest[place] = self->longest[place - 1];
    self->longest[place] = *wait;
    self->listed += self->listed < self->wanted;
    wait->is_waiting = false;
}

static gil_wait *wait_of(gil_waits *self, const reel_thread *thread) {
    for (size_t i = self->thread_count; i-- > 0;) {
        const reel_thread *known = &self->threads[i].thread;
        if (known->tid == thread->tid && known->interpreter == thread->interpreter &&
            known->origin == thread->origin)
            return &self->threads[i];
    }
    gil_wait *more = realloc(self->threads, (self->thread_count + 1) * sizeof *more);
    if (!more)
        return NULL;
    self->threads = more;
    more[self->thread_count] = (gil_wait){.thread = *thread};
    return &more[self->thread_count++];
}

static reel_status begin(void *self, const reel_info *info, reel_error *error) {
    (void)self;
    if (info->columns & REEL_COLUMN_STATES && info->columns & REEL_COLUMN_TIMES)
        return REEL_OK;
    return reel_fail(error, REEL_ERROR_UNSUPPORTED, "gil-waits needs thread states and times");
}

static reel_status samples(void *self, const reel_tables *tables, const reel_batch *batch,
                           reel_error *error) {
    gil_wait *wait = NULL;
    for (size_t row = 0; row < batch->count; row++) {
        if (!wait || batch->threads[row] != batch->threads[row - 1])
            wait = wait_of(self, reel_thread_at(tables, batch->threads[row]));
        if (!wait)
            return reel_fail(error, REEL_ERROR_MEMORY, "out of memory");
        bool is_waiting = batch->states[row] & REEL_STATE_GIL_WAIT;
        wait->end_ns = batch->times[row];
        if (wait->is_waiting && !is_waiting)
            end_wait(self, wait);
        if (is_waiting && !wait->is_waiting) {
            uint32_t stack = batch->stacks[row];
            reel_site site = {.name = {"", 0}};
            (void)reel_walk(tables, &stack, &site);
            (void)snprintf(wait->function, sizeof wait->function, "%s", site.name.data);
            wait->start_ns = batch->times[row];
            wait->is_waiting = true;
        }
    }
    return REEL_OK;
}

static reel_status finish(void *context, const reel_info *info, reel_error *error) {
    gil_waits *self = context;
    (void)error;
    for (size_t i = 0; i < self->thread_count; i++)
        if (self->threads[i].is_waiting)
            end_wait(self, &self->threads[i]);
    for (gil_wait *wait = self->longest; wait < self->longest + self->listed; wait++) {
        for (char *letter = wait->function; *letter; letter++)
            if (*letter < ' ' ||
                *letter > '~') /* names come from the profile: keep them harmless */
                *letter = '?';
        reel_sink_printf(self->sink, "%.3f ms at %.3f s, thread %" PRIu64 ", in %s\n",
                         (double)length_of(wait) / 1e6,
                         (double)(wait->start_ns - info->start_ns) / 1e9, wait->thread.tid,
                         wait->function);
    }
    return REEL_OK;
}

static void destroy(void *self) {
    free(((gil_waits *)self)->threads);
    free(self);
}

static const reel_collector *create(const reel_output_context *context, reel_error *error) {
    const char *count = reel_pair_value(context->settings, "count");
    long wanted = count ? strtol(count, NULL, 10) : 10;
    if (wanted < 1 || wanted > MOST_LISTED) {
        (void)reel_fail(error, REEL_ERROR_ARGUMENT, "count must be from 1 to %d", MOST_LISTED);
        return NULL;
    }
    gil_waits *self = calloc(1, sizeof *self);
    if (!self) {
        (void)reel_fail(error, REEL_ERROR_MEMORY, "out of memory");
        return NULL;
    }
    self->sink = context->sink;
    self->wanted = (size_t)wanted;
    self->collector = (reel_collector){.size = sizeof(reel_collector),
                                       .self = self,
                                       .begin = begin,
                                       .samples = samples,
                                       .finish = finish,
                                       .destroy = destroy};
    return &self->collector;
}

static const reel_format format = {
    .size = sizeof format,
    .name = "gil-waits",
    .description = "the longest waits for the GIL",
    .create = create,
    .settings = (const reel_option[]){{"count", "N", "how many to list"}, {0}}};

const reel_plugin stackreel_plugin = {REEL_PLUGIN_ABI, (const reel_format *const[]){&format, NULL}};
