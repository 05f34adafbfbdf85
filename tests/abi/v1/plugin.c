/* A plug-in of the first release: writes the producer and the total weight. */
#include <stackreel/convert.h>
#include <stdlib.h>

typedef struct {
    reel_collector collector;
    reel_sink *sink;
    long long weight;
} total;

static reel_status add(void *self, const reel_tables *tables, const reel_batch *batch,
                       reel_error *error) {
    (void)tables, (void)error;
    for (size_t row = 0; row < batch->count; row++)
        ((total *)self)->weight += batch->weights[row];
    return REEL_OK;
}

static reel_status finish(void *self, const reel_info *info, reel_error *error) {
    const total *sum = self;
    (void)error;
    reel_sink_printf(sum->sink, "%s: %lld %s\n", info->producer, sum->weight,
                     info->metrics[info->metric].name);
    return REEL_OK;
}

static const reel_collector *create(const reel_output_context *context, reel_error *error) {
    total *sum = malloc(sizeof *sum);
    if (!sum) {
        (void)reel_fail(error, REEL_ERROR_MEMORY, "out of memory");
        return NULL;
    }
    *sum = (total){{sizeof(reel_collector), sum, REEL_COLUMN_STACKS, NULL, add, NULL, finish, free},
                   context->sink,
                   0};
    return &sum->collector;
}

static const reel_format format = {.size = sizeof format, .name = "total", .create = create};

const reel_plugin stackreel_plugin = {REEL_PLUGIN_ABI, (const reel_format *const[]){&format, NULL}};
