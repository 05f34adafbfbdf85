#include "convert/text/negatives.h"

#include <stdlib.h>

#include "convert/text/quantity.h"

reel_status reel_note_negatives(const reel_output_context *context, const reel_metric *metric,
                                int64_t sum, reel_error *error) {
    if (!sum)
        return REEL_OK;
    reel_buffer amount = {0};
    reel_put_grouped(&amount, sum, metric->decimals);
    if (!amount.failed)
        reel_warn(context->warn, context->user,
                  "%s cannot hold negative weights, so %.*s %.100s are left out; top and the HTML "
                  "page show them",
                  context->format->name, (int)amount.length, amount.data, reel_unit_name(metric));
    free(amount.data);
    return amount.failed ? reel_fail_memory(error) : REEL_OK;
}
