#include "reader/core/merge.h"

#include "format/base/text.h"

#define NO_METRIC UINT32_MAX

static const reel_metric time_metric = {.name = "time", .unit = "nanoseconds"};

/* Measured rates always differ a little; past this ratio, plain counts would mislead. */
static const double rate_tolerance = 1.1;

bool reel_apply_options(reel_info *info, const reel_reader_options *options) {
    if (options->interval_ns) {
        info->interval_ns = options->interval_ns;
        info->attempts_per_second = 0;
        info->known &= ~(uint32_t)REEL_KNOWN_RATE;
    }
    bool found = !options->metric;
    for (uint32_t i = 0; options->metric && i < info->metric_count; i++) {
        if (strcmp(info->metrics[i].name, options->metric) == 0) {
            info->metric = i;
            found = true;
        }
    }
    return found;
}

static bool same_metric(const reel_metric *a, const reel_metric *b) {
    return strcmp(a->name, b->name) == 0 && strcmp(a->unit, b->unit) == 0;
}

/* The last match, so that a count with fractions is preferred to the whole count before it. */
static uint32_t find_metric(const reel_info *info, const reel_metric *wanted) {
    for (uint32_t i = info->metric_count; i-- > 0;)
        if (same_metric(&info->metrics[i], wanted) &&
            !(info->metrics[i].flags & REEL_METRIC_IMPLIED))
            return i;
    return NO_METRIC;
}

static const reel_info *part_info(const reel_parts *parts, size_t index) {
    return &parts->items[index]->metadata.info;
}

static const reel_metric *shown_metric(const reel_info *info) {
    return &info->metrics[info->metric];
}

/* Adds the metric if every part has it. Returns its index in `merged`, or NO_METRIC. */
static uint32_t add_if_shared(reel_metadata *merged, const reel_parts *parts, reel_metric metric) {
    metric.decimals = 0;
    for (size_t i = 0; i < parts->count; i++) {
        const reel_info *info = part_info(parts, i);
        uint32_t found = find_metric(info, &metric);
        if (found == NO_METRIC)
            return NO_METRIC;
        if (info->metrics[found].decimals > metric.decimals)
            metric.decimals = info->metrics[found].decimals;
    }
    uint32_t known = find_metric(&merged->info, &metric);
    if (known != NO_METRIC && merged->metrics[known].decimals == metric.decimals)
        return known;
    return reel_metadata_add_metric(merged, &metric);
}

static reel_status refuse_metrics(const reel_parts *parts, reel_error *error) {
    const reel_metric *first = shown_metric(part_info(parts, 0));
    size_t other = 1;
    while (other + 1 < parts->count && same_metric(first, shown_metric(part_info(parts, other))))
        other++;
    const reel_metric *second = shown_metric(part_info(parts, other));
    return reel_fail(error, REEL_ERROR_UNSUPPORTED,
                     "cannot merge %s, which measures %s (%s), with %s, which measures %s (%s); "
                     "--metric picks one that they share",
                     parts->items[0]->name, first->name, first->unit, parts->items[other]->name,
                     second->name, second->unit);
}

static reel_status merge_metrics(reel_metadata *merged, const reel_parts *parts,
                                 const reel_reader_options *options, reel_error *error) {
    const reel_info *first = part_info(parts, 0);
    double least = reel_metric_seconds(first, first->metric);
    double most = least;
    bool same = true;
    for (size_t i = 0; i < parts->count; i++) {
        const reel_info *info = part_info(parts, i);
        double seconds = reel_metric_seconds(info, info->metric);
        least = seconds < least ? seconds : least;
        most = seconds > most ? seconds : most;
        same = same && same_metric(shown_metric(first), shown_metric(info));
        merged->metrics[0].flags |= info->metrics[0].flags;
    }
    for (uint32_t i = 1; i < first->metric_count; i++)
        (void)add_if_shared(merged, parts, first->metrics[i]);
    uint32_t shared = same ? add_if_shared(merged, parts, *shown_metric(first)) : NO_METRIC;
    bool uneven = reel_metric_is_samples(shown_metric(first)) &&
                  (most > least * rate_tolerance || (most > least && !merged->info.interval_ns));
    if (least > 0 && (shared == NO_METRIC || uneven)) {
        uint32_t time = find_metric(&merged->info, &time_metric);
        time = time == NO_METRIC ? reel_metadata_add_metric(merged, &time_metric) : time;
        if (shared == NO_METRIC || !merged->info.interval_ns)
            shared = time;
        else if (!options->metric)
            reel_warn(options->warn, options->user,
                      "the inputs reached different rates, from %.0f to %.0f samples a second; "
                      "--metric time weighs them by time",
                      1 / most, 1 / least);
    } else if (uneven && shared != NO_METRIC) {
        reel_warn(options->warn, options->user,
                  "some inputs do not say what a sample stands for, so all samples count alike; "
                  "--interval sets it");
    }
    if (shared == NO_METRIC && !options->metric)
        return refuse_metrics(parts, error);
    merged->info.metric = shared == NO_METRIC ? 0 : shared;
    return reel_metadata_check(merged, error);
}

