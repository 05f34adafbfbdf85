#include "writer/archive/captures.h"

#include "format/base/text.h"

reel_status reel_archive_set_capture(archive_captures *captures, uint32_t number,
                                     const reel_info *info, reel_error *error) {
    reel_metadata *metadata = &captures->scratch;
    reel_info own = *info;
    const reel_info *earlier = reel_archive_capture(captures, number);
    own.capture_count = 0;
    if (earlier) {
        own.columns = earlier->columns;
        own.metrics = earlier->metrics;
        own.metric_count = earlier->metric_count;
        own.metric = own.metric < own.metric_count ? own.metric : earlier->metric;
    }
    /* That is no name to remember: a reader will use the archive's own. */
    if (own.name && strcmp(own.name, reel_input_name("-")) == 0)
        own.name = NULL;
    if (own.columns & REEL_COLUMN_TIMES && own.time_resolution_ns < captures->time_resolution_ns)
        own.time_resolution_ns = captures->time_resolution_ns;
    if (!reel_archive_times_fit(&own))
        return reel_fail(error, REEL_ERROR_LIMIT,
                         "the start or the interval is outside the limits on times");
    REEL_TRY(reel_metadata_copy(metadata, &own, error));
    for (const reel_pair *pair = captures->added.info.properties; pair->key; pair++)
        reel_metadata_set(metadata, reel_text(pair->key), reel_text(pair->value));
    REEL_TRY(reel_metadata_check(metadata, error));
    REEL_TRY(reel_captures_set(&captures->infos, number, &metadata->info, error));
    return REEL_EXTEND(captures->tallies, captures->infos.count) ? REEL_OK
                                                                 : reel_fail_memory(error);
}

bool reel_archive_use_capture(archive_captures *captures, uint32_t number, uint64_t segment) {
    uint64_t *listed = &captures->tallies.items[number].listed_in_segment;
    if (!number || *listed == segment) /* the segment record itself describes the first */
        return true;
    *listed = segment;
    return REEL_PUSH(captures->unlisted, number);
}

static int by_number(const void *a, const void *b) {
    return REEL_ORDER(*(const uint32_t *)a, *(const uint32_t *)b);
}

void reel_archive_put_unlisted(archive_captures *captures, reel_buffer *list) {
    reel_ids *numbers = &captures->unlisted;
    archive_capture_entry before = {0};
    reel_buffer fields = {0};
    qsort(numbers->items, numbers->count, sizeof *numbers->items, by_number);
    for (size_t i = 0; i < numbers->count; i++) {
        reel_archive_put_info(&fields, captures->infos.items[numbers->items[i]], NULL);
        reel_archive_put_entry(list, &(archive_capture_entry){.number = numbers->items[i]}, &before,
                               &fields);
    }
    numbers->count = 0;
    free(fields.data);
}

void reel_archive_put_capture_table(const archive_captures *captures, reel_buffer *list) {
    archive_capture_entry before = {0};
    reel_buffer fields = {0};
    for (size_t number = 0; number < captures->infos.count; number++) {
        const archive_capture_tally *tally = &captures->tallies.items[number];
        archive_capture_entry entry = {.number = number,
                                       .samples = tally->samples,
                                       .earliest = tally->earliest,
                                       .latest = tally->latest};
        if (!captures->infos.items[number])
            continue;
        reel_archive_put_info(&fields, captures->infos.items[number], NULL);
        reel_archive_put_entry(list, &entry, &before, &fields);
    }
    free(fields.data);
}

void reel_archive_captures_free(archive_captures *captures) {
    reel_metadata_free(&captures->added);
    reel_metadata_free(&captures->scratch);
    reel_captures_free(&captures->infos);
    free(captures->tallies.items);
    free(captures->unlisted.items);
}