/* Keeps what all parts agree on, the earliest start, and their overall rate. */
static void merge_facts(reel_metadata *merged, const reel_parts *parts) {
    const reel_info *first = part_info(parts, 0);
    reel_info *all = &merged->info;
    all->format = first->format;
    all->producer = first->producer;
    all->mode = first->mode;
    all->clock = first->clock;
    all->interval_ns = first->interval_ns;
    all->known = REEL_KNOWN_START | REEL_KNOWN_RATE | REEL_KNOWN_LOST;
    all->start_ns = INT64_MAX;
    double seconds = 0;
    double ticks = 0;
    for (size_t i = 0; i < parts->count; i++) {
        const reel_info *info = part_info(parts, i);
        all->format = strcmp(all->format, info->format) == 0 ? all->format : "mixed";
        all->producer = strcmp(all->producer, info->producer) == 0 ? all->producer : "";
        all->mode = all->mode == info->mode ? all->mode : REEL_MODE_UNKNOWN;
        all->clock = all->clock == info->clock ? all->clock : REEL_CLOCK_UNKNOWN;
        all->interval_ns = all->interval_ns == info->interval_ns ? all->interval_ns : 0;
        all->known &= info->known;
        all->columns |= info->columns;
        all->lost_samples += info->lost_samples;
        if (info->time_resolution_ns > all->time_resolution_ns)
            all->time_resolution_ns = info->time_resolution_ns;
        if (info->start_ns < all->start_ns) {
            all->start_ns = info->start_ns;
            all->unix_start_ns = info->unix_start_ns;
        }
        double length = info->duration_seconds > 0 ? info->duration_seconds : 1;
        double period = reel_metric_seconds(info, 0);
        seconds += length;
        ticks += period > 0 ? length / period : 0;
    }
    if (!all->interval_ns)
        all->known &= ~(uint32_t)REEL_KNOWN_RATE;
    all->attempts_per_second = all->known & REEL_KNOWN_RATE ? ticks / seconds : 0;
    all->start_ns = all->known & REEL_KNOWN_START ? all->start_ns : 0;
    all->lost_samples = all->known & REEL_KNOWN_LOST ? all->lost_samples : 0;
    all->format = reel_metadata_keep(merged, reel_text(all->format));
    all->producer = reel_metadata_keep(merged, reel_text(all->producer));
    for (const reel_pair *pair = first->properties; pair->key; pair++) {
        bool shared = true;
        for (size_t i = 1; shared && i < parts->count; i++) {
            const char *value = reel_pair_value(part_info(parts, i)->properties, pair->key);
            shared = value && strcmp(value, pair->value) == 0;
        }
        if (shared)
            reel_metadata_set(merged, reel_text(pair->key), reel_text(pair->value));
    }
}

/* Zeros would pass for real times and states, so those columns need every part. */
static void drop_partial_columns(reel_info *all, const reel_parts *parts,
                                 const reel_reader_options *options) {
    for (size_t i = 0; i < parts->count; i++) {
        uint32_t missing =
            all->columns & ~part_info(parts, i)->columns & (REEL_COLUMN_TIMES | REEL_COLUMN_STATES);
        if (missing)
            reel_warn(options->warn, options->user, "%s has no %s, so the merged profile has none",
                      parts->items[i]->name,
                      missing == REEL_COLUMN_TIMES    ? "times"
                      : missing == REEL_COLUMN_STATES ? "thread states"
                                                      : "times or thread states");
        all->columns &= ~missing;
    }
}

static void warn_of_modes(const reel_parts *parts, const reel_reader_options *options) {
    const reel_part *first = NULL;
    for (size_t i = 0; i < parts->count; i++) {
        uint32_t mode = part_info(parts, i)->mode;
        if (mode && !first)
            first = parts->items[i];
        if (mode && mode != first->metadata.info.mode) {
            reel_warn(options->warn, options->user, "%s is a %s capture but %s is a %s capture",
                      first->name, reel_mode_name(first->metadata.info.mode), parts->items[i]->name,
                      reel_mode_name(mode));
            return;
        }
    }
}

reel_status reel_merge_metadata(reel_metadata *merged, const reel_parts *parts,
                                const reel_reader_options *options, reel_error *error) {
    if (parts->count == 1)
        return reel_metadata_copy(merged, part_info(parts, 0), error);
    merge_facts(merged, parts);
    REEL_TRY(merge_metrics(merged, parts, options, error));
    drop_partial_columns(&merged->info, parts, options);
    warn_of_modes(parts, options);
    return REEL_OK;
}

reel_status reel_check_late_part(const reel_info *merged, const reel_source *part,
                                 reel_error *error) {
    const reel_info *info = &part->metadata.info;
    uint32_t differing =
        (info->columns & ~merged->columns) |
        (merged->columns & ~info->columns & (REEL_COLUMN_TIMES | REEL_COLUMN_STATES));
    if (differing || info->metric_count > merged->metric_count ||
        (merged->interval_ns && info->interval_ns != merged->interval_ns))
        return reel_fail_at(
            error, REEL_ERROR_UNSUPPORTED, part->input->offset,
            "a joined profile has other columns, metrics or another interval than the first, which "
            "a stream reveals too late; read it from a plain file");
    return REEL_OK;
}

reel_status reel_adapter_start(reel_adapter *adapter, const reel_info *merged,
                               const reel_source *part, reel_error *error) {
    const reel_info *info = &part->metadata.info;
    for (uint32_t i = 0; i < merged->metric_count; i++) {
        const reel_metric *wanted = &merged->metrics[i];
        bool in_place =
            i == 0 || (i < info->metric_count && same_metric(wanted, &info->metrics[i]));
        uint32_t found = in_place ? i : find_metric(info, wanted);
        double factor = 1;
        if (found != NO_METRIC) {
            for (uint32_t d = info->metrics[found].decimals; d < wanted->decimals; d++)
                factor *= 10;
            factor = info->metrics[found].decimals > wanted->decimals ? 0 : factor;
        } else {
            found = info->metric;
            factor = same_metric(wanted, &time_metric) ? reel_metric_seconds(info, found) * 1e9 : 0;
            /* Whole nanoseconds, so that a folded row weighs what its samples would. */
            factor = factor >= 1 && factor < 1e18 ? (double)(int64_t)(factor + 0.5) : factor;
        }
        if (factor <= 0)
            return reel_fail(error, REEL_ERROR_UNSUPPORTED,
                             "a joined profile lacks the metric %s of the first; name the parts "
                             "as separate inputs",
                             wanted->name);
        adapter->sources[i].metric = found;
        adapter->sources[i].factor = factor;
    }
    adapter->first_origin = adapter->next_origin;
    adapter->next_origin++;
    adapter->threads.count = 0;
    return REEL_OK;
}

static reel_status scale(int64_t *scaled, const int64_t *values, size_t count, double factor,
                         reel_error *error) {
    for (size_t row = 0; row < count; row++) {
        double product = (double)values[row] * factor;
        if (!(product < (double)REEL_MAX_MAGNITUDE && product > -(double)REEL_MAX_MAGNITUDE))
            return reel_fail(error, REEL_ERROR_LIMIT, "a weight passes the limit of 2^62");
        scaled[row] = (int64_t)(product + (product < 0 ? -0.5 : 0.5));
    }
    return REEL_OK;
}

reel_status reel_adapt(reel_adapter *adapter, const reel_info *merged, const reel_source *part,
                       const reel_tables **tables, reel_batch *batch, reel_error *error) {
    *batch = reel_rows_batch(&part->rows, 0);
    for (uint32_t i = 0; i < merged->metric_count; i++) {
        adapter->columns[i] = part->rows.values[adapter->sources[i].metric];
        if (adapter->sources[i].factor == 1)
            continue;
        if (!REEL_RESERVE(adapter->scaled, (size_t)merged->metric_count * REEL_BATCH_ROWS))
            return reel_fail_memory(error);
        int64_t *scaled = adapter->scaled.items + (size_t)i * REEL_BATCH_ROWS;
        REEL_TRY(
            scale(scaled, adapter->columns[i], batch->count, adapter->sources[i].factor, error));
        adapter->columns[i] = scaled;
    }
    static const int64_t zeros[REEL_BATCH_ROWS];
    if (!(merged->columns & REEL_COLUMN_TIMES))
        batch->times = zeros;
    if (!(merged->columns & REEL_COLUMN_STATES))
        batch->states = (const uint8_t *)zeros;
    batch->values = adapter->columns;
    batch->capture_info = &part->metadata.info;
    batch->weights = adapter->columns[merged->metric];

    while (adapter->threads.count < part->tables.threads.count) {
        reel_thread thread = part->tables.threads.items[adapter->threads.count];
        if (adapter->threads.count)
            thread.origin += adapter->first_origin;
        if (thread.origin >= adapter->next_origin)
            adapter->next_origin = thread.origin + 1;
        if (!REEL_PUSH(adapter->threads, thread))
            return reel_fail_memory(error);
    }
    adapter->view = part->tables;
    adapter->view.threads.items = adapter->threads.items;
    *tables = &adapter->view;
    if (part->retiring)
        adapter->threads.count = 0;
    return REEL_OK;
}

void reel_adapter_free(reel_adapter *adapter) {
    free(adapter->scaled.items);
    free(adapter->threads.items);
}
